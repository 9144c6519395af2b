"""What every section of the benchmark works with."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from measure.instances import KINDS, TAILLARD, random_matrix, taillard_class
from measure.peers import Peers
from measure.solver import Answer, RunError, Solver

BY_MACHINE = ("--rows", "machines")
ONE_MACHINE = ("--bound", "one-machine")
LONG_PROOF_SECONDS = 5


@dataclass
class Bench:
    solver: Solver
    peers: Peers
    folder: Path
    sample: int  # instances of each Taillard class
    quick: bool
    met: int = 0
    missed: int = 0

    def note(self, name: str, text: object) -> None:
        print(f"  {name:<34} {text}", flush=True)

    def figure(self, name: str, value: float, least: float = -math.inf, most: float = math.inf, unit: str = "") -> None:
        met = least <= value <= most
        self.met += met
        self.missed += not met
        target = f"at least {least:g}" if math.isfinite(least) else f"at most {most:g}"
        print(f"{name:<58} {value:>9.4g}{unit:<3} {target + unit:<17} {'met' if met else 'MISSED'}", flush=True)

    def write(self, name: str, matrix: str) -> Path:
        path = self.folder / f"{name}.txt"
        path.write_text(matrix)
        return path

    def matrix(self, name: str) -> Path:
        """Of a Taillard instance, or of a random one named by its shape, seed and kind: 30x15-7, 60x10-3-by-job."""
        if name.endswith(KINDS):
            shape, seed, kind = name.split("-", 2)
            return self.write(name, random_matrix(shape, int(seed), kind))
        recipe = name.replace("-", " --seed ").split()
        return self.write(name, self.solver.text("generate", *recipe, "--format", "matrix"))

    def instances(self, *shapes: str) -> list[str]:
        return [name for shape in shapes for name in taillard_class(shape)[: self.sample]]


Section = Callable[[Bench], None]


def same_tree(answers: Sequence[Answer]) -> None:
    if len({answer.nodes for answer in answers}) > 1:
        raise RunError(f"the node counts differ: {[answer.nodes for answer in answers]}")


def long_proof(solver: Solver, seconds: float = LONG_PROOF_SECONDS) -> tuple[int, Answer]:
    """Raises the limit on ta056 until these workers need that many seconds or more."""
    most_growth = 1.5  # of the tree, for each unit of the limit
    below, optimum = 3656, TAILLARD["ta056"].upper
    while True:
        answer = solver.solve("ta056", "--below", below)
        if answer.seconds >= seconds or below == optimum:
            return below, answer
        below = min(optimum, below + math.ceil(math.log(1.1 * seconds / answer.seconds, most_growth)))
