"""Taillard's best known makespans, and instances as matrix files that every program reads."""

import csv
import random
from dataclasses import dataclass
from pathlib import Path

KINDS = ("uniform", "by-job", "by-machine")


@dataclass(frozen=True)
class Known:
    shape: str
    lower: int
    upper: int


def read_known() -> dict[str, Known]:
    lines = Path(__file__).with_name("taillard.tsv").read_text().splitlines()
    rows = csv.DictReader((line for line in lines if not line.startswith("#")), delimiter="\t")
    return {
        row["name"]: Known(f"{row['jobs']}x{row['machines']}", int(row["lower"]), int(row["upper"])) for row in rows
    }


TAILLARD = read_known()


def taillard_class(shape: str) -> list[str]:
    return [name for name, known in TAILLARD.items() if known.shape == shape]


def random_matrix(shape: str, seed: int, kind: str = "uniform") -> str:
    """Times from 1 to 99. In a correlated instance, two thirds of a time's range belongs to its job or machine."""
    jobs, machines = map(int, shape.split("x"))
    draw = random.Random(seed).random  # the one method whose sequence Python keeps from version to version
    by_job, by_machine = [draw() for _ in range(jobs)], [draw() for _ in range(machines)]

    def time(job: int, machine: int) -> int:
        shared = {"uniform": None, "by-job": by_job[job], "by-machine": by_machine[machine]}[kind]
        return 1 + int(99 * (draw() if shared is None else (2 * shared + draw()) / 3))

    rows = (" ".join(str(time(job, machine)) for job in range(jobs)) for machine in range(machines))
    return f"{jobs} {machines}\n" + "\n".join(rows) + "\n"


def scaled(matrix: str, factor: int) -> str:
    head, *rows = matrix.splitlines()
    return "\n".join([head, *(" ".join(str(int(time) * factor) for time in row.split()) for row in rows)]) + "\n"
