"""Published optima, equal trees under every scheduler, and honest stops."""

import os
import signal
import unittest

from solver import PLAIN, ROOT, TAILLARD, SearchTest, finish, read_table, start

POLICIES = ("tree", "lws", "ws", "eager", "prio", "random", "dm", "dmda", "dmdar", "dmdas", "dmdap", "dmdasd")
DATA = ROOT.parent / "shared/data/flowshop"


class Optima(SearchTest):
    def test_from_scratch(self):
        names = [f"ta{number:03}" for number in (*range(1, 21), 30, *range(31, 42), 61, 71, 91)]
        for result in self.solve_all(*names):
            optimum = TAILLARD[result["instance"]]
            self.assertEqual(
                (result["status"], result["makespan"], result["lower_bound"]), ("optimal", optimum, optimum)
            )

    def test_from_several_limits(self):
        for name in ("ta004", "ta011", "ta020", "ta041"):
            optimum = TAILLARD[name]
            for below in (0, optimum - 30, optimum, optimum + 1, optimum + 10, *([10**9] if name < "ta030" else [])):
                result = self.solve(name, "--below", below)
                expected = ("optimal", optimum, optimum) if below > optimum else ("none-below", None, below)
                self.assertEqual((result["status"], result["makespan"], result["lower_bound"]), expected)

    def test_a_start_is_the_first_incumbent(self):
        best = self.solve("ta011")
        order = ",".join(map(str, best["order"]))
        result = self.solve("ta011", "--start", order, "--below", 2000, *PLAIN)
        self.assertEqual((result["status"], result["order"]), ("optimal", best["order"]))
        self.assertEqual(result["nodes"], self.solve("ta011", "--below", best["makespan"], *PLAIN)["nodes"])

    def test_identical_jobs_multiply_the_count(self):
        path = self.folder / "same.txt"
        path.write_text("25 2\n" + "3 " * 25 + "\n" + "4 " * 25 + "\n")
        self.assertEqual(self.solve(path, "--all")["solutions"], 15511210043330985984000000)

    @unittest.skipUnless(DATA.is_dir(), "the public instances are absent")
    def test_public_tables(self):
        rows = [row for row in read_table(DATA / "vrf.tsv") if int(row["jobs"]) * int(row["machines"]) <= 300]
        paths = {DATA / f"vrf/{row['name']}_Gap.txt": row for row in rows}
        paths = {path: row for path, row in paths.items() if path.exists()}
        for result, row in zip(self.solve_all(*paths), paths.values(), strict=True):
            self.assertEqual((result["status"], result["makespan"]), ("optimal", int(row["upper_bound"])), row)


class Trees(SearchTest):
    def test_every_policy_and_worker_count(self):
        proof = ("ta030", "--below", 2170, *PLAIN)
        expected = self.solve(*proof, STARPU_NCPU=1)["nodes"]
        for index, policy in enumerate(POLICIES):
            with self.subTest(policy):
                result = self.solve(*proof, STARPU_SCHED=policy, STARPU_NCPU=2 + index % 3)
                self.assertEqual((result["scheduler"], result["nodes"]), (policy, expected))
                self.assertEqual(sum(worker["nodes"] for worker in result["workers"]) + 1, expected)
                self.assertEqual(self.solve("ta020", STARPU_SCHED=policy)["makespan"], TAILLARD["ta020"])

    def test_tuned_weights_are_the_same_for_every_kernel(self):
        long_proof = ("ta056", "--below", 3679, "--time-limit", 0)
        machines = ({}, {"STARSOLVE_ISA": "portable"}, {"STARSOLVE_LANE_BITS": 32})
        (method,) = {self.solve(*long_proof, **machine)["method"] for machine in machines}
        self.assertIn("weights", method)

    def test_work_is_shared(self):
        result = self.solve("ta029", "--below", 2237, *PLAIN)
        self.assertTrue(all(worker["nodes"] for worker in result["workers"]))

    @unittest.skipIf("ASAN_OPTIONS" in os.environ, "the sanitizer keeps freed memory")
    def test_memory_is_flat_under_a_loose_limit(self):
        large = self.generate("800x60")
        for instance, policy, megabytes in (("ta056", "eager", 64), ("ta056", "dmda", 64), (large, "tree", 512)):
            with start(instance, "--below", 10**6, "--time-limit", 0.7, "--quiet", STARPU_SCHED=policy) as process:
                _, status, usage = os.wait4(process.pid, 0)
            self.assertEqual(status, 0)
            self.assertLess(usage.ru_maxrss / 1024, 2 * megabytes)


class Stops(SearchTest):
    def test_bounds_hold_at_any_stop(self):
        for seconds in (0, 0.02, 0.1):
            for result in self.solve_all("ta023", "ta050", "ta056", "ta082", "ta111", "--time-limit", seconds):
                self.assertLessEqual(result["lower_bound"], TAILLARD[result["instance"]])
                self.assertGreaterEqual(result["makespan"], TAILLARD[result["instance"]])
                self.assertEqual(sorted(result["order"]), list(range(1, result["jobs"] + 1)))

    def test_gap(self):
        result = self.solve("ta056", "--gap", 0.03)
        self.assertEqual(result["status"], "stopped")
        self.assertLessEqual(result["makespan"] - result["lower_bound"], 0.03 * result["makespan"])

    def test_an_unfinished_count_is_not_given(self):
        result = self.solve("ta031", "--all", "--time-limit", 0.3)
        self.assertEqual((result["status"], result["solutions"]), ("stopped", None))

    def test_signals(self):
        for number in (signal.SIGINT, signal.SIGTERM):
            process = start("ta056", "--checkpoint", self.save)
            next(line for line in process.stderr if line.startswith("*"))
            process.send_signal(number)
            status, (result,), _ = finish(process)
            self.assertEqual((status, result["status"]), (128 + number, "stopped"))
            resumed = self.solve("ta056", "--checkpoint", self.save, "--time-limit", 0)
            self.assertLessEqual(resumed["makespan"], result["makespan"])
            self.assertGreaterEqual(resumed["nodes"], result["nodes"])


if __name__ == "__main__":
    unittest.main()
