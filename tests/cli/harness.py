"""What the tests of the command share."""

import csv
import itertools
import json
import os
import subprocess
import tempfile
import unittest
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

STARSOLVE = os.path.abspath(os.environ["STARSOLVE"])
ENVIRONMENT = {"STARPU_NCPU": "1", **os.environ, "STARPU_NCUDA": "0"}
DATA = Path(__file__).resolve().parents[3] / "shared/data/flowshop"


def makespan(times, order):
    ends = [0] * len(times[0])
    for job in order:
        end = 0
        for machine, time in enumerate(times[job]):
            end = ends[machine] = max(end, ends[machine]) + time
    return ends[-1]


def optima(times):
    """The least makespan and the orders that have it, with jobs numbered from 1."""
    costs = {order: makespan(times, order) for order in itertools.permutations(range(len(times)))}
    best = min(costs.values())
    return best, {tuple(job + 1 for job in order) for order, cost in costs.items() if cost == best}


def workbook(path, sheets, hidden=()):
    """A cell is text, a number, None, or (days, style), where style 1 is [h]:mm:ss and 2 is a date."""
    strings = []

    def cell(reference, value):
        if isinstance(value, str):
            strings.append(f"<si><r><t>{escape(value)}</t></r><rPh><t>reading</t></rPh></si>")
            return f'<c r="{reference}" t="s"><v>{len(strings) - 1}</v></c>'
        value, style = value if isinstance(value, tuple) else (value, 0)
        return "" if value is None else f'<c r="{reference}" s="{style}"><f>1+1</f><v>{value!r}</v></c>'

    entries = ""
    links = '<Relationship Id="a" Type="x/sharedStrings" Target="strings.xml"/>'
    links += '<Relationship Id="b" Type="x/styles" Target="/xl/styles.xml"/>'
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for index, (name, rows) in enumerate(sheets.items()):
            body = "".join(
                f'<row r="{y}">' + "".join(cell(f"{chr(65 + x)}{y}", value) for x, value in enumerate(row)) + "</row>"
                for y, row in enumerate(rows, 1)
            )
            archive.writestr(f"xl/s{index}.xml", f"<worksheet><sheetData>{body}</sheetData></worksheet>")
            entries += f'<sheet name="{name}" r:id="r{index}" state="{"hidden" if name in hidden else "visible"}"/>'
            links += f'<Relationship Id="r{index}" Type="x/worksheet" Target="s{index}.xml"/>'
        archive.writestr("xl/workbook.xml", f'<workbook xmlns:r="r"><sheets>{entries}</sheets></workbook>')
        archive.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        archive.writestr("xl/strings.xml", f"<sst>{''.join(strings)}</sst>")
        archive.writestr(
            "xl/styles.xml",
            '<styleSheet><numFmts><numFmt numFmtId="164" formatCode="[h]:mm:ss"/>'
            '<numFmt numFmtId="165" formatCode="[Red]0.0&quot; hours&quot;"/></numFmts>'
            '<cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>'
            '<cellXfs><xf numFmtId="165"/><xf numFmtId="164"/><xf numFmtId="14"/></cellXfs></styleSheet>',
        )


class CommandTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, content):
        (self.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    def text(self, name):
        return (self.folder / name).read_text(encoding="utf-8-sig")

    def start(self, *arguments, **streams):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "env": ENVIRONMENT, **streams}
        return subprocess.Popen([STARSOLVE, *map(str, arguments)], cwd=self.folder, encoding="utf-8", **streams)

    def command(self, *arguments, status=0, stdin=""):
        with self.start(*arguments, stdin=subprocess.PIPE) as process:
            output, messages = process.communicate(stdin)
        self.assertEqual(process.returncode, status, messages)
        return output, messages

    def results(self, *arguments, stdin=""):
        return [json.loads(line) for line in self.command(*arguments, "--json", stdin=stdin)[0].splitlines()]

    def result(self, *arguments, stdin=""):
        (only,) = self.results(*arguments, stdin=stdin)
        return only

    def assert_refused(self, arguments, *phrases):
        output, messages = self.command(*arguments, status=2)
        self.assertEqual(output, "")
        for phrase in phrases:
            self.assertIn(phrase, messages)

    def schedule(self, name):
        return list(csv.DictReader(self.text(name).splitlines()))

    def assert_reads(self, name, times, *options):
        """Compares every time of the file with `times`, as the schedule spells it."""
        order = self.write("order.json", json.dumps(list(range(1, len(times) + 1))))
        result = self.result("check", name, order, "--schedule", "read.csv", *options)
        self.assertEqual([row["duration"] for row in self.schedule("read.csv")], [str(t) for row in times for t in row])
        return result
