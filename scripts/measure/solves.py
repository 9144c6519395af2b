"""Sections on the plain command, with no limit given, and on what a run costs."""

import signal
from statistics import geometric_mean, mean, median

from measure.bench import BY_MACHINE, Bench, long_proof
from measure.instances import TAILLARD
from measure.solver import Answer, RunError, Solver

EASY_SHAPES = ("20x5", "20x10", "20x20", "50x5", "50x10", "100x5", "100x10", "200x10")
EXCESS_PERCENT = {"50x20": 0.5, "100x20": 0.7, "200x20": 0.7, "500x20": 0.3}


def solve(solver: Solver, name: str, seconds: float) -> Answer:
    """Also holds the answer against the published bounds."""
    answer = solver.solve(name, "--time-limit", seconds)
    makespan, bound, known = answer.fields["makespan"], answer.fields["lower_bound"], TAILLARD[name]
    if makespan < known.lower or bound > known.upper:
        raise RunError(f"{name}: {bound} to {makespan} contradicts the published {known.lower} to {known.upper}")
    return answer


def easy(bench: Bench) -> None:
    """Two cores prove the eight easier Taillard classes."""
    solver = bench.solver.on_cores(2)
    answers = {name: solve(solver, name, 120) for name in bench.instances(*EASY_SHAPES)}
    seconds = {name: answer.process_seconds for name, answer in answers.items()}
    for name in sorted(seconds, key=seconds.__getitem__, reverse=True)[:5]:
        bench.note(name, answers[name])
    bench.figure(f"Proved, of {len(answers)}", sum(answer.complete for answer in answers.values()), least=len(answers))
    bench.figure("Longest", max(seconds.values()), most=120, unit=" s")
    bench.figure("All together", sum(seconds.values()), most=300 * bench.sample / 10, unit=" s")
    given = {name: solver.solve(name, "--below", TAILLARD[name].upper) for name in bench.instances("20x20")}
    ratio = geometric_mean(answers[name].seconds / proof.seconds for name, proof in given.items())
    bench.figure("20x20: time over that with the optimum given", ratio, most=2)


def taillard_gpu(bench: Bench) -> None:
    """A GPU and the cores try every Taillard instance for 20 s."""
    solver = bench.solver.on_one_gpu(with_cores=True)
    names = bench.instances(*dict.fromkeys(known.shape for known in TAILLARD.values()))
    proved = 0
    for name in names:
        answer = solve(solver, name, 20)
        proved += answer.complete
        if answer.seconds > 1:
            bench.note(name, f"{answer.fields['lower_bound']} to {answer.fields['makespan']}, {answer}")
    bench.figure(f"Proved, of {len(names)}", proved, least=0.75 * len(names))


def scratch_gpu(bench: Bench) -> None:
    """ta056 from scratch on a GPU and the cores."""
    solver = bench.solver.on_one_gpu(with_cores=True)
    given = solver.solve("ta056", "--below", TAILLARD["ta056"].upper)
    scratch = solve(solver, "ta056", 4 * given.seconds)
    bench.note("ta056", f"{scratch}; with the optimum given {given}")
    bench.figure("Time over that with the optimum given", scratch.seconds / given.seconds, most=3)


def excess(bench: Bench, solver: Solver, share: float) -> None:
    for shape, target in EXCESS_PERCENT.items():
        ratios = [solve(solver, name, 10).fields["makespan"] / TAILLARD[name].upper for name in bench.instances(shape)]
        name = f"{shape}: excess over the best known, mean of {len(ratios)}"
        bench.figure(name, 100 * (mean(ratios) - 1), most=share * target, unit="%")


def quality(bench: Bench) -> None:
    """Schedules after 10 s on two cores."""
    excess(bench, bench.solver.on_cores(2), 1)


def quality_gpu(bench: Bench) -> None:
    """The same with a GPU."""
    excess(bench, bench.solver.on_one_gpu(with_cores=True), 0.5)


def latency(bench: Bench) -> None:
    """Starting and stopping, with every device."""
    starts = [bench.solver.solve("ta001").process_seconds for _ in range(5)]
    bench.figure("ta001 as a whole process, median of 5", median(starts), most=0.4, unit=" s")
    for name in ("ta051", "ta111"):
        overrun = bench.solver.solve(name, "--time-limit", 2).process_seconds - 2
        bench.figure(f"{name}: exit after the time limit", overrun, most=0.5, unit=" s")
    for number in (signal.SIGINT, signal.SIGTERM):
        answer = bench.solver.solve("ta051", signal_after=(2, number))
        bench.figure(f"ta051: exit after {number.name}", answer.process_seconds, most=0.5, unit=" s")


def memory(bench: Bench) -> None:
    """The whole process's peak with one CPU worker."""
    # Linux counts from the fork, so no figure is below this script's own size.
    solver = bench.solver.on_cores(1)
    answer = solver.solve("ta056", "--below", TAILLARD["ta056"].upper, "--time-limit", 2)
    bench.figure("50x20", answer.peak_megabytes, most=64, unit=" MB")
    for shape in ("800x60", "2000x200"):
        answer = solver.solve(bench.matrix(f"{shape}-1"), *BY_MACHINE, "--below", 10**6, "--time-limit", 5)
        bench.figure(f"{shape} under a loose limit", answer.peak_megabytes, most=512, unit=" MB")


def checkpoint(bench: Bench) -> None:
    """The cost of a checkpoint a minute, from a run that writes one a second."""
    below, plain = long_proof(bench.solver)
    options = ("--checkpoint", bench.folder / "checkpoint", "--checkpoint-interval", 1)
    saving = bench.solver.solve("ta056", "--below", below, *options)
    bench.note(f"ta056 below {below}", f"{plain}; saving {saving}")
    each = (saving.seconds - plain.seconds) / max(1, int(saving.seconds))
    bench.figure("Share of a minute", 100 * each / 60, most=2, unit="%")
