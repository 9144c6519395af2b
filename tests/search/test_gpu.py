"""A real GPU gives the CPU's trees and answers. Tests of separate memories without one are in tests/runtime."""

import json
import os
import subprocess
import sys
import unittest
from pathlib import Path

from solver import PLAIN, STARSOLVE, TAILLARD, SearchTest

GPU = {"STARPU_NCUDA": None, "STARPU_NCPU": 0}
BOTH = {"STARPU_NCUDA": None, "STARPU_NCPU": 3}


class Gpu(SearchTest):
    def test_properties(self):
        programs = Path(STARSOLVE).parent / "tests/search"
        for command in (
            [programs / "optima", "80"],
            [programs / "trees"],
            [programs / "subtrees"],
            [programs / "sieves", "5000000"],
        ):
            subprocess.run(command, env={**os.environ, "STARPU_NCPU": "0"}, check=True, timeout=300)

    def test_trees(self):
        proof = ("ta056", "--below", 3656, *PLAIN)
        expected = self.solve(*proof)["nodes"]
        machines = [{**BOTH, "STARPU_SCHED": policy} for policy in ("tree", "lws", "eager", "dmdas")]
        for machine in (GPU, {**GPU, "STARPU_NWORKER_PER_CUDA": 2}, {**GPU, "STARSOLVE_LANE_BITS": 32}, *machines):
            result = self.solve(*proof, **machine)
            self.assertEqual(result["nodes"], expected, machine)
            self.assertTrue(any(worker["kind"] == "cuda" and worker["nodes"] for worker in result["workers"]))

    def test_dives_stay_within_the_stacks(self):
        # Under a loose limit every child survives, so full steps alone would overrun a stack and spoil its neighbour.
        for shape in ("600x5", "900x20"):
            result = self.solve(self.generate(shape), "--below", 10**6, "--time-limit", 1.5, *PLAIN, **GPU)
            self.assertEqual(sorted(result["order"]), list(range(1, result["jobs"] + 1)))

    def test_checkpoints_move_between_gpu_and_cpu(self):
        proof = ("ta056", "--below", 3668, *PLAIN)
        expected = self.solve(*proof, **GPU)["nodes"]
        result = self.solve(*proof, "--checkpoint", self.save, "--checkpoint-interval", 0.02, **BOTH)
        self.assertEqual(result["nodes"], expected)
        self.save.unlink()
        result, runs = self.resume_to_the_end(proof, (GPU, {}))
        self.assertEqual(result["nodes"], expected)
        self.assertGreater(runs, 2)

    def test_from_scratch(self):
        self.assertEqual(self.solve("ta023", **BOTH)["makespan"], TAILLARD["ta023"])
        self.assertEqual(self.solve("ta020", "--all", **GPU)["solutions"], self.solve("ta020", "--all")["solutions"])


if __name__ == "__main__":
    devices = json.loads(subprocess.check_output([STARSOLVE, "devices", "--json"]))
    if not any(gpu["workers"] for gpu in devices["gpus"]):
        print("skipped: there is no usable GPU")
        sys.exit(77)
    unittest.main()
