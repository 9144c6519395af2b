"""Splitting a checkpoint, running its parts, and merging them. Needs no MPI."""

import shutil
import struct
import unittest
import zlib

from ranks import PLAIN, SHORT, TAILLARD, SearchTest, correlated_proof


class Parts(SearchTest):
    proof = SHORT

    def part(self, suffix):
        return self.folder / f"save.{suffix}"

    def split(self, count, path=None):
        result = self.solve(*self.proof, "--checkpoint", path or self.save, "--split", count)
        self.assertEqual(result["stopped_by"], "split")
        return result

    def run_parts(self, *suffixes):
        results = [self.solve(*self.proof, "--checkpoint", self.part(suffix)) for suffix in suffixes]
        for result in results:
            self.assertEqual(
                (result["status"], result["stopped_by"], result["solutions"]), ("stopped", "part-done", None)
            )
        return results

    def merging(self, suffixes="*", path=None):
        return (*self.proof, "--checkpoint", path or self.save, "--merge", self.part(suffixes))

    def test_only_the_merge_proves(self):
        expected = self.solve(*SHORT)["nodes"]
        bound = self.split(5)["lower_bound"]
        results = self.run_parts(1, 2, 3, 4, 5)
        self.assertEqual([(r["lower_bound"], r["part"]) for r in results], [(bound, f"{k} of 5") for k in range(1, 6)])
        self.assertLess(max(result["nodes"] for result in results), 2 * expected / 5)
        for result in (self.solve(*self.merging()), self.solve(*SHORT, "--checkpoint", self.save)):
            self.assertEqual((result["status"], result["lower_bound"], result["nodes"]), ("none-below", 2237, expected))

    def test_unfinished_parts_merge_into_a_checkpoint(self):
        expected = self.solve(*SHORT)["nodes"]
        self.solve(*SHORT, "--checkpoint", self.save, "--time-limit", 0.03)
        bound = self.split(3)["lower_bound"]
        self.run_parts(1, 3)
        result = self.solve(*self.merging())
        self.assertEqual((result["status"], result["stopped_by"], result["lower_bound"]), ("stopped", "merge", bound))
        self.assertEqual(self.solve(*SHORT, "--checkpoint", self.save)["nodes"], expected)

    def test_a_part_splits_again(self):
        expected = self.solve(*SHORT)["nodes"]
        self.split(2)
        self.split(3, self.part(2))
        self.split(2, self.part("2.1"))
        self.assertEqual(self.run_parts("2.1.2", 1, "2.1.1", "2.2", "2.3")[0]["part"], "2 of 2 of 1 of 3 of 2 of 2")
        self.refused("was split again", *self.merging())
        self.refused("part 3 of 3 of 2 of 2 is missing", *self.merging("{1,2.1.?,2.2}"))
        self.refused("is not what these parts were split from", *self.merging("2.1.?"))
        inner = self.solve(*self.merging("2.1.?", self.part("2.1")))
        self.assertEqual(
            (inner["status"], inner["stopped_by"], inner["part"]), ("stopped", "part-done", "1 of 3 of 2 of 2")
        )
        for suffixes in ("{1,2.?}", "{2.3,2.1.?,1,2.2}"):
            result = self.solve(*self.merging(suffixes))
            self.assertEqual((result["status"], result["nodes"]), ("none-below", expected))

    def test_a_tree_that_a_sample_chose(self):
        self.proof = correlated_proof(self.folder)
        expected = self.solve(*self.proof)["nodes"]
        self.split(3)
        self.run_parts(1, 2)
        self.solve(*self.merging())
        result = self.solve(*self.proof, "--checkpoint", self.save)
        self.assertEqual((result["status"], result["nodes"]), ("none-below", expected))

    def test_missing_repeated_and_foreign_parts(self):
        self.split(3)
        self.run_parts(1, 2, 3)
        before = self.save.read_bytes()
        self.split(3, self.folder / "other")
        self.solve("ta030", "--below", 2237, *PLAIN, "--checkpoint", self.folder / "alien", "--split", 3)
        for name in ("other.2", "alien.2", "save.2", "save"):
            shutil.copy(self.folder / name, self.part(f"copy-of-{name}"))
        body = self.part(2).read_bytes()[:-4]
        body = body[:288] + struct.pack("<I", 4) + body[292:]
        self.part("fourth").write_bytes(body + struct.pack("<I", zlib.crc32(body)))
        self.part("cut").write_bytes(body)
        self.part("empty").touch()
        for suffixes, message in (
            ("[23]", "part 1 of 3 is missing"),
            ("[13]", "part 2 of 3 is missing"),
            ("1", "part 2 of 3 is missing"),
            ("[12]", "part 3 of 3 is missing"),
            ("{1,2,2}", "are both part 2 of 3"),
            ("{?,copy-of-save.2}", "are both part 2 of 3"),
            ("{1,3,copy-of-other.2}", "different splits"),
            ("{1,3,copy-of-alien.2}", "another instance"),
            ("{?,copy-of-save}", "not a part"),
            ("{?,fourth}", "impossible part"),
            ("{1,3,cut}", "damaged"),
            ("{1,3,empty}", "missing or empty"),
            ("nothing", "matches no file"),
        ):
            self.refused(message, *self.merging(suffixes))
        self.assertEqual(self.save.read_bytes(), before)

    def test_rounds_and_counts_by_parts(self):
        """From scratch to the count of optima, with every round split, and more parts than early rounds can fill."""
        self.proof = (self.generate("11x8", "--max-time", 9), "--all")
        expected = self.solve(*self.proof)
        for _ in range(20):
            self.split(4)
            self.run_parts(1, 2, 3, 4)
            result = self.solve(*self.merging())
            self.assertLessEqual(result["lower_bound"], expected["makespan"])
            for number in range(1, 5):
                self.part(number).unlink()
            if result["status"] != "stopped":
                break
        fields = ("status", "makespan", "solutions")
        self.assertEqual([result[field] for field in fields], [expected[field] for field in fields])

    def test_the_best_of_any_part_wins(self):
        self.proof = ("ta020", "--below", 1650, *PLAIN)
        self.split(4)
        self.assertGreater(len({result["makespan"] for result in self.run_parts(1, 2, 3, 4)}), 1)
        result = self.solve(*self.merging())
        self.assertEqual((result["status"], result["makespan"]), ("optimal", TAILLARD["ta020"]))

    def test_mistakes(self):
        self.refused("need --checkpoint", *SHORT, "--split", 2)
        self.refused("2 to", *SHORT, "--checkpoint", self.save, "--split", 1)
        self.split(2)
        self.refused("may hold work", *SHORT, "--checkpoint", self.save, "--split", 2)
        self.refused("not both", *self.merging(), "--split", 2)
        self.solve(*SHORT, "--checkpoint", self.save)
        self.refused("has got further", *self.merging())
        self.refused("nothing to split", *SHORT, "--checkpoint", self.save, "--split", 3)
        self.solve("ta020", "--all", "--checkpoint", self.folder / "all", "--split", 2)
        self.refused("cannot list", "ta020", "--list", self.folder / "list", "--checkpoint", self.folder / "all.1")


if __name__ == "__main__":
    unittest.main()
