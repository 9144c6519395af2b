"""Sections on the speed of a proof whose limit is given."""

from concurrent.futures import ThreadPoolExecutor
from statistics import geometric_mean

from measure.bench import BY_MACHINE, LONG_PROOF_SECONDS, ONE_MACHINE, Bench, long_proof, same_tree
from measure.instances import TAILLARD, scaled
from measure.solver import Solver, physical_cores

JOHNSON = ("--branch", "forward", "--bound", "two-machine")
PROBE_JOBS = 64

# An instance of each shape, with limits chosen to give pbb 5 to 20 s on one core and on a Hopper GPU.
# Uniform 60x10 instances have no tree that large, so that one's times are correlated.
SHAPES = {
    "20x20": {"cpu": ("ta029", 2237), "gpu": ("ta023", 2318)},
    "30x15": {"cpu": ("30x15-16", 2208), "gpu": ("30x15-16", 2245)},
    "40x20": {"cpu": ("40x20-1", 3118), "gpu": ("40x20-1", 3144)},
    "50x20": {"cpu": ("ta056", 3651), "gpu": ("ta056", 3667)},
    "60x10": {"cpu": ("60x10-3-by-job", 3573), "gpu": ("60x10-3-by-job", 3606)},
    "100x20": {"cpu": ("ta081", 6093), "gpu": ("ta081", 6118)},
    "200x20": {"cpu": ("ta102", 11132), "gpu": ("ta102", 11147)},
}


def core(bench: Bench) -> None:
    """One core against the CPU probe, and AVX2 against AVX-512."""
    solver = bench.solver.on_cores(1)
    cap = 1 if bench.quick else 60
    speedups = []
    for name in [*bench.instances("20x20"), "ta042"]:
        optimum = TAILLARD[name].upper
        ours = solver.solve(name, "--below", optimum, "--time-limit", cap)
        probe = bench.peers.probe("cpu", bench.matrix(name), optimum, cap)
        speedups.append(ours.speedup_over(probe))
        bench.note(f"{name}: {speedups[-1]:.2f}", f"{ours}; probe {probe}")
    bench.figure("One core over the probe, least", min(speedups), least=0.7)
    bench.note("geometric mean", f"{geometric_mean(speedups):.2f}")
    wide, narrow = (solver.setting(STARSOLVE_ISA=isa).solve("ta029", "--below", 2237) for isa in ("avx512", "avx2"))
    same_tree([wide, narrow])
    bench.figure("AVX2 over AVX-512", narrow.speedup_over(wide), least=round(1 / 3, 3))


def scaling(bench: Bench) -> None:
    """2 and 16 workers (or all) against as many one-worker runs at once."""
    for count in sorted({2, min(16, len(physical_cores()))}):
        below, together = long_proof(bench.solver.on_cores(count))
        options = ("ta056", "--below", below, "--time-limit", LONG_PROOF_SECONDS)
        with ThreadPoolExecutor(count) as pool:
            runs = [pool.submit(bench.solver.on_cores(1, first).solve, *options) for first in range(count)]
        bench.note(f"{count} workers, below {below}", together)
        bench.figure(
            f"{count} workers over {count} runs", together.rate / sum(run.result().rate for run in runs), least=0.9
        )


def gpu(bench: Bench) -> None:
    """The proof of ta056 on a GPU, alone and with the cores, against the GPU probe."""
    below = 3673 if bench.quick else TAILLARD["ta056"].upper
    alone, helped = (bench.solver.on_one_gpu(cores).solve("ta056", "--below", below) for cores in (False, True))
    bench.note(f"ta056 below {below}", f"{alone}; with cores {helped}")
    same_tree([alone, helped])
    bench.figure("Time with the cores over time without", helped.seconds / alone.seconds, most=1)
    probe = bench.peers.probe("gpu", bench.matrix("ta056"), below)
    bench.note("probe", probe)
    bench.figure("Time over the probe's", 1 / helped.speedup_over(probe), most=1.3)
    bench.figure("Time over the probe's, the harder target", 1 / helped.speedup_over(probe), most=0.5)


