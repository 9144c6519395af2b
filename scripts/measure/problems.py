"""Sections on the library, N-Queens and quadratic assignment."""

import csv
from dataclasses import replace

from measure.bench import Bench
from measure.solver import Answer, RunError, Solver

QUEENS = {12: 14200, 15: 2279184, 17: 95815104, 19: 4968057848}
PEER_SIZE = 15


def count_queens(bench: Bench, solver: Solver, size: int) -> Answer:
    answer = replace(solver, problem="queens").solve(size)
    if answer.fields["solutions"] != QUEENS[size]:
        raise RunError(f"queens {size} gave {answer.fields['solutions']} solutions")
    bench.note(f"queens {size}", answer)
    return answer


def race_queens(bench: Bench, solver: Solver, device: str, sizes: tuple[int, ...]) -> None:
    answers = {size: count_queens(bench, solver, size) for size in sizes}
    peer = bench.peers.queens(device, PEER_SIZE)
    bench.note(f"the baseline, {PEER_SIZE}", peer)
    bench.figure(f"queens {PEER_SIZE} against the baseline", answers[PEER_SIZE].speedup_over(peer), least=10, unit="x")


def queens_core(bench: Bench) -> None:
    """N-Queens on one core, against the C baseline."""
    race_queens(bench, bench.solver.on_cores(1), "cpu", (12, 15))


def queens_gpu(bench: Bench) -> None:
    """N-Queens on one GPU, against the CUDA baseline."""
    race_queens(bench, bench.solver.on_one_gpu(), "gpu", tuple(QUEENS))


def prove_qaplib(bench: Bench, solver: Solver, seconds: float, names: tuple[str, ...] = ()) -> None:
    """Without names, every instance of size 15 or less."""
    if "qaplib" not in bench.peers.paths:
        raise RunError("give --qaplib")
    folder = bench.peers.paths["qaplib"]
    with open(folder / "optima.tsv", encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    for row in rows:
        if row["name"] in names if names else int(row["n"]) <= 15:
            answer = replace(solver, problem="qap").solve(folder / f"{row['name']}.dat", "--time-limit", 2 * seconds)
            if answer.complete and answer.fields["cost"] != int(row["optimum"]):
                raise RunError(f"{row['name']} gave {answer.fields['cost']}")
            bench.figure(f"{row['name']}, {answer.nodes:,} nodes", answer.process_seconds, most=seconds, unit="s")


def qap(bench: Bench) -> None:
    """QAPLIB's instances of size 15 or less, on two cores."""
    prove_qaplib(bench, bench.solver.on_cores(2), 10)


def qap_gpu(bench: Bench) -> None:
    """nug18 and tai17a on one GPU."""
    prove_qaplib(bench, bench.solver.on_one_gpu(with_cores=True), 60, ("nug18", "tai17a"))


def library(bench: Bench) -> None:
    """Solves through the shared library. Needs `make tests/library/timing`."""
    timing = replace(bench.solver, command=bench.solver.command.parent / "tests" / "library" / "timing")
    bench.figure("1,000 solves of 10x5 in one process", float(timing.text()), most=2, unit="s")
    name, below = "ta022", 2099
    pairs = [(float(timing.text(name, below)), bench.solver.solve(name, "--below", below).seconds) for _ in range(9)]
    inside, outside = map(min, zip(*pairs, strict=True))
    bench.figure(f"{name}: the library's time over the command's", inside / outside, most=1.05, unit="x")
