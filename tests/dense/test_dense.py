"""starsolve cholesky, lu and multiply: the files that they read and write, and their refusals."""

import math
import sys
import unittest
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tiles"))
from tiled import SHARED, TiledTest, npy  # noqa: E402

BANNER = "%%MatrixMarket matrix "
WIDE = [[1, -2, 3], [0, 5, 6]]
SAME_MATRIX = {
    "blanks": "# note\n 1  -2\t3\n\n0 5 6e0",
    "csv": "\ufeffTitle\r\nx,y,z\r\n1,-2,3\r\n0,5,6\r\n",
    "semicolons": ";;;\n;1,0;\u22122;3\n;0;5;6\n",
    "pandas": ",0,1,2\n0,1,-2,3\n1,0,5,6\n",
    "labels": "name,x,y,z\na,1,-2,3\nb,0,5,6\n",
    "array": BANNER + "array real general\n2 3\n1\n0\n-2\n5\n3\n6\n",
    "coordinate": BANNER + "coordinate integer general\n2 3 6\n1 1 1\n1 2 -2\n1 3 3\n2 2 5\n2 3 2\n2 3 4\n",
    "npy": npy(WIDE),
    "npy by columns": npy(WIDE, ">i8", by_columns=True),
}
MISTAKES = {
    "1 2\n3 4\n": "not symmetric: entry (2, 1) is 3 and entry (1, 2) is 2",
    "1 2\n2 1\n": "minor of order 2",
    "1 2 3\n2 1 3\n": "must be square",
    "1 2\n2\n": "a:2: the row ends in column 1",
    "1 2\n2 x\n": "a:2: an entry is 'x'",
    ",5,7\n1,2,3\n4,5,6\n": "a:2: column 1 holds a number",
    "1 0\n0 inf\n": "entry (2, 2) of the matrix is inf",
    BANNER + "coordinate complex general\n1 1 1\n1 1 1 0\n": "'complex'",
    BANNER + "coordinate real general\n2 2 2\n1 1 1\n": "ends after 1 of its 2",
    BANNER + "coordinate real general\n1 1 1\n1 1 1\n1 1 1\n": "more entries",
    BANNER + "coordinate real symmetric\n2 2 2\n2 1 1\n1 2 1\n": "comes twice",
    BANNER + "coordinate real symmetric\n9000000 9000000 1\n": "needs 1.3 PB",
    npy([[1, 0], [0, 1]])[:-1]: "ends before",
    npy([[1]]).replace(b"f8", b"c8"): "'<c8'",
    npy([[1]]).replace(b"(1, 1)", b"(0, 1)"): "shape is (0, 1)",
}


class Dense(TiledTest):
    def test_every_form_of_a_matrix_reads_the_same(self):
        self.write("i", "1 0\n0 1\n")
        for name, content in SAME_MATRIX.items():
            with self.subTest(name):
                output, _ = self.command("multiply", "i", self.write("b", content), "--output", "-")
                self.assertEqual(output, "1,-2,3\n0,5,6\n")
        self.write("b", BANNER + "array real skew-symmetric\n2 2\n7\n")
        self.assertEqual(self.command("multiply", "i", "b", "--output", "-")[0], "0,-7\n7,0\n")

    def test_mistakes_are_named(self):
        for content, phrase in MISTAKES.items():
            with self.subTest(content):
                self.assert_refused(("cholesky", self.write("a", content)), phrase)
        self.assert_refused(("lu", self.write("a", "1 2 3\n4 5 6\n7 8 9\n")), "singular")
        self.assert_refused(("lu", "a", "--rhs", self.write("b", "1\n2\n")), "must have 3 rows")
        self.assert_refused(("multiply", "a", "b"), "3 by 3 and 2 by 1")
        self.assert_refused(("multiply", self.write("a", "1e200"), "a"), "the product is inf")
        self.assert_refused(("lu", self.write("a", "1e-200"), "--rhs", self.write("b", "1e200")), "too large")

    def test_cholesky_solves_and_writes_its_factor(self):
        self.write("a", BANNER + "array real symmetric\n3 3\n4\n2\n0\n5\n2\n5\n")
        result = self.result("cholesky", "a", "--rhs", self.write("b", "8,18,19"), "--factor", "l.npy")
        self.assertAlmostEqual(result["log_determinant"], math.log(64), places=13)
        self.assertLess(result["residual"], 1e-15)
        self.assertEqual(result["solution"], [[1], [2], [3]])
        self.assertEqual(self.array("l.npy"), [[2, 0, 0], [1, 2, 0], [0, 1, 2]])

    def test_lu_pivots(self):
        self.write("a", "1e-20 1\n2 1\n")
        files = ("--solution", "x.csv", "--factor", "lu.csv", "--order", "o.csv")
        result = self.result("lu", "a", "--rhs", self.write("b", "1 0\n3 0\n"), *files)
        self.assertAlmostEqual(result["log_determinant"], math.log(2), places=13)
        self.assertEqual(result["determinant_sign"], -1)
        self.assertEqual(self.cells("x.csv"), [["1", "0"], ["1", "0"]])
        self.assertEqual(self.cells("lu.csv"), [["2", "1"], ["5e-21", "1"]])
        self.assertEqual(self.cells("o.csv"), [["row", "column"], ["2", "1"], ["1", "2"]])

    def test_written_matrices_read_back_to_the_same_bits(self):
        rows = [[0.1, -1 / 3, 5e-324], [1e300, 2**53 + 2.0, 1.234]]
        self.write("i", "1 0\n0 1\n")
        self.write("m0.npy", npy(rows))
        for source, target in (("m0.npy", "m.mtx"), ("m.mtx", "m.csv"), ("m.csv", "m.npy")):
            self.assertEqual(self.result("multiply", "i", source, "--output", target)["columns"], 3)
        self.assertEqual(self.array("m.npy"), rows)

    @unittest.skipUnless((SHARED / "matrices").is_dir(), "the public files are absent")
    def test_public_matrices(self):
        for name, expected in {"LFAT5.mtx": 73.53277614, "1138_bus.mtx": 4240.82118450}.items():
            for command in ("cholesky", "lu"):
                result = self.result(command, SHARED / "matrices" / name)
                self.assertAlmostEqual(result["log_determinant"], expected, delta=1e-8)
                self.assertLess(result["residual"], 1e-14)


if __name__ == "__main__":
    unittest.main()
