"""Real traces, read by scripts/trace and by ViTE; and the comparison of schedulers."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

SCRIPTS = Path(__file__).resolve().parents[2] / "scripts"
STARSOLVE = Path(os.environ["STARSOLVE"])
sys.dont_write_bytecode = True
sys.path.insert(0, str(SCRIPTS))
from measure import paje  # noqa: E402


def run(*command, **variables):
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"} | variables
    return subprocess.run(list(map(str, command)), env=environment, capture_output=True, text=True, timeout=300)


def labels(picture):
    return {element.text for element in ElementTree.parse(picture).iter()}


class Scripts(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        self.picture = self.folder / "picture.svg"

    def record(self, policy="tree"):
        options = ("--json", "--quiet", "--trace", self.folder / "a" / "b")
        done = run(STARSOLVE, "flowshop", "ta020", *options, STARPU_NCPU="2", STARPU_NCUDA="0", STARPU_SCHED=policy)
        if "no tracing" in done.stderr:
            self.skipTest("this build has no tracing")
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return self.folder / "a" / "b" / "paje.trace", json.loads(done.stdout)

    def require_vite_reads(self, path):
        if not shutil.which("vite"):
            self.assertNotIn("CI", os.environ, "CI must have ViTE")
            self.skipTest("ViTE is not installed")
        variables = {"QT_QPA_PLATFORM": "offscreen", "HOME": str(self.folder), "XDG_RUNTIME_DIR": str(self.folder)}
        done = run("env", "-C", self.folder, "vite", "-f", path, "-e", self.picture, **variables)
        self.assertEqual(done.returncode, 0)
        self.assertRegex(done.stdout + done.stderr, r"\b0 errors")
        self.assertIn("rgb(0,158,115)", self.picture.read_text())  # the colour of `explore`

    def test_trace_has_tasks_and_events(self):
        path, answer = self.record()
        trace = paje.read(path)
        self.assertEqual(trace.colours["explore"], "#009e73")
        self.assertTrue(any(text.startswith("incumbent 1591") for _, text in trace.events))
        self.assertTrue(any(text.startswith("round") for _, text in trace.events))
        summary = run(sys.executable, SCRIPTS / "trace", path.parent, "--picture", self.picture)
        self.assertEqual(summary.returncode, 0, summary.stderr)
        tasks = [int(count) for count in re.findall(r"^CPU\d+ +(\d+)", summary.stdout, re.MULTILINE)]
        # The report leaves out each worker's `open` and `close`.
        self.assertEqual(tasks, [worker["tasks"] + 2 for worker in answer["workers"]])
        self.assertLessEqual({"CPU0", "CPU1", "explore"}, labels(self.picture))

    def test_vite_reads_a_trace(self):
        self.require_vite_reads(self.record()[0])

    def test_trace_under_a_modular_policy(self):
        self.assertIn("explore", paje.read(self.record("modular-ws")[0]).colours)

    def test_transfers_between_gpus(self):
        program = STARSOLVE.parent / "tests" / "runtime" / "memories"
        built = json.loads(run(STARSOLVE, "devices", "--json").stdout)
        if not (built["cuda"] and built["tracing"]):
            self.skipTest("this build lacks CUDA or tracing")
        done = run(program, self.folder, STARPU_HOME=str(self.folder), XDG_CACHE_HOME=str(self.folder))
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        trace = paje.read(self.folder / "paje.trace")
        gpus = {worker.memory for worker in trace.workers.values()}
        self.assertEqual(len(gpus), 2)
        self.assertIn(gpus, [{transfer.source, transfer.target} for transfer in trace.transfers])
        self.require_vite_reads(self.folder / "paje.trace")

    def test_a_file_that_is_no_trace(self):
        done = run(sys.executable, SCRIPTS / "trace", __file__)
        self.assertEqual((done.returncode, done.stderr), (1, "trace: the trace has no task\n"))

    def test_compare_schedulers(self):
        options = ("--starsolve", STARSOLVE, "--policies", "tree,eager", "--repeats", 1, "--plot", self.picture)
        done = run(sys.executable, SCRIPTS / "compare-schedulers", "ta020", "--below", 1591, *options)
        self.assertEqual(done.returncode, 0, done.stderr)
        tree, eager = ([cell.strip() for cell in row.split("|")] for row in done.stdout.splitlines()[2:])
        self.assertEqual((tree[1], eager[1], tree[7]), ("tree", "eager", "none-below"))
        self.assertEqual(tree[6], eager[6])
        self.assertLessEqual({"tree", "eager"}, labels(self.picture))


if __name__ == "__main__":
    unittest.main(verbosity=2)
