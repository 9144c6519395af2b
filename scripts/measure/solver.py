"""Runs starsolve and reads its answer."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

DEFAULT_COMMAND = Path(__file__).resolve().parents[2] / "build" / "starsolve"


class RunError(Exception):
    """A program failed, or this machine lacks what a measurement needs."""


@dataclass(frozen=True)
class Search:
    nodes: int
    seconds: float
    complete: bool

    @property
    def rate(self) -> float:
        return self.nodes / self.seconds

    def speedup_over(self, other: "Search") -> float:
        """By time if both ended, so that a smaller tree counts; else by nodes a second."""
        return other.seconds / self.seconds if self.complete and other.complete else self.rate / other.rate

    def __str__(self) -> str:
        return f"{self.nodes:,} nodes in {self.seconds:.3f} s" + ("" if self.complete else " (cut)")


@dataclass(frozen=True)
class Answer(Search):
    fields: dict[str, Any]
    process_seconds: float
    peak_megabytes: float

    @property
    def least_busy(self) -> float:
        """The share of the search that the least busy worker spent in tasks."""
        return min(float(worker["busy_seconds"]) for worker in self.fields["workers"]) / self.seconds


def physical_cores() -> list[int]:
    """One hardware thread of each core that this process may use."""
    cores: dict[str, int] = {}
    for cpu in sorted(os.sched_getaffinity(0)):
        siblings = Path(f"/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list")
        cores.setdefault(siblings.read_text() if siblings.exists() else str(cpu), cpu)
    return list(cores.values())


def pinned(cpus: Sequence[int]) -> list[str]:
    return ["taskset", "-c", ",".join(map(str, cpus))] if cpus else []


@dataclass(frozen=True)
class Solver:
    command: Path
    variables: dict[str, str] = field(default_factory=dict)
    cpus: tuple[int, ...] = ()
    launcher: tuple[str, ...] = ()
    problem: str = "flowshop"

    def setting(self, **variables: str) -> "Solver":
        return replace(self, variables=self.variables | variables)

    def on_cores(self, count: int, first: int = 0) -> "Solver":
        cpus = tuple(physical_cores()[first : first + count])
        if len(cpus) < count:
            raise RunError(f"this needs {first + count} cores")
        return replace(self.setting(STARPU_NCUDA="0"), cpus=cpus)

    def on_one_gpu(self, with_cores: bool = False) -> "Solver":
        alone = self.setting(STARPU_NCUDA="1", STARPU_NCPU="0")
        alone.solve("ta001")  # fails without a GPU, and keeps the first run's calibration out of the figures
        return self.setting(STARPU_NCUDA="1") if with_cores else alone

    def text(self, *arguments: object) -> str:
        done = subprocess.run([self.command, *map(str, arguments)], capture_output=True, text=True, check=False)
        if done.returncode:
            raise RunError(done.stderr.strip())
        return done.stdout

    def solve(self, instance: object, *options: object, signal_after: tuple[float, int] | None = None) -> Answer:
        """With `signal_after`, a delay and a signal, `process_seconds` counts from the signal."""
        arguments = [
            *pinned(self.cpus),
            *self.launcher,
            self.command,
            self.problem,
            instance,
            "--json",
            "--quiet",
            *options,
        ]
        with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as messages:
            start = time.perf_counter()
            process = subprocess.Popen(
                list(map(str, arguments)), env=os.environ | self.variables, stdout=output, stderr=messages
            )
            if signal_after:
                time.sleep(signal_after[0])
                start = time.perf_counter()
                os.kill(process.pid, signal_after[1])
            _, status, usage = os.wait4(process.pid, 0)
            elapsed = time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode != (128 + signal_after[1] if signal_after else 0):
                messages.seek(0)
                raise RunError(f"starsolve ended with status {process.returncode}: {messages.read().strip()[:300]}")
            output.seek(0)
            fields = json.loads(output.readline())
        return Answer(
            nodes=fields["nodes"],
            seconds=max(fields["search_seconds"], 1e-6),
            complete=fields["status"] != "stopped",
            fields=fields,
            process_seconds=elapsed,
            peak_megabytes=usage.ru_maxrss * 1024 / 1e6,
        )
