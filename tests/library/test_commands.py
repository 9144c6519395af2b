"""The commands queens and qap."""

import csv
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cluster"))
from ranks import ROOT, STARSOLVE, ranks  # noqa: E402

QAPLIB = ROOT.parent / "shared/data/qap"
HAS_MPI = shutil.which("mpirun") and json.loads(subprocess.check_output([STARSOLVE, "devices", "--json"]))["mpi"]
QUEENS = (1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596)


def run(*arguments, text=None, launcher=(), **variables):
    return subprocess.run(
        [*launcher, STARSOLVE, *map(str, arguments)],
        env={**os.environ, "STARPU_NCPU": "2", "STARPU_NCUDA": "0", **{k: str(v) for k, v in variables.items()}},
        input=text,
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )


class Commands(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def solve(self, *arguments, **settings):
        done = run(*arguments, "--json", "--quiet", **settings)
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)

    def refused(self, message, *arguments, **settings):
        done = run(*arguments, **settings)
        self.assertEqual((done.returncode, done.stdout), (2, ""), done.stderr)
        self.assertIn(message, done.stderr)

    def random_qap(self, size):
        generator = random.Random(size)
        matrices = [[[generator.randrange(50) for _ in range(size)] for _ in range(size)] for _ in range(2)]
        path = self.folder / f"random{size}.dat"
        path.write_text(f"{size}\n\n" + "\n".join(" ".join(map(str, row)) for matrix in matrices for row in matrix))
        return path, *matrices

    def resumed(self, *arguments):
        for runs in range(100):
            stretch = ("--time-limit", 0.002 * runs**2, "--pipeline", ("fused", "staged")[runs % 2])
            result = self.solve(*arguments, *stretch, "--checkpoint", self.folder / arguments[0])
            if result["status"] != "stopped":
                self.assertGreater(runs, 0)
                return result
        raise AssertionError("the runs make no progress")

    def test_queens_counts(self):
        for size, count in enumerate(QUEENS, 1):
            result = self.solve("queens", size)
            self.assertEqual((result["status"], result["solutions"]), ("optimal", count), size)

    def test_queens_list(self):
        lines = run("queens", 8, "--list", "-", "--quiet").stdout.splitlines()[:92]
        boards = {tuple(map(int, line.split())) for line in lines}
        self.assertEqual(len(boards), 92)
        for board in boards:
            for slope in (-1, 0, 1):
                self.assertEqual(len({column + slope * row for row, column in enumerate(board)}), 8)

    def test_the_tree_is_the_same_however_it_runs(self):
        path = self.random_qap(11)[0]
        for arguments in (("queens", 14), ("qap", path, "--below", self.solve("qap", path)["cost"])):
            results = [
                self.solve(*arguments, STARPU_NCPU="1"),
                self.solve(*arguments, STARPU_SCHED="eager"),
                self.solve(*arguments, "--pipeline", "staged"),
                self.resumed(*arguments),
            ]
            if HAS_MPI:
                results.append(self.solve(*arguments, **ranks(2)))
                self.assertEqual(results[-1]["ranks"], 2)
            self.assertEqual(len({(r["status"], r["nodes"], r["solutions"]) for r in results}), 1, results)

    def test_qap_order_has_the_cost_and_can_start_a_run(self):
        for size, limit in ((9, 100), (40, 0.1)):
            path, flow, distance = self.random_qap(size)
            result = self.solve("qap", path, "--time-limit", limit)
            at = [location - 1 for location in result["order"]]
            self.assertEqual(sorted(at), list(range(size)))
            cost = sum(flow[i][k] * distance[at[i]][at[k]] for i in range(size) for k in range(size))
            self.assertEqual((result["cost"], result["lower_bound"] == cost), (cost, size == 9))
            order = ",".join(map(str, result["order"]))
            self.assertLessEqual(self.solve("qap", path, "--start", order, "--time-limit", 0)["cost"], cost)

    @unittest.skipUnless(QAPLIB.is_dir(), "QAPLIB's files are absent")
    def test_qaplib(self):
        with open(QAPLIB / "optima.tsv", encoding="utf-8") as table:
            rows = [
                row for row in csv.DictReader(table, delimiter="\t") if int(row["n"]) <= 14 or row["optimum"] == "0"
            ]
        self.assertTrue(rows)
        for row in rows:
            result = self.solve("qap", QAPLIB / f"{row['name']}.dat")
            self.assertEqual((result["status"], result["cost"]), ("optimal", int(row["optimum"])), row["name"])

    def test_bad_input(self):
        for text, message in (
            ("", "standard input:1: the file ends before the size"),
            ("65\n", "standard input:1: the size is 65"),
            ("2\n0 1\n1 0\n\n0 1\n", "standard input:5: the file ends before row 2, column 1 of the second matrix"),
            ("1\n\n-3\n1\n", "standard input:3: row 1, column 1 of the first matrix is '-3'"),
            ("1\n2.5 1\n", "standard input:2: row 1, column 1 of the first matrix is '2.5'"),
            ("1 1 2147483648", "of the second matrix is '2147483648'"),
            ("1 1 " + "0" * 30 + "1", "it must be a whole number"),
            ("1\n1\n1\n7\n", "standard input:4: '7' follows the two matrices"),
            ("1 2147483647 2147483647", "over 2^55"),
        ):
            self.refused(message, "qap", "-", text=text)
        self.refused("No such file", "qap", self.folder / "absent")
        self.refused("Is a directory", "qap", self.folder)
        for size in ("0", "29", "eight"):
            self.refused("from 1 to 28", "queens", size)
        self.refused("no use for --below", "queens", 8, "--below", 1)
        self.solve("queens", 8, "--checkpoint", self.folder / "save")
        self.refused("another instance", "queens", 9, "--checkpoint", self.folder / "save")


if __name__ == "__main__":
    unittest.main()
