"""The ADMM commands under each policy, a signal, a trace and mpirun, and on a GPU if there is one."""

import json
import random
import shutil
import signal
import subprocess
import sys
import unittest

from commands import CART, ENVIRONMENT, HERE, AdmmTest, libsvm, random_samples
from harness import STARSOLVE

sys.path.insert(0, str(HERE.parent / "cluster"))
from ranks import MPI_VARIABLES

DEVICES = json.loads(subprocess.check_output([STARSOLVE, "devices", "--json"]))
BLOCKS = ("mpc", CART, "--steps", 0, "--horizon", 20000, "--max-iterations", 12)


class Running(AdmmTest):
    def test_each_policy_gives_the_same_numbers(self):
        objectives = set()
        for policy in "tree", "lws", "ws", "eager", "prio", "random", "dm", "dmda", "dmdar", "dmdas":
            result = self.result_with({"STARPU_SCHED": policy, "STARPU_NCPU": "2"}, *BLOCKS)
            self.assertEqual((result["scheduler"], result["blocks"]), (policy, 2))
            objectives.add(result["objective"])
        (objective,) = objectives
        self.assert_close(self.result(*BLOCKS)["objective"], objective, 1e-9)

    def test_a_signal_leaves_the_result(self):
        with self.start("pack", 30, "--restarts", 10**9, "--json") as process:
            self.assertIn("iterations", process.stderr.readline())
            process.send_signal(signal.SIGTERM)
            result = json.loads(process.communicate()[0])
        self.assertEqual((process.returncode, result["status"], result["stopped_by"]), (143, "stopped", "signal"))
        self.assertGreater(result["radius"], 0.08)

    @unittest.skipUnless(DEVICES["tracing"], "this build has no tracing")
    def test_trace(self):
        self.result_with({"STARPU_NCPU": "2"}, *BLOCKS, "--trace", "run")
        for task in "build", "start", "factors", "variables", "judge":
            self.assertIn(f'"{task}"', self.text("run/paje.trace"))

    @unittest.skipUnless(DEVICES["mpi"] and shutil.which("mpirun"), "there is no MPI")
    def test_one_rank_does_the_work(self):
        command = ["mpirun", "-n", "2", STARSOLVE, "mpc", CART, "--steps", "3", "--json", "--quiet"]
        result = json.loads(subprocess.check_output(command, env=ENVIRONMENT | MPI_VARIABLES, timeout=120))
        self.assertEqual((result["status"], result["ranks"], result["steps"]), ("solved", 1, 3))

    @unittest.skipUnless(any(gpu["workers"] for gpu in DEVICES["gpus"]), "no GPU is usable")
    def test_a_gpu_agrees_with_the_cores(self):
        samples = self.write("samples", libsvm(random_samples(random.Random(1), 5000, 8)))
        runs = (
            ("objective", 1e-6, "mpc", CART, "--horizon", 5000, "--steps", 0),
            ("objective", 1e-4, "svm", samples),
            ("density", 1e-6, "pack", 200, "--free-radii", "--restarts", 1, "--max-iterations", 5, "--no-polish"),
        )
        for field, tolerance, *arguments in runs:
            expected = self.result(*arguments)
            for share in 1, 0.5:
                result = self.result_with({"STARPU_NCUDA": "1"}, *arguments, "--gpu-share", share)
                self.assertTrue(any(worker["tasks"] for worker in result["workers"] if worker["kind"] == "cuda"))
                self.assertEqual(result["status"], expected["status"])
                self.assert_close(result[field], expected[field], tolerance)


if __name__ == "__main__":
    unittest.main()
