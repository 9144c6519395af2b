"""starsolve paths: the files that it reads and writes, its arithmetic and its routes."""

import math
import sys
import unittest
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tiles"))
from tiled import SHARED, TiledTest, npy  # noqa: E402

INF = math.inf
ARCS = "1 2 1500\n2 3 2.5\n1 3 2000\n1 2 1600\n"
DISTANCES = [["0", "1500", "1502.5"], ["inf", "0", "2.5"], ["inf", "inf", "0"]]
MATRIX = [[0, 1500, 2000], [INF, 0, 2.5], [INF, INF, INF]]
SAME_GRAPH = {
    "plain": ARCS,
    "sizes": "3 4\n" + ARCS,
    "commented": "# From\tTo\n% note\n\n3\n4\n" + ARCS.replace(" ", " \t ").replace("\n", " # arc\n"),
    "dimacs": "c test\np sp 3 4\nc more\n" + "".join(f"a {line}\n" for line in ARCS.splitlines()),
    "market": "%%MatrixMarket matrix coordinate real general\n% note\n3 3 4\n" + ARCS,
    "excel": '\ufeffsep=;\r\nRoads;;\r\n;;\r\n"To";"From";"km"\r\n2;1;1500\r\n3;2;2,5\r\n3;1;2.000\r\n',
    "pandas": ",source_id,target_id,name,cost,year\n0,1,2,x,1500,1999\n1,2,3,y,2.5,2001\n",
    "own header": 'a,b,c\r1,2,"1,500.0"\r2,3,2.5\r',
    "joined": "from,to,km\n1,2,1500\nfrom,to,km\n2,3,2.5\n",
    "decimal commas": "1 2 1500,0\n2 3 2,5\n",
    "npy": npy(MATRIX),
    "npy by columns": npy(MATRIX, ">f4", by_columns=True),
}
MISTAKES = {
    "": "there is no arc",
    "a,b,1\nb,c,x\n": "g:2: the weight is 'x'",
    "a,b,l2\nb,c,1\n": "g:1: the row has no weight",
    "a,b,1\nb,c\n": "g:2: the weight is missing",
    "a,b,1\nb,c,nan\n": "g:2: the weight is 'nan'",
    "a,b,1\nb,c,inf\n": "g:2: the weight is infinite",
    "from,to,km\na,b,1,5\n": "g:2: the row has 4 cells",
    'a,b,1\n"b,c,1\n': "g:2: a quotation mark",
    "a;b;1,234\n": "--decimal",
    "from,to,km,time\na,b,1,2\n": "--columns",
    "target,km\na,1\n": "two vertices",
    "3 2\n1 2\n2 3\n": "--header",
    "who,whom\n" + "".join(f"a{i},a{i + 1}\n" for i in range(9)): "--header",
    "1,2.0,5\n2,3.0,5\n": "'2' and '2.0'",
    "3 2\n1 2 5\n": "gives 2 arcs, and the file has 1",
    "3 1\n1 4 5\n": "'4' is none of them",
    "p sp 2 2\na 1 2 5\n": "gives 2 arcs, and the file has 1",
    "p sp 2 1\na 1 3 5\n": "g:2: the arc's head is '3'",
    "p sp 900000000 1\n": "needs 3.24 EB",
    "%%MatrixMarket matrix coordinate real general\n2 3 0\n": "must be square",
    b"a,b,1\nb,caf\xe9,1\n": "g:2: a name is not UTF-8",
    npy([[0, 0], [1, 0]]): "--zeros",
}


