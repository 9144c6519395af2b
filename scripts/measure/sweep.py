"""Sections that look for a slow shape. They have no target."""

import itertools

from measure.bench import BY_MACHINE, ONE_MACHINE, Bench
from measure.instances import KINDS, random_matrix, scaled
from measure.solver import Solver

JOBS = (10, 20, 50, 100, 200, 800)
MACHINES = (2, 5, 10, 20, 60)
WIDE_FACTOR = 100  # takes nearly every shape past 16 bits
SEED = 2718
SLICE_SECONDS = 0.25
SHORTEST_SECONDS = 0.02  # under this, the time is mostly the search's start


def cell(bench: Bench, solver: Solver, jobs: int, machines: int, kind: str, factor: int) -> str:
    matrix = bench.write("sweep", scaled(random_matrix(f"{jobs}x{machines}", SEED, kind), factor))
    options = (matrix, *BY_MACHINE, *ONE_MACHINE, "--time-limit", SLICE_SECONDS)
    best = bench.solver.on_cores(1).solve(*options).fields["makespan"]
    for mark, search in (("", ("--below", best)), ("*", ("--below", best + 1, "--all"))):
        answer = solver.solve(*options, *search)
        if answer.seconds >= SHORTEST_SECONDS and answer.nodes > 0:
            return f"{1e12 / (answer.rate * jobs * machines):.0f}{mark}"
    return "-"


def sweep_on(bench: Bench, solver: Solver) -> None:
    print("Picoseconds a node for each job-machine cell, below a heuristic's makespan.")
    print("Where that tree is too small: * for a count of the schedules that reach the makespan, - if that is too.")
    for kind, factor in itertools.product(KINDS[:1] if bench.quick else KINDS, (1, WIDE_FACTOR)):
        bench.note(f"{kind}, times x {factor}", "".join(f"{f'm={machines}':>9}" for machines in MACHINES))
        for jobs in JOBS:
            cells = (cell(bench, solver, jobs, machines, kind, factor) for machines in MACHINES)
            bench.note(f"  n={jobs}", "".join(f"{text:>9}" for text in cells))


def sweep_avx512(bench: Bench) -> None:
    """Every shape on one core with AVX-512."""
    sweep_on(bench, bench.solver.on_cores(1).setting(STARSOLVE_ISA="avx512"))


def sweep_avx2(bench: Bench) -> None:
    """The same with AVX2."""
    sweep_on(bench, bench.solver.on_cores(1).setting(STARSOLVE_ISA="avx2"))


def sweep_gpu(bench: Bench) -> None:
    """The same on a GPU."""
    sweep_on(bench, bench.solver.on_one_gpu())
