"""What the tiled commands share: policies, traces, stops, ranks, the limit on memory; and the examples."""

import json
import re
import shutil
import signal
import subprocess
import sys
import time
import unittest
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cluster"))
from ranks import MPI_VARIABLES  # noqa: E402
from tiled import ENVIRONMENT, STARSOLVE, TiledTest  # noqa: E402

BUILD = json.loads(subprocess.check_output([STARSOLVE, "devices", "--json"], env=ENVIRONMENT))
SMALL = ("--random", 200, "--tile", 64, "--json")


class Commands(TiledTest):
    def launch(self, *arguments, launcher=(), **variables):
        command = [*launcher, STARSOLVE, *map(str, arguments)]
        environment = ENVIRONMENT | {"STARPU_NCPU": "2"} | variables
        return subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, text=True, timeout=120)

    def answer(self, *arguments, **settings):
        done = self.launch(*arguments, **settings)
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)

    def test_every_policy_gives_the_same_answers(self):
        offered = self.launch("paths", *SMALL, STARPU_SCHED="misspelt").stderr.split("choose from ")[1]
        policies = offered.strip().split(", ")
        self.assertIn("tree", policies)
        for command, field in (("paths", "distance_sum"), ("cholesky", "log_determinant")):
            expected = self.answer(command, *SMALL)[field]
            for policy in policies if command == "cholesky" else ("tree", "lws", "eager", "dmdas"):
                with self.subTest(policy):
                    result = self.answer(command, *SMALL, STARPU_SCHED=policy)
                    self.assertEqual((result[field], result["scheduler"]), (expected, policy))

    def test_the_workers_account_for_every_task(self):
        result = self.answer("paths", "--random", 256, "--tile", 64, "--json")
        self.assertEqual([worker["kind"] for worker in result["workers"]], ["cpu", "cpu"])
        self.assertEqual(sum(worker["tasks"] for worker in result["workers"]), 4**3)
        self.assertEqual(result["operations"], 2 * 256**3)
        self.assertTrue(0 < sum(worker["busy_seconds"] for worker in result["workers"]) < 2 * result["seconds"])

    @unittest.skipUnless(BUILD["tracing"], "this build has no tracing")
    def test_a_trace_names_the_tasks(self):
        self.answer("cholesky", *SMALL, "--trace", "t")
        self.assertLessEqual({"potrf", "trsm", "syrk", "gemm"}, set(re.findall(r"\w+", self.text("t/paje.trace"))))

    @unittest.skipUnless(BUILD["mpi"] and shutil.which("mpirun"), "this build has no MPI")
    def test_one_rank_does_the_work(self):
        trace = ("--trace", "t") * BUILD["tracing"]
        result = self.answer("paths", *SMALL, *trace, launcher=("mpirun", "-n", "2"), STARPU_NCPU="1", **MPI_VARIABLES)
        self.assertEqual(result["distance_sum"], self.answer("paths", *SMALL)["distance_sum"])
        self.assertEqual((self.folder / "t/paje.trace").exists(), BUILD["tracing"])

    def test_a_time_limit_leaves_no_result(self):
        for command, option in (("paths", "--output"), ("cholesky", "--factor"), ("multiply", "--output")):
            result = self.answer(command, *SMALL, "--time-limit", 0, option, "out.npy")
            self.assertEqual((result["status"], result["stopped_by"]), ("stopped", "time-limit"))
            self.assertIsNone(result.get("distance_sum", result.get("residual", "missing")))
            self.assertFalse((self.folder / "out.npy").exists())

    def test_a_signal_stops_the_run(self):
        with self.start("multiply", "--random", 2000, "--tile", 20, "--json", "--quiet") as process:
            status = Path(f"/proc/{process.pid}/status")
            while not int(re.search(r"SigCgt:\s*(\w+)", status.read_text())[1], 16) >> (signal.SIGTERM - 1) & 1:
                self.assertIsNone(process.poll())
                time.sleep(0.01)
            process.terminate()
            output, _ = process.communicate(timeout=120)
        self.assertEqual((process.returncode, json.loads(output)["stopped_by"]), (128 + signal.SIGTERM, "signal"))

    def test_a_problem_too_large_is_refused_with_its_size(self):
        for command, size in (("paths", "8 MB"), ("cholesky", "16 MB"), ("multiply", "24 MB")):
            done = self.launch(command, "--random", 1000, STARSOLVE_MEMORY="5")
            self.assertEqual(done.returncode, 2)
            self.assertIn(f"needs {size} of memory", done.stderr)

    def test_other_commands_load_no_blas(self):
        loaded = self.launch("paths", *SMALL, LD_DEBUG="files").stderr
        self.assertIn("libstarpu", loaded)
        self.assertNotRegex(loaded, "openblas|lapack|cusolver")

    def test_the_examples(self):
        for name, expected in (("routes", "0.05, through 0 1 2 3"), ("cholesky", "x = 1 2 3, log det = 4.15888")):
            program = Path(STARSOLVE).parent / "tests/tiles" / name
            self.assertIn(expected, subprocess.check_output([program], env=ENVIRONMENT, text=True))


if __name__ == "__main__":
    unittest.main()
