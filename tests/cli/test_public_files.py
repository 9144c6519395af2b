"""Real files and published schedules, from ../shared beside the checkout."""

import csv
import sys
import unittest

from harness import DATA, CommandTest

NEEDS_OPTION = {
    "tai20_20_0.txt": ["--rows", "machines"],
    "naderi_21.txt": ["--rows", "jobs"],
    "faisceaux.csv": ["--machines", "M1,M2,M3,M4"],
}


def table(name, delimiter="\t"):
    return list(csv.DictReader((DATA / name).read_text().splitlines(), delimiter=delimiter))


class PublicFiles(CommandTest):
    def test_published_schedules_of_all_taillard_instances(self):
        rows = table("taillard_schedules.csv", ";")
        self.assertEqual(len(rows), 120)
        for row in rows:
            self.assertEqual(self.result("check", row["Name"], row["Permutation"])["makespan"], int(row["UB"]))

    def test_answers(self):
        orders = [row["Permutation"] for row in table("taillard_schedules.csv", ";")[20:30]]
        for row in table("files/answers.tsv"):
            if row["file"] == "flowshop1.txt":
                continue
            with self.subTest(row["file"]):
                path = DATA / "files" / row["file"]
                options = NEEDS_OPTION.get(row["file"], [])
                if options:
                    self.assert_refused(["flowshop", path], options[0])
                answers = list(map(int, row["optimal_makespan"].split()))
                # These are ta021 to ta030, whose proofs are slow. Their optimal orders show that they were read right.
                if row["jobs_x_machines"] == "20x20":
                    results = [
                        self.result("check", path, orders[i], "--instance", i + 1, *options)
                        for i in range(len(answers))
                    ]
                else:
                    results = self.results("flowshop", path, *options)
                self.assertEqual([result["makespan"] for result in results], answers)
                self.assertEqual("{jobs}x{machines}".format(**results[0]), row["jobs_x_machines"])

    def test_or_library(self):
        path = DATA / "files/flowshop1.txt"
        self.assert_refused(["flowshop", path, "--instance", "32"], "has 31: car1")
        for row in table("orlib.tsv"):
            result = self.result("check", path, *range(int(row["jobs"])), "--instance", row["name"])
            self.assertEqual(result["machines"], int(row["machines"]))
            if row["name"].startswith("car"):
                self.assertEqual(
                    self.result("flowshop", path, "--instance", row["name"])["makespan"], int(row["makespan"])
                )

    def test_vrf_sizes(self):
        paths = sorted((DATA / "vrf").glob("VFR*"))
        self.assertTrue(paths)
        for path in paths:
            jobs, machines = map(int, path.name[3:].split("_")[:2])
            self.assertEqual(self.result("check", path, *range(jobs))["machines"], machines)


if __name__ == "__main__":
    if not DATA.is_dir():
        print(f"skipped: {DATA} is absent")
        sys.exit(77)
    unittest.main()
