"""What the tests of pack, mpc and svm share."""

import json
import sys
import unittest
from pathlib import Path

sys.dont_write_bytecode = True
HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "cli"))
from harness import ENVIRONMENT, CommandTest  # noqa: E402

CART = HERE.parents[1] / "examples/cart.json"
DATA = HERE.parents[2] / "shared/data/admm"
needs_data = unittest.skipUnless(DATA.exists(), "the public data is absent")


class AdmmTest(CommandTest):
    def result_with(self, variables, *arguments):
        with self.start(*arguments, "--json", env=ENVIRONMENT | variables) as process:
            output, messages = process.communicate()
        self.assertEqual(process.returncode, 0, messages)
        return json.loads(output)

    def assert_close(self, value, expected, relative):
        self.assertLessEqual(abs(value - expected), relative * abs(expected), (value, expected))


def random_samples(draw, count, features):
    """Noisy labels of -1 and 1, each with its features."""
    rows = [[round(draw.gauss(0, 1), 3) * (draw.random() < 0.8) for _ in range(features)] for _ in range(count)]
    return [(1 if sum(row[:2]) + draw.gauss(0.3, 1) > 0 else -1, row) for row in rows]


def libsvm(samples):
    return "".join(f"{y} " + " ".join(f"{j}:{v!r}" for j, v in enumerate(x, 1) if v) + "\n" for y, x in samples)