class Paths(TiledTest):
    def solve(self, content, *options):
        return self.result("paths", self.write("g", content), *options)

    def distances(self, content, *options):
        self.solve(content, "--output", "d.csv", *options)
        return [row[1:] for row in self.cells("d.csv")[1:]]

    def test_every_form_of_a_graph_gives_the_same_distances(self):
        for name, content in SAME_GRAPH.items():
            with self.subTest(name):
                self.assertEqual(self.distances(content), DISTANCES)

    def test_mistakes_and_doubts_are_named(self):
        for content, phrase in MISTAKES.items():
            with self.subTest(content):
                self.assert_refused(("paths", self.write("g", content)), phrase)
        self.write("g", ARCS)
        self.assert_refused(("paths", "g", "--from", "1", "--to", "9"), "no vertex '9'")
        self.assert_refused(("paths", "g", "--from", "1"), "both --from and --to")
        self.assert_refused(("paths", "g", "--output", "g"), "overwrite an input")

    def test_options_settle_doubts(self):
        self.assertEqual(self.solve("a;b;1,234\n", "--decimal", "comma")["distance_sum"], 1.234)
        self.assertEqual(self.solve("a;b;1,234\n", "--decimal", "point")["distance_sum"], 1234)
        self.assertEqual(self.solve("from,to,km,time\na,b,1,2\n", "--columns", "From,to,time")["distance_sum"], 2)
        self.assertEqual(self.solve("x a 7 b\n", "--columns", "4,2,3")["distance_sum"], 7)
        self.assertEqual(self.solve("4 2\n1 2\n2 3\n", "--header", "yes")["finite_pairs"], 7)
        self.assertEqual(self.solve("4 2\n1 2\n2 3\n", "--header", "no")["finite_pairs"], 9)
        self.assertEqual(self.solve(npy([[0, 0], [1, 0]], "<i2"), "--zeros", "arcs")["finite_pairs"], 4)
        self.assertEqual(self.solve(npy([[0, 0], [1, 0]], "|b1"), "--zeros", "absent")["finite_pairs"], 3)

    def test_undirected_graphs(self):
        both_ways = [["0", "5"], ["5", "0"]]
        self.assertEqual(self.distances("a b 5\n", "--undirected"), both_ways)
        self.assertEqual(self.distances("Source,Target,Type,Id,Weight\na,b,Undirected,0,5\n"), both_ways)
        self.assertEqual(self.distances("%%MatrixMarket matrix coordinate integer symmetric\n2 2 1\n2 1 5"), both_ways)
        self.assertEqual(self.distances("p edge 2 1\ne 1 2 5\n"), both_ways)

    def test_sums_are_exact_or_say_that_they_are_not(self):
        self.assertEqual(self.distances("a b 0.1\nb c 0.2\nc a -0.3\n")[0], ["0", "0.1", "0.3"])
        large = 2**53 - 1
        chain = "".join(f"{i} {i + 1} {large}\n" for i in range(30))
        result = self.solve(chain, "--from", 0, "--to", 29)
        self.assertEqual((result["route_length"], result["error_bound"]), (29 * large, 0))
        self.assertEqual(result["distance_sum"], large * sum(k * (31 - k) for k in range(31)))
        self.assert_refused(("paths", "g", "--output", "d.npy"), "write CSV instead")
        result = self.solve("a b 9007199254740993\nb c 1\n")
        self.assertEqual(result["element"], "float64")
        self.assertGreater(result["error_bound"], 2)
        self.assertGreater(self.result("paths", "g", "--find", "widest")["error_bound"], 1)
        self.assertEqual(self.solve(f"a b {1 / 3}\n", "--single")["element"], "float32")

    def test_routes_and_cycles(self):
        graph = "a b 0\nb a 0\nb c 0\nc b 0\nc d 4\na d 5\ne a 1\n"
        result = self.solve(graph, "--from", "a", "--to", "d")
        self.assertEqual((result["route"], result["route_length"]), (list("abcd"), 4))
        self.assertIsNone(self.solve(graph, "--from", "d", "--to", "a")["route"])
        result = self.solve(graph, "--from", "e", "--to", "d", "--find", "widest")
        self.assertEqual((result["route"], result["route_length"]), (list("ead"), 1))
        self.assertIsNone(self.solve(graph, "--from", "e", "--to", "e", "--find", "widest")["route_length"])
        result = self.solve(graph + "d b -4.5\n", "--output", "d.csv")
        self.assertEqual((result["status"], result["cycle"]), ("negative-cycle", list("bcdb")))
        self.assertEqual((result["cycle_length"], result["distance_sum"]), (-0.5, None))
        self.assertFalse((self.folder / "d.csv").exists())
        self.assertIn("b -> c -> d -> b", self.command("paths", "g")[0])

    def test_written_matrices_keep_names_as_text(self):
        graph = 'from,to\n=1+1,"Zürich, ""HB"""\n#tag,007\n'
        self.solve(graph, "--output", "d.csv", "--names", "n.csv")
        names = ["'=1+1", 'Zürich, "HB"', "#tag", "007"]
        self.assertEqual(self.cells("d.csv")[0][1:], names)
        self.assertEqual(self.cells("n.csv"), [[name] for name in names])
        self.solve("30000000000 9\n4000000000 10\n", "--names", "n.csv")
        self.assertEqual(self.cells("n.csv"), [["9"], ["10"], ["4000000000"], ["30000000000"]])
        self.solve(ARCS, "--output", "d.npy")
        self.assertEqual(self.array("d.npy"), [list(map(float, row)) for row in DISTANCES])
        self.solve(ARCS, "--output", "d.npy", "--find", "reachable")
        self.assertEqual(self.array("d.npy"), [[cell != "inf" for cell in row] for row in DISTANCES])
        self.assertEqual(self.command("paths", "-", "--output", "-", stdin="7 7\n")[0], 'from,"7"\n"7",0\n')

    @unittest.skipUnless((SHARED / "graphs").is_dir(), "the public files are absent")
    def test_public_graphs(self):
        for name, expected in {
            "rome99.gr": (3353, 11242609, 160839610183),
            "openflights_km.csv": (3257, 10307519, 102194336741),
            "negative_128.txt": (128, 5295, -867619),
            "negative_cycle_128.txt": (128, None, None),
            "karate.mtx": (34, 34 * 34, 2702),
        }.items():
            result = self.result("paths", SHARED / "graphs" / name)
            self.assertEqual((result["vertices"], result["finite_pairs"], result["distance_sum"]), expected)


if __name__ == "__main__":
    unittest.main()
