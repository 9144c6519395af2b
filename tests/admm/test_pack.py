"""starsolve pack"""

import csv
import itertools
import math
import unittest
from xml.etree import ElementTree

from commands import DATA, AdmmTest, needs_data

ROOT_3 = math.sqrt(3)


class Pack(AdmmTest):
    def pack(self, count, *options):
        """Checks the packing as it is printed, with no tolerance."""
        result = self.result("pack", count, *options)
        discs = list(zip(result["centres"], result["radii"] or [result["radius"]] * count, strict=True))
        for (x, y), r in discs:
            sides = (
                (x, 1 - x, 1 - y) if result["shape"] == "square" else ((ROOT_3 * x - y) / 2, (ROOT_3 * (1 - x) - y) / 2)
            )
            self.assertGreaterEqual(min(y, *sides), r)
        for (a, r), (b, s) in itertools.combinations(discs, 2):
            self.assertGreaterEqual(math.dist(a, b), r + s)
        return result

    def test_closed_forms(self):
        square = {1: 1 / 2, 2: 1 - math.sqrt(0.5), 5: math.sqrt(0.5) - 0.5, 9: 1 / 6}
        triangle = {k * (k + 1) // 2: 1 / (2 * (k - 1 + ROOT_3)) for k in (1, 2, 4)} | {4: 1 / (4 * ROOT_3)}
        for shape, radii in ("square", square), ("triangle", triangle):
            for count, radius in radii.items():
                result = self.pack(count, "--shape", shape, "--restarts", 4)
                self.assertEqual(result["status"], "solved")
                self.assert_close(result["radius"], radius, 1e-9)

    def test_free_radii_beat_malfatti(self):
        """The best three discs are the incircle and two of a third of its radius."""
        result = self.pack(3, "--free-radii", "--restarts", 20)
        self.assertEqual((result["status"], result["shape"], result["radius"]), ("solved", "triangle", None))
        self.assert_close(result["density"], math.pi / (3 * ROOT_3) * 11 / 9, 1e-8)

    @needs_data
    def test_best_known_radii(self):
        with (DATA / "square_radii.csv").open() as file:
            best = {int(row["n"]): float(row["radius"]) for row in csv.DictReader(file)}
        for count in 11, 17, 22:
            self.assert_close(self.pack(count, "--restarts", 8)["radius"], best[count], 1e-3)

    def test_unfinished_runs_give_packings(self):
        for options in itertools.product(
            (0, 3), ((), ("--free-radii",)), ((), ("--no-polish",)), ("square", "triangle")
        ):
            result = self.pack(
                40, "--restarts", 1, "--max-iterations", options[0], *options[1], *options[2], "--shape", options[3]
            )
            self.assertEqual(result["status"], "not-converged")
        result = self.pack(300, "--time-limit", 0)
        self.assertEqual((result["status"], result["stopped_by"]), ("stopped", "time-limit"))
        self.assertGreater(result["density"], 0.8)

    def test_the_seed_decides(self):
        def centres(seed, cores):
            return self.result_with({"STARPU_NCPU": cores}, "pack", 7, "--restarts", 6, "--seed", seed)["centres"]

        self.assertEqual(centres(1, "1"), centres(1, "2"))
        self.assertNotEqual(centres(1, "1"), centres(2, "1"))

    def test_files(self):
        result = self.pack(6, "--restarts", 2, "--csv", "discs.csv", "--svg", "discs.svg")
        for row, centre in zip(self.schedule("discs.csv"), result["centres"], strict=True):
            self.assertLess(math.dist((float(row["x"]), float(row["y"])), centre), 1e-14)
        self.assertEqual(len(ElementTree.fromstring(self.text("discs.svg")).findall(".//{*}circle")), 6)
        self.assertEqual(self.command("pack", 6, "--restarts", 2, "--csv", "-")[0], self.text("discs.csv"))

    def test_refusals(self):
        for count in 0, "2.5", 20001:
            self.assert_refused(("pack", count), "from 1 to 20000")
        self.assert_refused(("pack", 3, "--restarts", 0), "--restarts")
        self.assert_refused(("pack", 3, "--rho", 0), "rho must be")
        self.assert_refused(("pack", 3, "--csv", "-", "--json"), "standard output")
        self.assert_refused(("pack", 3, "--svg", "absent/discs.svg"), "cannot write")


if __name__ == "__main__":
    unittest.main()