def probe_shapes(bench: Bench) -> None:
    """One core against the CPU probe, over the shapes of pbb-core that the probe can run."""
    speedups = []
    for shape, cases in SHAPES.items():
        if int(shape.split("x")[0]) > PROBE_JOBS:
            continue
        name, below = cases["cpu"]
        matrix = bench.matrix(name)
        ours = bench.solver.on_cores(1).solve(matrix, *BY_MACHINE, *ONE_MACHINE, "--below", below)
        probe = bench.peers.probe("cpu", matrix, below)
        speedups.append(ours.speedup_over(probe))
        bench.note(f"{shape} {name} below {below}: {speedups[-1]:.2f}", f"{ours}; probe {probe}")
    bench.figure("One core over the probe, geometric mean", geometric_mean(speedups), least=1.5)


def against_pbb(bench: Bench, solver: Solver, device: str, target: float) -> None:
    speedups = []
    for shape, cases in SHAPES.items():
        name, below = cases[device]
        matrix = bench.matrix(name)
        # On correlated times a stronger bound would win by so much that it alone would decide the mean.
        method = ONE_MACHINE if name.endswith("by-job") else ()
        ours = solver.solve(matrix, *BY_MACHINE, *method, "--below", below, "--time-limit", 20)
        theirs = bench.peers.pbb(device, matrix, below)
        speedups.append(ours.speedup_over(theirs))
        bench.note(f"{shape} {name} below {below}: {speedups[-1]:.0f}", f"{ours}; pbb {theirs}")
    bench.figure("Over pbb, geometric mean", geometric_mean(speedups), least=target)


def pbb_core(bench: Bench) -> None:
    """One core against pbb, over seven shapes."""
    against_pbb(bench, bench.solver.on_cores(1), "cpu", 100)


def pbb_gpu(bench: Bench) -> None:
    """A GPU against pbb, over seven shapes."""
    against_pbb(bench, bench.solver.on_one_gpu(), "gpu", 130)


def against_dist(bench: Bench, solver: Solver, device: str, names: list[str], target: float) -> None:
    for name in names:
        ours = solver.solve(name, *JOHNSON, "--below", TAILLARD[name].upper)
        theirs = bench.peers.dist(device, name)
        bench.note(name, f"{ours}; theirs {theirs}")
        bench.figure(f"{name}: nodes less the root, over theirs", (ours.nodes - 1) / theirs.nodes, most=1)
    bench.figure(f"{names[-1]}: speed over theirs", ours.speedup_over(theirs), least=target)


def johnson_core(bench: Bench) -> None:
    """The two-machine bound on one core, against dist-GPU-accelerated-tree-search."""
    against_dist(bench, bench.solver.on_cores(1), "cpu", ["ta003", "ta004", "ta011", "ta014"], 10)


def johnson_gpu(bench: Bench) -> None:
    """The same on a GPU."""
    against_dist(bench, bench.solver.on_one_gpu(), "gpu", ["ta029", "ta030"], 5)


def pipelines(bench: Bench) -> None:
    """The fused pipeline against the staged one, on every device."""
    for label, name, method in (("one-machine", "ta029", ONE_MACHINE), ("two-machine", "ta011", JOHNSON)):
        options = (name, *method, "--below", TAILLARD[name].upper, "--pipeline")
        fused, staged = (bench.solver.solve(*options, pipeline) for pipeline in ("fused", "staged"))
        bench.note(f"{label}, {name}", f"fused {fused}; staged {staged}")
        bench.figure(f"{label}: difference in nodes", abs(fused.nodes - staged.nodes), most=0)


def sizes(bench: Bench) -> None:
    """One core on many jobs and on 32-bit times."""
    solver = bench.solver.on_cores(1)

    def cells(name: str) -> float:
        jobs = int(TAILLARD[name].shape.split("x")[0])
        # Just above the best known, since the tree below it is tiny on 500 jobs.
        answer = solver.solve(name, *ONE_MACHINE, "--below", TAILLARD[name].upper + 10, "--time-limit", 1)
        bench.note(name, answer)
        return answer.rate * jobs

    # The result does not count bounds. This takes a node to have the same share of its jobs left at every size.
    base = cells("ta056")
    for name in ("ta081", "ta101", "ta111"):
        bench.figure(f"{TAILLARD[name].shape}: nodes x jobs a second, over 50x20's", cells(name) / base, least=0.5)
    factor = 1000
    large = bench.write("large", scaled(bench.matrix("ta029").read_text(), factor))
    narrow = solver.solve("ta029", *ONE_MACHINE, "--below", 2237)
    wide = solver.solve(large, *BY_MACHINE, *ONE_MACHINE, "--below", 2237 * factor)
    bench.figure("Nodes a second in 16-bit lanes over 32-bit", narrow.rate / wide.rate, most=2.5)
