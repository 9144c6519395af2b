"""What the tests of the tiled solvers' commands share."""

import ast
import csv
import struct
import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
from harness import DATA, ENVIRONMENT, STARSOLVE, CommandTest  # noqa: E402

__all__ = ["ENVIRONMENT", "SHARED", "STARSOLVE", "TiledTest", "npy"]

SHARED = DATA.parent
CODES = {"f8": "d", "f4": "f", "i8": "q", "i2": "h", "u1": "B", "b1": "?"}


def npy(rows, kind="<f8", by_columns=False):
    lines = zip(*rows, strict=True) if by_columns else rows
    values = [value for line in lines for value in line]
    header = repr({"descr": kind, "fortran_order": by_columns, "shape": (len(rows), len(rows[0]))}).encode() + b"\n"
    body = struct.pack(f"{kind[0].replace('|', '<')}{len(values)}{CODES[kind[1:]]}", *values)
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + body


class TiledTest(CommandTest):
    def array(self, name):
        content = (self.folder / name).read_bytes()
        start = 10 + struct.unpack("<H", content[8:10])[0]
        self.assertEqual((content[:8], start % 64), (b"\x93NUMPY\1\0", 0))
        header = ast.literal_eval(content[10:start].decode())
        rows, columns = header["shape"]
        values = struct.unpack(f"={rows * columns}{CODES[header['descr'][1:]]}", content[start:])
        if header["fortran_order"]:
            return [list(values[i::rows]) for i in range(rows)]
        return [list(values[i * columns : (i + 1) * columns]) for i in range(rows)]

    def cells(self, name):
        return list(csv.reader(self.text(name).splitlines()))
