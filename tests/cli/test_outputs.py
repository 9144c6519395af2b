"""Orders, the schedule, the chart, and the care that is taken with paths."""

import csv
import io
import itertools
import os
import unittest
from xml.etree import ElementTree

from harness import CommandTest, makespan

TIMES = [[3, 8, 2], [7, 4, 9], [5, 0, 3]]
TABLE = "Job,Cut,Weld,Paint\nFrame,3,8,2\nRear door,7,4,9\nHood,5,0,3\n"
SVG = "{http://www.w3.org/2000/svg}"


class Outputs(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("a.csv", TABLE)

    def test_forms_of_an_order(self):
        self.command("check", "a.csv", "2,3,1", "--schedule", "plan.csv")
        self.write("result.json", self.command("check", "a.csv", "2,3,1", "--json")[0])
        self.write("lines", "Rear door\r\nHood\r\nFrame\r\n")
        for order in ["2,3,1"], ["2 3 1"], [2, 3, 1], ["1;2;0"], ["[2, 3, 1]"], ["Rear door, Hood,Frame"]:
            self.assertEqual(self.result("check", "a.csv", *order)["order"], [2, 3, 1])
        for name in "plan.csv", "result.json", "lines":
            result = self.result("check", "a.csv", name)
            self.assertEqual((result["order"], result["makespan"]), ([2, 3, 1], makespan(TIMES, [1, 2, 0])))

    def test_repeated_names_take_their_turns(self):
        self.write("b.csv", "Job,M1,M2\nDoor,1,2\nDoor,1,2\nHood,3,1\n")
        self.assertEqual(self.result("check", "b.csv", "Door,Hood,Door")["order"], [1, 3, 2])

    def test_bad_orders(self):
        for order, phrase in [
            ("1,2", "lists 2 jobs"),
            ("1,2,2", "twice"),
            ("1,2,4", "no job '4'"),
            ("Frame,Hood,Roof", "no job 'Roof'"),
            ("absent", "No such file"),
        ]:
            self.assert_refused(["check", "a.csv", order], phrase)

    def test_schedule_is_feasible_and_its_critical_path_unbroken(self):
        result = self.result("flowshop", "ta001", "--schedule", "s.csv")
        rows = self.schedule("s.csv")
        self.assertEqual([int(row["job"]) for row in rows[::5]], result["order"])
        free = {}
        for row in rows:
            users = ("job", row["job"]), ("machine", row["machine"])
            self.assertEqual(int(row["start"]), max(free.get(user, 0) for user in users))
            self.assertEqual(int(row["end"]), int(row["start"]) + int(row["duration"]))
            free.update(dict.fromkeys(users, int(row["end"])))
        path = [row for row in rows if row["critical"] == "yes"]
        self.assertEqual((path[0]["start"], path[-1]["end"]), ("0", "1278"))
        for before, after in itertools.pairwise(path):
            self.assertEqual(before["end"], after["start"])
            self.assertTrue(before["job"] == after["job"] or before["machine"] == after["machine"])

    def test_bars_are_where_the_schedule_says(self):
        total = self.result("check", "a.csv", "2,3,1", "--gantt", "g.svg", "--schedule", "s.csv")["makespan"]
        chart = ElementTree.parse(self.folder / "g.svg")
        bars = [(float(bar.get("x")), float(bar.get("width"))) for bar in chart.findall(f"{SVG}rect[@class='bar']")]
        rows = [row for row in self.schedule("s.csv") if row["duration"] != "0"]
        left = bars[0][0]
        scale = (sum(bars[-1]) - left) / total
        for (x, width), row in zip(bars, rows, strict=True):
            self.assertAlmostEqual((x - left) / scale, int(row["start"]), places=2)
            self.assertAlmostEqual(width / scale, int(row["duration"]), places=2)
        texts = {text.text for text in chart.iter(f"{SVG}text")}
        self.assertLessEqual({"Cut", "Weld", "Paint", "Rear door", "0", "10", str(total)}, texts)
        self.assertEqual(len(chart.find(f"{SVG}polyline").get("points").split()), 2 * 5)

    def test_names_stay_text(self):
        names = ["=1+2", "+A1", "-A1", "@SUM(A1)", "<b>&amp;</b>", 'say "hi", \\n', "车门", "%s%n"]
        table = io.StringIO()
        csv.writer(table).writerows([["Job", "<Cut>", "=Weld"], *([name, 5, 7] for name in names)])
        self.write("b.csv", table.getvalue().replace("车门", "车门\x1b"))
        result = self.result("check", "b.csv", *range(1, 9), "--gantt", "g.svg", "--schedule", "s.csv")
        self.assertEqual(result["job_names"], names)
        rows = self.schedule("s.csv")
        self.assertEqual([row["job"] for row in rows[::2]], ["'" + name for name in names[:4]] + names[4:])
        self.assertEqual(rows[1]["machine"], "'=Weld")
        texts = {text.text for text in ElementTree.parse(self.folder / "g.svg").iter(f"{SVG}text")}
        self.assertLessEqual({*names, "<Cut>"}, texts)
        self.assertEqual(self.result("check", "b.csv", "s.csv")["order"], result["order"])

    def test_no_input_is_overwritten(self):
        os.symlink("a.csv", self.folder / "soft")
        os.link(self.folder / "a.csv", self.folder / "hard")
        for option, path in itertools.product(["--gantt", "--schedule", "--checkpoint", "--list"], ["soft", "hard"]):
            self.assert_refused(["flowshop", "a.csv", option, path], "overwrite an input")
        self.write("order", "1 2 3")
        self.assert_refused(["flowshop", "a.csv", "--start", "order", "--schedule", "order"], "overwrite an input")
        self.assert_refused(["check", "a.csv", "order", "--schedule", "order"], "overwrite an input")
        with open(self.folder / "a.csv") as table, self.start("flowshop", "-", "--gantt", "a.csv", stdin=table) as run:
            self.assertIn("overwrite an input", run.communicate()[1])
        self.assertEqual(self.text("a.csv"), TABLE)

    def test_bad_paths_are_found_before_the_search(self):
        for option in "--gantt", "--schedule", "--checkpoint", "--list":
            self.assert_refused(["flowshop", "ta051", option, "absent/file"], option, "cannot write")
            self.assert_refused(["flowshop", "ta051", option, "."], "directory")
        self.assert_refused(["flowshop", "ta051", "--gantt", "x", "--schedule", "./x"], "both name")
        self.assertEqual(os.listdir(self.folder), ["a.csv"])

    def test_a_full_disk_is_a_failure_after_the_report(self):
        output, messages = self.command("flowshop", "a.csv", "--schedule", "/dev/full", status=1)
        self.assertIn("Makespan", output)
        self.assertIn("/dev/full: cannot write", messages)
        with open("/dev/full", "w") as full, self.start("generate", "ta001", stdout=full) as run:
            self.assertIn("cannot write", run.communicate()[1])
        self.assertEqual(run.returncode, 1)

    def test_several_instances_never_share_a_file(self):
        for option in "--gantt", "--schedule", "--checkpoint", "--list", "--start":
            self.assert_refused(["flowshop", "a.csv", "ta001", option, "x"], "{}", "--instance")
        self.assert_refused(["flowshop", "a.csv", "a.csv", "--gantt", "{}.svg"], "two instances")
        self.write("b.json", '{"name": "../up", "times": [[1, 2]]}')
        self.command("flowshop", "a.csv", "b.json", "--schedule", "{}.plan")
        self.assertEqual((len(self.schedule("a.plan")), len(self.schedule("_._up.plan"))), (9, 2))
        self.assertEqual(len(self.results("flowshop", "a.csv", "b.json", "--start", "{}.plan")), 2)

    def test_no_schedule_leaves_old_files_alone(self):
        _, messages = self.command("flowshop", "a.csv", "--below", "1", "--gantt", self.write("g.svg", "old"))
        self.assertIn("no schedule", messages)
        self.assertEqual(self.text("g.svg"), "old")


if __name__ == "__main__":
    unittest.main()
