"""The layouts with a size line, the generator, and JSON."""

import json
import unittest

from harness import CommandTest

TIMES = [[3, 8], [7, 4], [5, 0]]
TAILLARD = "number of jobs, number of machines, initial seed, upper bound and lower bound :\r\n"


class SizeLine(CommandTest):
    def test_layouts_give_the_same_times(self):
        for text in [
            "3 2\n3 8\n7 4\n5 0\n",
            "3 2\n\n3 7 5\n8 4 0",
            "3\n2\n3\t8\t\n7\t4\t\n5\t0\t\n",
            "\ufeff 3 2 12345 20 19\r\n 3 7 5\r\n 8 4 0\r\n",
            "3 2\r3 7 5\r8 4 0\r",
            "# made by hand, 2 May\n3 2\n3\t7\t5\n# second machine\n8\t4\t0\n",
            TAILLARD + "3 2 1 20 19\r\nprocessing times :\r\n3 7 5\r\n8 4 0\r\n",
            TAILLARD + "3 2 1 20 19\r\nprocessing times :\r\n3 7 5 8\r\n4 0\r\n",
            "3 2\n0 3 1 8\n0 7 1 4\n0 5 1 0\n",
            "3 2\n2 3 1 8\n2 7 1 4\n2 5 1 0\n",
            "3,2\n3,7,5\n8,4,0\n",
            "jobs\tmachines\n3\t2 # size\n3\t7\t5\n8\t4\t0\n",
            "3 2\n3.0 7e0 5.000000000000000000e+00\n8 4 0\n",
        ]:
            with self.subTest(text):
                self.assert_reads(self.write("a.txt", text), TIMES)

    def test_pairs_are_told_from_a_matrix_of_the_same_width(self):
        self.assert_reads(self.write("a", "4 2\n0 5 1 6\n0 7 1 8\n"), [[0, 0], [5, 7], [1, 1], [6, 8]])
        self.assert_reads(self.write("a", "4 2\n" + "0 5 1 6\n" * 4), [[5, 6]] * 4)

    def test_one_job_or_one_machine(self):
        self.assert_reads(self.write("a", "1 1\n7\n"), [[7]])
        self.assert_reads(self.write("a", "1 3\n7\n8\n9\n"), [[7, 8, 9]])
        self.assert_reads(self.write("a", "2 1\n7 8\n"), [[7], [8]])

    def test_an_unclear_orientation_needs_rows(self):
        for text, by_job, by_machine in [
            ("2 2\n1 2\n3 4\n", [[1, 2], [3, 4]], [[1, 3], [2, 4]]),
            ("2 2 77 10 9\n1 2\n3 4\n", [[1, 2], [3, 4]], [[1, 3], [2, 4]]),
            ("3 2 3 8 7 4 5 0", TIMES, [[3, 4], [8, 5], [7, 0]]),
            ("3 7 5\n8 4 0\n", [[3, 7, 5], [8, 4, 0]], TIMES),
        ]:
            with self.subTest(text):
                self.assert_refused(["flowshop", self.write("a", text)], "a:1:", "--rows")
                self.assert_reads("a", by_job, "--rows", "jobs")
                self.assert_reads("a", by_machine, "--rows", "machines")

    def test_a_seed_settles_a_square_matrix(self):
        lines = self.command("generate", "3x3", "--seed", "987654")[0].splitlines()
        rows = [line.split() for line in lines[3:]]
        times = list(zip(*rows, strict=True))
        for matrix in rows, times:
            self.assert_reads(self.write("a", "\n".join([lines[1], *map(" ".join, matrix)])), times)

    def test_mistakes_name_the_line_and_cause(self):
        for text, *phrases in [
            ("", "a:1:", "empty"),
            ("3 2\n", "a:1:", "ends before"),
            ("3 2\n3 8\n7 4\n", "a:3:", "ends after 2 of the 3 rows"),
            ("3 2\n3 7 5\n8 4\n", "a:3:", "2 values"),
            ("3 2\n3 7 5 1\n8 4 0\n", "a:2:", "4 values"),
            ("3 2\n3 7 5\n8 4 0\n1 2 3\n", "a:4:", "more values"),
            ("3 2\n3 8\n7 4\n5 0\n1 1\n", "a:5:", "more values"),
            ("3 2\n3 7 5\n8 x 0\n", "a:3:", "'x'", "not a number"),
            ("3 2\n3 7 5\nx 4 0\n", "a:3:", "'x'"),
            ("3 2\n3 7 5\n8 -4 0\n", "a:3:", "negative"),
            ("3 2\n3 7 5\n8 4294967297 0\n", "a:3:", "too large"),
            ("3 2\n3 7 5\n8 1e999 0\n", "a:3:", "too large"),
            ("2 1\n1000000000\n1000000001\n", "a:3:", "too large"),
            ("0 2\n1 2\n", "a:1:", "limits"),
            ("-3 2\n1 2\n", "a:1:", "limits"),
            ("2001 2\n1 2\n", "a:1:", "2000 jobs"),
            ("99999999999999999999 201\n1 2 3\n", "a:1:", "200 machines"),
            ("3 2\n0 3 1 8\n1 7 0 4\n0 5 1 0\n", "a:3:", "job shop"),
            ("3 2\n0 3 1 8\n0 7 0 4\n0 5 1 0\n", "a:3:", "once"),
            ("3 2\n3 7\x005\n", "a:2:", "NUL"),
            ("just words\n", "a:1:", "no processing times"),
        ]:
            with self.subTest(text):
                self.assert_refused(["flowshop", self.write("a", text)], *phrases)
        self.assert_refused(["flowshop", self.write("a", "3 2\n3 7 5\n8 4 0\n"), "--rows", "jobs"], "against --rows")

    def test_sources_that_cannot_be_read(self):
        self.assert_refused(["flowshop", "absent"], "absent: No such file")
        self.assert_refused(["flowshop", "."], "directory")
        self.assert_refused(["flowshop", "ta121"], "ta001 to ta120")
        self.assert_refused(["flowshop", "/dev/zero"], "32 MiB")
        for text in "1 " * 4_000_001, "[" + "1," * 4_000_000 + "1]":
            self.assert_refused(["flowshop", self.write("a", text)], "4000000 cells")

    def test_several_instances(self):
        text = "Two shops, from 1978.\n\n instance one\n +++\n A 3x2 shop\n 3 2\n0 3 1 8\n0 7 1 4\n0 5 1 0\n"
        self.write("a.txt", text + " +++\n instance two\n1 2\n0 9 1 1\n2 1\n6 5\n+++ END +++\n")
        found = [(result["instance"], result["makespan"]) for result in self.results("flowshop", "a.txt", "ta001")]
        self.assertEqual(found, [("one", 15), ("two", 10), ("a-3", 11), ("ta001", 1278)])
        self.assert_reads("a.txt", [[9, 1]], "--instance", "TWO")
        self.assertEqual(self.assert_reads("a.txt", [[6], [5]], "--instance", "3")["instance"], "a-3")
        self.assert_refused(["flowshop", "a.txt", "--instance", "4"], "has 3: one, two")
        self.assert_refused(["check", "a.txt", "1,2,3"], "--instance")


