"""A run that is stopped or killed loses and repeats nothing, and a bad file is refused untouched."""

import random
import resource
import signal
import struct
import time
import unittest
import zlib
from pathlib import Path

from solver import PLAIN, SearchTest, finish, start

PROOF = ("ta029", "--below", 2237, *PLAIN)
MACHINES = (
    {"STARPU_NCPU": 3},
    {"STARPU_NCPU": 2, "STARSOLVE_ISA": "portable", "STARSOLVE_LANE_BITS": 32},
    {"STARPU_NCPU": 1, "STARPU_SCHED": "eager"},
)


class Resumes(SearchTest):
    def test_on_other_machines(self):
        result, runs = self.resume_to_the_end(PROOF, MACHINES, 0.01)
        self.assertGreater(runs, 2)
        self.assertEqual((result["status"], result["nodes"]), ("none-below", self.solve(*PROOF)["nodes"]))
        self.assertEqual(self.solve(*PROOF, "--checkpoint", self.save)["nodes"], result["nodes"])

    def kill_until_done(self, arguments):
        chance = random.Random(1)
        for kills in range(1, 500):
            process = start(*arguments, "--checkpoint", self.save, "--checkpoint-interval", 0.001, "--quiet")
            time.sleep(chance.uniform(0.01, 0.03 + 0.005 * kills))
            process.kill()
            status, results, errors = finish(process)
            self.assertIn(status, (0, -signal.SIGKILL), errors)
            if results:
                self.assertGreater(kills, 1)
                return results[0]
        raise AssertionError("the runs make no progress")

    def test_after_kills(self):
        self.assertEqual(self.kill_until_done(PROOF)["nodes"], self.solve(*PROOF)["nodes"])

    def test_after_kills_from_scratch(self):
        result = self.kill_until_done(["ta029", "--all"])
        whole = self.solve("ta029", "--all")
        self.assertEqual((result["status"], result["makespan"]), ("optimal", 2237))
        self.assertEqual(result["solutions"], whole["solutions"])

    def test_a_list_is_whole_after_a_count(self):
        count = self.solve("ta020", "--all", "--checkpoint", self.save)["solutions"]
        self.solve("ta020", "--list", self.folder / "list", "--checkpoint", self.save)
        self.assertEqual(len(set((self.folder / "list").read_text().splitlines())), count)

    def test_the_first_format_opens(self):
        self.save.write_bytes((Path(__file__).parent / "ta030-format1.save").read_bytes())
        result = self.solve("ta030", "--below", 2179, *PLAIN, "--checkpoint", self.save)
        self.assertEqual((result["status"], result["makespan"]), ("optimal", 2178))


class Refusals(SearchTest):
    def setUp(self):
        super().setUp()
        self.proof = ("ta056", "--below", 3679, *PLAIN, "--checkpoint", self.save)
        self.solve(*self.proof, "--time-limit", 0.05)
        self.good = self.save.read_bytes()

    def refused_untouched(self, content, message, *arguments):
        self.save.write_bytes(content)
        self.refused(message, *(arguments or self.proof))
        self.assertEqual(self.save.read_bytes(), content)

    def test_other_settings(self):
        for options in (("--below", 3680), ("--all",), ("--bound", "two-machine"), ("--branch", "forward")):
            self.refused_untouched(self.good, "--below 3679", *self.proof, *options)
        self.refused_untouched(self.good, "settings that made it", "ta056", *PLAIN, "--checkpoint", self.save)
        self.refused_untouched(self.good, "another instance", "ta057", *self.proof[1:])

    def test_damage(self):
        self.refused_untouched(b"my notes\n", "not a starsolve checkpoint")
        for size in (20, 300, len(self.good) - 1):
            self.refused_untouched(self.good[:size], "damaged")
        for at in random.Random(2).sample(range(16, len(self.good)), 8):
            self.refused_untouched(self.good[:at] + bytes([self.good[at] ^ 4]) + self.good[at + 1 :], "damaged")

    def test_nonsense_under_a_right_checksum(self):
        def signed(body):
            return body + struct.pack("<I", zlib.crc32(body))

        body = self.good[:-4]
        self.refused_untouched(signed(body[:16] + struct.pack("<I", 99) + body[20:]), "format 99")
        self.refused_untouched(signed(body[:-2] + struct.pack("<H", 100)), "impossible")
        self.refused_untouched(signed(body[:-2]), "malformed")
        self.refused_untouched(signed(body + b"xx"), "runs on")

    def test_a_full_disk_keeps_the_last_good_file(self):
        def limit_files():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (400, 400))

        _, (result,), errors = finish(start(*self.proof, "--time-limit", 0.05, "--quiet", preexec_fn=limit_files))
        self.assertEqual(result["status"], "stopped")
        self.assertIn("the last good one is kept", errors)
        self.assertEqual(self.save.read_bytes(), self.good)
        self.assertEqual(list(self.folder.iterdir()), [self.save])


if __name__ == "__main__":
    unittest.main()
