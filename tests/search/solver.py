"""Runs the command for the tests of the search."""

import csv
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

STARSOLVE = os.path.abspath(os.environ["STARSOLVE"])
ROOT = Path(__file__).resolve().parents[2]
PLAIN = ("--bound", "one-machine")


def read_table(path):
    with open(path, encoding="utf-8") as file:
        return list(csv.DictReader((line for line in file if line[0] != "#"), delimiter="\t"))


TAILLARD = {row["name"]: int(row["upper"]) for row in read_table(ROOT / "scripts/measure/taillard.tsv")}


def start(*arguments, launcher=(), preexec_fn=None, **variables):
    """Two cores and no GPU, unless the variables say otherwise."""
    environment = {**os.environ, "STARPU_NCPU": "2", "STARPU_NCUDA": "0", **variables}
    return subprocess.Popen(
        [*launcher, STARSOLVE, "flowshop", "--json", *map(str, arguments)],
        env={name: str(value) for name, value in environment.items() if value is not None},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=preexec_fn,
    )


def finish(process):
    try:
        output, errors = process.communicate(timeout=300)
    finally:
        process.kill()
    return process.returncode, [json.loads(line) for line in output.splitlines()], errors


class SearchTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.save = self.folder / "save"

    def solve_all(self, *arguments, **variables):
        status, results, errors = finish(start("--quiet", *arguments, **variables))
        self.assertEqual((status, errors), (0, ""))
        return results

    def solve(self, *arguments, **variables):
        (result,) = self.solve_all(*arguments, **variables)
        return result

    def refused(self, message, *arguments, **variables):
        status, results, errors = finish(start(*arguments, **variables))
        self.assertEqual((status, results), (2, []), errors)
        self.assertIn(message, errors)
        return errors

    def generate(self, *arguments):
        path = self.folder / "-".join(map(str, arguments))
        path.write_bytes(subprocess.check_output([STARSOLVE, "generate", *map(str, arguments)]))
        return path

    def resume_to_the_end(self, arguments, machines, seconds=0.02):
        """Runs in short stretches, on each of the machines in turn. Returns the result and the number of runs."""
        for runs in range(1, 200):
            limit = ("--time-limit", seconds * runs, "--checkpoint", self.save)
            result = self.solve(*arguments, *limit, **machines[(runs - 1) % len(machines)])
            if result["status"] != "stopped":
                return result, runs
        raise AssertionError("the runs make no progress")