class Generator(CommandTest):
    def test_first_times_of_ta001(self):
        self.assertTrue(self.command("generate", "ta001", "--format", "matrix")[0].startswith("20 5\n 54 83 15 71 77"))

    def test_every_format_reads_back(self):
        arguments = ["generate", "7x3", "--seed", "42", "--max-time", "50000", "--format"]
        times = [line.split(",")[1:] for line in self.command(*arguments, "csv")[0].splitlines()[1:]]
        self.assertTrue(99 < max(int(time) for row in times for time in row) <= 50000)
        for layout in "taillard", "matrix", "pairs", "csv":
            self.assert_reads(self.write("a", self.command(*arguments, layout)[0]), times)

    def test_the_largest_size(self):
        self.write("a", self.command("generate", "2000x200", "--format", "pairs")[0])
        result = self.result("check", "a", "-", stdin=" ".join(map(str, range(2000))))
        self.assertEqual((result["jobs"], result["machines"]), (2000, 200))

    def test_refusals(self):
        self.assert_refused(["generate", "2001x5"], "2000")
        self.assert_refused(["generate", "ta001", "5by5"], "5by5")
        self.assert_refused(["generate", "5x5", "--seed", "0"], "seed")
        self.assert_refused(["generate", "5x5", "--max-time", "2000000000"], "too large")


class Json(CommandTest):
    def test_shapes_give_the_same_times(self):
        named = dict(zip(["J1", "J2", "J3"], TIMES, strict=True))
        for value in [
            TIMES,
            {"durations": TIMES},
            {"p": TIMES, "due_dates": [1, 2, 3]},
            {"setup_times": [[1]], "processing_times": TIMES},
            {"n_jobs": 3, "n_machines": 2, "times": [[3, 7, 5], [8, 4, 0]]},
            {"jobs": ["a", "b", "c"], "machines": ["Cut", "Weld"], "times": [["3", 8], [7.0, 4], [5, 0]]},
            {"jobs": [{"name": name, "times": row} for name, row in named.items()]},
            {"machines": [{"name": "Cut", "times": [3, 7, 5]}, {"name": "Weld", "times": [8, 4, 0]}]},
            [[[0, a], [1, b]] for a, b in TIMES],
            [{"operations": [{"machine": "Cut", "time": a}, {"machine": "Weld", "time": b}]} for a, b in TIMES],
            [{"job": name, "Cut": a, "Weld": b} for name, (a, b) in named.items()],
            [{"job": j, "machine": m, "time": TIMES[j][m]} for j in range(3) for m in range(2)],
            [["Job", "Cut", "Weld"], *([name, *row] for name, row in named.items())],
            {"Job": ["a", "b", "c"], "Cut": [3, 7, 5], "Weld": [8, 4, 0]},
            named,
            {"times": {name: {"Cut": a, "Weld": b} for name, (a, b) in named.items()}},
        ]:
            with self.subTest(value):
                self.assert_reads(self.write("a", json.dumps(value)), TIMES)

    def test_several_instances(self):
        self.write("a", json.dumps([{"name": "x", "times": TIMES}, {"name": "y", "times": [[1.125, 2]]}]))
        self.assert_reads("a", [[1.125, 2]], "--instance", "y")

    def test_mistakes(self):
        for text, *phrases in [
            ("[[1, 2],\n[3, 4],]", "a:2:", "not valid JSON"),
            ("[[1, 2], [3]]", "row 2", "1 times"),
            ("[[1, 2], [3, null]]", "row 2", "empty"),
            ("[[1, 2], [3, true]]", "'true'"),
            ("[1, 2]", "a row of times for each job"),
            ("[[]]", "row 1", "not an array of times"),
            ("{}", "no matrix"),
            ('{"jobs": 3, "times": [[1, 2], [3, 4]]}', "do not match"),
            ("[[[0, 1], [1, 2]], [[1, 3], [0, 4]]]", "job shop"),
            ('[{"job": "a", "x": 1}, {"job": "b", "x": 1, "y": 2}]', "row 2", "key"),
        ]:
            with self.subTest(text):
                self.assert_refused(["flowshop", self.write("a", text)], *phrases)


if __name__ == "__main__":
    unittest.main()
