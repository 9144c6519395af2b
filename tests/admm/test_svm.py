"""starsolve svm"""

import itertools
import json
import random
import unittest

from commands import DATA, HERE, AdmmTest, libsvm, needs_data, random_samples

SAMPLES = random_samples(random.Random(1), 60, 4)
FORMAT_1 = HERE / "svm-format1.json"


def dot(a, b):
    return sum(x * y for x, y in zip(a, b, strict=True))


def dual_optimum(samples, cost):
    """Moves the multipliers pair by pair, which keeps the classes in balance."""
    a, w = [0.0] * len(samples), [0.0] * len(samples[0][1])
    for _, (i, j) in itertools.product(range(150), itertools.combinations(range(len(samples)), 2)):
        (y, x), (z, v) = samples[i], samples[j]
        d = [p - q for p, q in zip(x, v, strict=True)]
        ranges = sorted((-y * a[i], y * (cost - a[i]))), sorted((z * a[j], z * (a[j] - cost)))
        step = min(
            max((y - z - dot(w, d)) / (dot(d, d) + 1e-30), ranges[0][0], ranges[1][0]), ranges[0][1], ranges[1][1]
        )
        a[i], a[j], w = a[i] + y * step, a[j] - z * step, [p + step * q for p, q in zip(w, d, strict=True)]
    return sum(a) - dot(w, w) / 2


class Svm(AdmmTest):
    def train(self, text, *options):
        return self.result("svm", self.write("samples", text), *options)

    def test_the_bounds_hold_the_optimum(self):
        draw = random.Random(2)
        for cost in 0.01, 1, 1, 10:
            samples = random_samples(draw, 12, 3)
            best, result = dual_optimum(samples, cost), self.train(libsvm(samples), "--cost", cost)
            self.assertEqual(result["status"], "solved")
            self.assertLessEqual(result["lower_bound"], best * (1 + 1e-7))
            self.assertTrue(best * (1 - 1e-12) <= result["objective"] <= best * (1 + 1e-4))

    def test_bad_scales_and_the_saved_model(self):
        samples = [(y, [1e6 + 1e3 * a, 1e-4 * b, 1e3 * a + c, d * 1e4 * (d > 0.5), 5]) for y, (a, b, c, d) in SAMPLES]
        result = self.train(libsvm(samples), "--save", "model.json", "--test", "samples")
        model = json.loads(self.text("model.json"))
        weights = [weight for _, weight in model["weights"]]
        margins = [y * (dot(weights, x) + model["bias"]) for y, x in samples]
        self.assertEqual(result["status"], "solved")
        self.assert_close(result["objective"], dot(weights, weights) / 2 + sum(max(0, 1 - m) for m in margins), 1e-9)
        self.assert_close(result["objective"], result["lower_bound"], 1e-4)
        loaded = self.result("svm", "samples", "--load", "model.json")
        self.assertEqual(
            {loaded["correct"], result["correct"], result["test"]["correct"]}, {sum(m > 0 for m in margins)}
        )

    @needs_data
    def test_heart_scale(self):
        result = self.result("svm", DATA / "heart_scale")
        self.assertEqual((result["status"], result["correct"]), ("solved", 229))
        self.assert_close(result["objective"], 92.473375, 1e-4)

    def test_unfinished_runs_are_not_solved(self):
        for options, status in (("--max-iterations", 30), "not-converged"), (("--time-limit", 0), "stopped"):
            result = self.train(libsvm(SAMPLES), *options)
            self.assertEqual(result["status"], status)
            self.assertGreater(result["objective"], result["lower_bound"] * (1 + 1e-4))

    def test_the_first_format_opens(self):
        self.write("new", "7 1:1 5:100\n7 1:1 1000000:1\n3\n")
        result = self.result("svm", "new", "--load", FORMAT_1, "--predictions", "out.csv")
        self.assertEqual((result["correct"], result["objective"]), (2, 2.125 + 2 * (0.75 + 2.75 + 0.75)))
        self.assertEqual(self.text("out.csv"), "label,decision\n7,0.25\n3,-1.75\n3,-0.25\n")
        output, messages = self.command("svm", self.write("new", "3 1:1\n0 1:1\n"), "--load", FORMAT_1, "--json")
        self.assertIsNone(json.loads(output)["accuracy"])
        self.assertIn("new:2: the label 0", messages)

    def test_files_as_people_save_them(self):
        clean = libsvm(SAMPLES)
        lines = [line.split() for line in clean.splitlines()]
        forms = (
            "\ufeff# by hand\r\n\r\n" + clean.replace("\n", " # note\r\n").replace(" ", " \t"),
            libsvm(((y + 1) // 2, x) for y, x in SAMPLES),
            libsvm((y / 2 + 1.5, x) for y, x in SAMPLES).strip(),
            "".join(" ".join([words[0], "qid:1", "9:0", *words[:0:-1]]) + "\n" for words in lines),
            clean.replace(" 1:", " 0:").replace(" 4:", " 2000000000:"),
        )
        objective = self.train(clean)["objective"]
        for form in forms:
            self.assertEqual(self.train(form)["objective"], objective)
        self.assert_close(self.train("1\n1\n-1\n")["objective"], 2, 1e-4)

    def test_refusals(self):
        mistakes = {
            "1 1:1\n-1 1\n": "bad:2: expected INDEX:VALUE",
            "1 1:0,5\n": "bad:1: feature 1 is '0,5'",
            "1 1:nan\n": "bad:1: feature 1 is 'nan'",
            "1 -3:1\n": "bad:1: the index '-3'",
            "1 2:1 1:1 2:3\n": "bad:1: feature 2 is given twice",
            "age,weight\n": "bad:1: 'age,weight' is not a numeric label",
            "1 1:1\n2 1:2\n\n3 1:3\n": "bad:4: 3 is a third label",
            "1 1:1\n1 1:2\n": "two classes",
            "# nothing\n": "no sample",
        }
        for text, phrase in mistakes.items():
            self.assert_refused(("svm", self.write("bad", text)), phrase)
        good, model = self.write("good", libsvm(SAMPLES)), json.loads(FORMAT_1.read_text())
        changes = {
            "version 2": {"version": 2},
            "not a model": {"format": "x"},
            "entry 2": {"weights": [[2, 1], [1, 1]]},
        }
        for phrase, change in changes.items():
            self.assert_refused(
                ("svm", good, "--load", self.write("m.json", json.dumps(model | change))), "m.json", phrase
            )
        self.assert_refused(("svm", good, "--cost", 0), "--cost")
        self.assert_refused(("svm", good, "--save", good), "overwrite an input")


if __name__ == "__main__":
    unittest.main()
