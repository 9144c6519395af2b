"""Sections that look for a slow shape. They have no target."""

import itertools
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from measure.bench import BY_MACHINE, ONE_MACHINE, Bench
from measure.instances import KINDS, random_matrix, scaled
from measure.solver import Answer, Solver, physical_cores

JOBS = (10, 20, 50, 100, 200, 800)
MACHINES = (2, 5, 10, 20, 60)
WIDE_FACTOR = 100  # takes nearly every shape past 16 bits
SEED = 2718
SLICE_SECONDS = 0.25
GPU_START_SECONDS = 0.45  # a time limit covers it
# Under either, the time is mostly the search's start.
SHORTEST_SECONDS = 0.02
FEWEST_NODES = 100_000


def longest_search(bench: Bench, core: int, matrix: Path) -> tuple[str, list[object]]:
    """The mark and options of a search that, if possible, a core does not finish at once."""
    solver = bench.solver.on_cores(1, core)
    options = [matrix, *BY_MACHINE, *ONE_MACHINE, "--time-limit", SLICE_SECONDS]
    best = solver.solve(*options).fields["makespan"]
    proof = [*options, "--below", best]
    if not is_short(solver.solve(*proof)):
        return "", proof
    return "*", [*options, "--below", best + 1, "--all"]


def is_short(answer: Answer) -> bool:
    return answer.complete and (answer.seconds < SHORTEST_SECONDS or answer.nodes < FEWEST_NODES)


def cell(solver: Solver, cells: int, search: tuple[str, list[object]], seconds: float) -> str:
    mark, options = search
    answer = solver.solve(*options, "--time-limit", seconds)
    if is_short(answer):
        return f"{1e3 * answer.seconds:.2g}ms{mark}"
    return f"{1e12 / (answer.rate * cells):.3g}{mark}" if answer.nodes else "-"


def sweep_on(bench: Bench, solver: Solver, seconds: float = SLICE_SECONDS) -> None:
    print("Picoseconds a node for each job-machine cell, below a heuristic's makespan.")
    print("* counts the schedules that reach it, as the proof is short. If that is short too, its time is given.")
    tables = list(itertools.product(KINDS, (1, WIDE_FACTOR)))
    cores = len(physical_cores())
    for kind, factor in tables[:3] if bench.quick else tables:
        shapes = [f"{jobs}x{machines}" for jobs in JOBS for machines in MACHINES]
        matrices = [bench.write(shape, scaled(random_matrix(shape, SEED, kind), factor)) for shape in shapes]
        with ThreadPoolExecutor(cores) as pool:
            searches = iter(
                list(pool.map(lambda i, matrix: longest_search(bench, i % cores, matrix), itertools.count(), matrices))
            )
        bench.note(f"{kind}, times x {factor}", "".join(f"{f'm={machines}':>9}" for machines in MACHINES))
        for jobs in JOBS:
            texts = (cell(solver, jobs * machines, next(searches), seconds) for machines in MACHINES)
            bench.note(f"  n={jobs}", "".join(f"{text:>9}" for text in texts))


def sweep_avx512(bench: Bench) -> None:
    """Every shape on one core with AVX-512."""
    sweep_on(bench, bench.solver.on_cores(1).setting(STARSOLVE_ISA="avx512"))


def sweep_avx2(bench: Bench) -> None:
    """The same with AVX2."""
    sweep_on(bench, bench.solver.on_cores(1).setting(STARSOLVE_ISA="avx2"))


def sweep_gpu(bench: Bench) -> None:
    """The same on a GPU."""
    sweep_on(bench, bench.solver.on_one_gpu(), GPU_START_SECONDS + SLICE_SECONDS)
