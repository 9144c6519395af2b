"""CSV, TSV and xlsx, as people save them."""

import unittest
import zipfile

from harness import CommandTest, workbook

TIMES = [[3.5, 8, 2], [7, 4.25, 1200], [5, 0, 3]]
JOBS = ["Frame", "Door", "Siège"]
MACHINES = ["Cut", "Weld", "Paint"]
ROWS = [["Job", *MACHINES], *([job, *times] for job, times in zip(JOBS, TIMES, strict=True))]
CLEAN = "".join(",".join(map(str, row)) + "\n" for row in ROWS)
LONG = [f"{job},{MACHINES[m]},{TIMES[j][m]}\n" for j, job in enumerate(JOBS) for m in range(3)]
LONG_HEADER = "job,machine,time\n"


def with_column(name, *values):
    return "".join(f"{line},{value}\n" for line, value in zip(CLEAN.splitlines(), [name, *values], strict=True))


class Table(CommandTest):
    def assert_clean(self, name, *options):
        result = self.assert_reads(name, TIMES, *options)
        self.assertEqual((result["job_names"], result["machine_names"]), (JOBS, MACHINES))
        return result


class Text(Table):
    def test_saved_forms(self):
        german = CLEAN.replace(",", ";").replace(".", ",")
        for text in [
            CLEAN,
            "\ufeff" + CLEAN.replace("\n", "\r\n"),
            CLEAN.replace(",", "\t"),
            CLEAN.replace(",", "   "),
            CLEAN.replace(",", " ,\u00a0"),
            german,
            "sep=;\n" + german.replace("1200", "1.200"),
            german.replace("1200", "1\u202f200"),
            CLEAN.replace("1200", '"1,200"').replace("Door", '"Door"'),
            CLEAN.replace("3.5", "3.5000000000000004"),
            "Plan for week 12,,,\nExported by,Ana,,\nRows,3,,\n,,,\n" + CLEAN.replace("\nDoor", "\n,,,\n\nDoor"),
            ",Times,Times,Times\n" + CLEAN,
            "Plan,Works 2,March,Draft\n" + CLEAN,
            "2024\nWeek,12,3,2024\n" + CLEAN,
            CLEAN.replace("Frame", ",min,min,min\nFrame"),
            CLEAN.replace("Frame", ",-,-,-\nFrame"),
            CLEAN + "All times are in minutes\n",
            "".join(f",{line},\n" for line in CLEAN.splitlines()),
            with_column("Customer", '12" Pipes', '"Smith,\nJ."', ""),
            "Machine,Frame,Door,Siège\nCut,3.5,7,5\nWeld,8,4.25,0\nPaint,2,1200,3\n",
            LONG_HEADER + "".join(LONG),
            "".join(LONG),
            "Widget,Cell,Minutes\n" + "".join(LONG),
            LONG_HEADER + "".join(LONG[0::3] + LONG[1::3] + LONG[2::3]) + "Total,,1232.75\n",
            LONG_HEADER + "".join(line if i % 3 == 0 else line[line.index(",") :] for i, line in enumerate(LONG)),
            "Step,Job ID,Station,Duration (min)\n" + "".join(f"{i % 3},{LONG[i]}" for i in [2, 1, 0, 3, 5, 4, 6, 7, 8]),
        ]:
            with self.subTest(text):
                self.assert_clean(self.write("a.csv", text))

    def test_numbers_as_names(self):
        for text, jobs in [
            ("Job,M1,M2\n101,3,4\n205,5,6\n", ["101", "205"]),
            ("Job,10,20\nA,3,4\nB,5,6\n", ["A", "B"]),
            ("Job\t1\t2\n1\t3\t4\n2\t5\t6\n", ["1", "2"]),
            (",M1,M2\n0,3,4\n1,5,6\n", ["0", "1"]),
            ("J1,3,4\nJ2,5,6\n", ["J1", "J2"]),
            (",J1,J2\nCut,3,5\nWeld,4,6\n", ["J1", "J2"]),
            ("M1\tM2\n3\t4\n5\t6\n", None),
        ]:
            with self.subTest(text):
                self.assertEqual(self.assert_reads(self.write("a", text), [[3, 4], [5, 6]]).get("job_names"), jobs)

    def test_other_encodings_are_named(self):
        for encoding in "windows-1252", "utf-16":
            self.assert_refused(["flowshop", self.write("a", CLEAN.encode(encoding))], f"--encoding {encoding}")
            self.assert_clean("a", "--encoding", encoding)

    def test_ambiguous_files_name_the_option_that_settles_them(self):
        machines = ["--machines", "Cut,Weld,Paint"]
        for text, phrase, options in [
            (with_column("Due date", 50, 60, 70), "a:1: 'Due date'", machines),
            (with_column("Total", 1, 2, 4), "'Total'", ["--machines", "2-4"]),
            (with_column("Everything", 13.5, 1211.25, 8), "sum of the others", ["--machines", "cut..paint"]),
            (with_column("k", 0, 1, 2), "index", machines),
            (with_column("", 9, 9, 9), "no name", machines),
            (with_column("Note", "a", "b", 4), "text and numbers", machines),
            (with_column("Finish time", "8:00:00", "9:00:00", "9:30:00"), "Finish time", machines),
            (CLEAN + "Total,15.5,12.25,1205\n", "a:5: 'Total'", ["--jobs", "1-3"]),
            (CLEAN + "Yhteensä,15.5,12.25,1205\n", "sum of the others", ["--jobs", "Frame,Door,Siège"]),
            (CLEAN.replace("Frame", ",min,h,min\nFrame"), "another unit", machines),
            (CLEAN.replace("Job", ""), "whether a row", ["--rows", "jobs"]),
            (LONG_HEADER + "".join(LONG[i] for i in [0, 1, 2, 4, 3, 5, 6, 7, 8]), "job shop", machines),
        ]:
            with self.subTest(text):
                self.assert_refused(["flowshop", self.write("a", text)], phrase, options[0])
                self.assert_clean("a", *options)

    def test_machines_gives_the_route(self):
        self.write("a", "Job,M1_Cut,M10_Pack,M2_Weld\nA,1,2,4\nB,4,5,6\n")
        self.assert_refused(["flowshop", "a"], "'M10_Pack' stands before 'M2_Weld'", "--machines")
        self.assert_reads("a", [[1, 4, 2], [4, 6, 5]], "--machines", "M1,M2,M10")
        self.assert_refused(["flowshop", "a", "--machines", "M1,M3"], "no 'M3'", "'M2_Weld'")
        self.assert_refused(["flowshop", "a", "--machines", "M1,2"], "repeats")

    def test_a_mark_that_could_separate_thousands(self):
        self.assert_refused(["flowshop", self.write("a", "Job;M1;M2\nA;1.200;3\n")], "a:2:", "--decimal")
        self.assert_reads("a", [[1200, 3]], "--decimal", "comma")
        self.assert_reads("a", [[1.2, 3]], "--decimal", "point")

    def test_endless_decimals_need_round(self):
        self.assert_refused(["flowshop", self.write("a", "Job,M1,M2\nA,0.666666666667,3\n")], "a:2:", "--round")
        self.assertIn("rounded", self.assert_reads("a", [[0.67, 3]], "--round", "0.01")["layout"])
        self.assert_reads("a", [[0.75, 3]], "--round", "0.25")

    def test_clocks(self):
        for times, total in [(["0:30:00", "25:00:01.5"], "25:30:01.5"), (["1:30", "0:45"], "2:15")]:
            result = self.assert_reads(self.write("a", f"Job,M1,M2\nA,{','.join(times)}\n"), [times])
            self.assertEqual(result["makespan_clock"], total)
        self.assertEqual(result["makespan"], 135)

    def test_mistakes_name_the_line_and_cause(self):
        for text, *phrases in [
            (CLEAN.replace("4.25", ""), "a:3:", "'Door'", "'Weld'", "empty cell"),
            (CLEAN.replace("Frame", '"Two\nlines"').replace("4.25", "n/a"), "a:4:", "'n/a'"),
            (CLEAN.replace("3.5,8,2", "-,-,-"), "a:2:", "'-'"),
            (CLEAN.replace("3.5,8,2", ",,"), "a:2:", "empty cell"),
            (with_column("Note", '"open', "b", "c"), "a:2:", "quote"),
            (with_column("Note", '"a" b', '"c"', "d"), "a:2:", "quote"),
            (with_column("Dry", "~5", "~6", "~7"), "a:2:", "'~5'"),
            ("7," * 16385, "16384 columns"),
            (CLEAN + "Hood\n", "a:5:", "empty cell"),
            (with_column("Dry", "5 min", "6 min", "1 h"), "a:2:", "'5 min'"),
            ("M1\tM2\tM3\n1\t\t3\n4\t5\t6\n", "a:2:", "empty cell"),
            ("Job,M1,M2\nA,1:30:00,45\n", "a:2:", "form"),
            ("Job;M1;M2\nA;1.5;2,5\n", "a:2:", "decimal comma"),
            (LONG_HEADER + "".join(LONG[:-1]), "a:8:", "'Paint' is missing"),
            (LONG_HEADER + "".join([*LONG, LONG[0]]), "a:11:", "already has"),
            (LONG_HEADER + "".join(LONG).replace("Door,Cut", "Door,Cutt"), "a:5:", "spelling"),
            ("job,machine,time,unit\nA,Cut,1,min\nA,Weld,2,h\n", "a:3:", "hours"),
            ("Job,M1\n" + "".join(f"J{i},7\n" for i in range(2001)), "limit of 2000"),
            (LONG_HEADER + "".join(f"A,M{i},7\n" for i in range(201)), "limit of 200"),
        ]:
            with self.subTest(text[:200]):
                self.assert_refused(["flowshop", self.write("a", text)], *phrases)


