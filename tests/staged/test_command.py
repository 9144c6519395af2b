"""The staged pipeline has the fused one's tree under every policy, and shares its checkpoints."""

import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "search"))

from solver import PLAIN, SearchTest

STAGED = ("--pipeline", "staged")
JOHNSON = ("--bound", "two-machine")
PROOFS = (
    ("ta020", "--below", 1591, *PLAIN),
    ("ta011", "--below", 1582, *JOHNSON),
    ("ta004", "--below", 1293, *JOHNSON, "--branch", "forward"),
)


class Staged(SearchTest):
    def test_each_policy_keeps_the_tree(self):
        for proof in PROOFS:
            nodes = self.solve(*proof, "--pipeline", "fused")["nodes"]
            for policy in ("tree", "lws", "ws", "eager", "prio", "random", "dmda"):
                with self.subTest(proof=proof, policy=policy):
                    result = self.solve(*proof, *STAGED, STARPU_SCHED=policy)
                    self.assertEqual((result["status"], result["nodes"]), ("none-below", nodes))

    def test_the_pipelines_resume_each_other(self):
        proof = ("ta029", "--below", 2210, *PLAIN)
        stopped, result = set(), {}
        for run in range(200):
            pipeline = ("staged", "fused")[run % 2]
            options = ("--pipeline", pipeline, "--time-limit", 0.01 + 0.005 * run, "--checkpoint", self.save)
            result = self.solve(*proof, *options, STARSOLVE_LANE_BITS=32 if run % 3 else None)
            if result["status"] != "stopped":
                break
            stopped.add(pipeline)
        self.assertEqual(stopped, {"staged", "fused"})
        self.assertEqual((result["status"], result["nodes"]), ("none-below", self.solve(*proof)["nodes"]))

    def test_saving_loses_nothing(self):
        saving = ("--checkpoint", self.save, "--checkpoint-interval", 0.001)
        result, fused = (
            self.solve("ta017", "--below", 1450, *STAGED, *saving),
            self.solve("ta017", "--below", 1450, *PLAIN),
        )
        self.assertEqual(result["nodes"], fused["nodes"])

    def test_a_solve_from_scratch(self):
        result, fused = self.solve("ta020", "--all", *STAGED), self.solve("ta020", "--all")
        self.assertEqual(
            (result["status"], result["makespan"], result["solutions"]), ("optimal", 1591, fused["solutions"])
        )

    def test_a_loose_limit_on_many_jobs_reaches_a_schedule(self):
        result = self.solve("ta111", "--below", 40000, "--gap", 0.5, *STAGED, STARPU_NCPU=1)
        self.assertLess(result["makespan"], 40000)

    def test_an_arrangement_is_not_for_the_fused_pipeline(self):
        self.refused("staged pipeline", "ta001", "--pipeline", "fused", "--arrangement", "gpu")


if __name__ == "__main__":
    unittest.main()