class Workbook(Table):
    def test_a_table_among_notes(self):
        dated = [[None, *row, (46000 + i, 2) if i else "Due"] for i, row in enumerate(ROWS)]
        sheets = {"Notes": [["Version", 2]], "Old": [[1, 2]], "Plan": [["Week 12"], [], *dated]}
        dated[1][1] += "_x000D_"
        workbook(self.folder / "a.xlsx", sheets, hidden=["Old"])
        self.assertIn("sheet 'Plan'", self.assert_clean("a.xlsx")["layout"])

    def test_sheets_are_instances(self):
        workbook(self.folder / "a.xlsx", {"May": ROWS, "June": [["Job", "M1", "M2"], ["A", 0.1 + 0.2, 1.234]]})
        self.assertEqual([result["instance"] for result in self.results("flowshop", "a.xlsx")], ["May", "June"])
        self.assert_reads("a.xlsx", [[0.3, 1.234]], "--instance", "June")

    def test_times_are_fractions_of_a_day(self):
        workbook(self.folder / "a.xlsx", {"S": [["Job", "M1", "M2"], ["A", (20 / 1440, 1), (1.25 + 7 / 86400, 1)]]})
        self.assert_reads("a.xlsx", [["0:20:00", "30:00:07"]])

    def test_mistakes(self):
        path = self.folder / "a.xlsx"
        workbook(path, {"S": [*ROWS, [], ["Hood", 1, None, 2]]})
        self.assert_refused(["flowshop", path], "sheet 'S', row 6", "empty cell")
        self.assert_refused(["flowshop", self.write("b.xlsx", path.read_bytes()[:-30])], "damaged")
        self.assert_refused(["flowshop", self.write("c.xls", b"\xd0\xcf\x11\xe0\xa1\xb1")], "save it as")
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr("xl/workbook.xml", b" " * (129 << 20))
        self.assert_refused(["flowshop", path], "128 MiB")


if __name__ == "__main__":
    unittest.main()
