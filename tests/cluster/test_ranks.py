"""Any number of ranks gives one machine's trees and answers."""

import os
import re
import subprocess
from pathlib import Path

from ranks import (
    ENDLESS,
    MPI_VARIABLES,
    PLAIN,
    SHORT,
    STARSOLVE,
    TAILLARD,
    SearchTest,
    correlated_proof,
    finish,
    main,
    on_rank,
    ranks,
    start,
)

PROGRAMS = Path(STARSOLVE).parent / "tests/cluster"


def searching_ranks(result):
    return {worker["rank"] for worker in result["workers"] if worker["nodes"]}


class Ranks(SearchTest):
    def test_equal_node_counts(self):
        expected = self.solve(*SHORT)["nodes"]
        for count, variables in ((1, {}), (2, {"STARPU_NCPU": 2}), (3, {"OMPI_MCA_btl": "tcp,self"}), (5, {})):
            result = self.solve(*SHORT, **ranks(count, **variables))
            self.assertEqual((result["status"], result["nodes"], result["ranks"]), ("none-below", expected, count))
            self.assertEqual(sum(worker["nodes"] for worker in result["workers"]), expected - 1)
            self.assertEqual({worker["rank"] for worker in result["workers"]}, set(range(count)))
            if count > 1:
                self.assertGreater(len(searching_ranks(result)), 1)
                self.assertGreater(result["traffic"][0]["parcels"], 0)

    def test_other_trees_and_policies(self):
        for arguments, policy in (
            (("ta011", "--below", TAILLARD["ta011"], "--branch", "forward", "--bound", "two-machine"), "lws"),
            (("ta020", "--below", TAILLARD["ta020"], "--pipeline", "staged"), "tree"),
            (correlated_proof(self.folder), "eager"),
        ):
            alone, together = self.solve(*arguments), self.solve(*arguments, **ranks(2, STARPU_SCHED=policy))
            same = ("status", "nodes", "method")
            self.assertEqual([together[field] for field in same], [alone[field] for field in same])

    def test_more_ranks_than_work(self):
        shops = [self.generate(shape) for shape in ("1x1", "2x3", "4x4")]
        expected = [(result["makespan"], result["solutions"]) for result in self.solve_all(*shops, "--all")]
        results = self.solve_all(*shops, "--all", **ranks(7))
        self.assertEqual([(result["makespan"], result["solutions"]) for result in results], expected)

    def test_hundreds_of_short_solves_end(self):
        """Each is a whole cluster search, about as long as it takes to share work, so that ends race with steals."""
        shops = [self.generate(f"{12 + seed % 3}x{10 + seed % 7}", "--seed", seed) for seed in range(1, 101)]
        expected = [(result["makespan"], result["solutions"]) for result in self.solve_all(*shops, "--all")]
        for count in (2, 3, 4):
            results = self.solve_all(*shops, "--all", **ranks(count))
            self.assertEqual([(result["makespan"], result["solutions"]) for result in results], expected)
            self.assertTrue(any(len(searching_ranks(result)) > 1 for result in results))

    def test_short_jobs_end(self):
        for run in range(8):
            result = self.solve("ta020", "--time-limit", 0.02 * run, **ranks(2 + run % 3))
            self.assertLessEqual(result["lower_bound"], TAILLARD["ta020"])
            self.assertGreaterEqual(result["makespan"], TAILLARD["ta020"])

    def test_an_optimum_found_by_the_search_alone(self):
        result = self.solve("ta030", "--below", 2250, *PLAIN, **ranks(3))
        self.assertEqual((result["status"], result["makespan"]), ("optimal", TAILLARD["ta030"]))

    def test_the_list_reaches_the_first_rank(self):
        shop, lists = self.generate("11x3", "--seed", 3, "--max-time", 40), []
        for machine in ({}, ranks(3)):
            result = self.solve(shop, "--list", self.folder / "list", **machine)
            lists.append(sorted((self.folder / "list").read_text().splitlines()))
        self.assertEqual(lists[0], lists[1])
        self.assertEqual(len(lists[1]), result["solutions"])
        self.assertGreater(len(searching_ranks(result)), 1)

    def test_only_the_first_rank_reads_and_reports(self):
        shop = self.generate("ta020")
        status, results, errors = finish(start("-", **ranks(3, *on_rank(0, f"exec <{shop}"))))
        self.assertEqual((status, [result["makespan"] for result in results]), (0, [TAILLARD["ta020"]]))
        self.assertEqual(errors.count("nodes/s"), 1)

    def test_limits_and_progress(self):
        status, (result,), errors = finish(start(*ENDLESS, "--time-limit", 1.5, **ranks(2)))
        self.assertEqual((status, result["stopped_by"]), (0, "time-limit"))
        self.assertEqual(sum(worker["nodes"] for worker in result["workers"]), result["nodes"] - 1)
        self.assertIn("nodes/s", errors)
        result = self.solve("ta056", "--gap", "3%", **ranks(2))
        self.assertEqual(result["stopped_by"], "gap")
        self.assertLessEqual(result["gap"], 0.03)

    def test_plain_mpirun_uses_each_core_once(self):
        cores = len(self.solve("ta001", STARPU_NCPU=None)["workers"])
        for count in (1, 2):
            result = self.solve("ta001", **ranks(count, STARPU_NCPU=None))
            self.assertEqual(len(result["workers"]), max(cores, count))
        self.assertEqual(len(self.solve("ta001", **ranks(1, "--bind-to", "core", STARPU_NCPU=None))["workers"]), 1)

    def test_ranks_can_be_told_to_run_alone(self):
        results = self.solve_all("ta001", **ranks(2, STARSOLVE_CLUSTER=0))
        self.assertEqual([result["ranks"] for result in results], [1, 1])

    def test_one_trace_has_every_rank_and_parcel(self):
        """Each rank has a folder of its own, as on hosts that share no disk."""
        apart = f'mkdir "{self.folder}/$OMPI_COMM_WORLD_RANK" && cd "{self.folder}/$OMPI_COMM_WORLD_RANK"'
        machine = ranks(3, "sh", "-c", apart + ' && exec "$0" "$@"')
        status, results, errors = finish(start(*SHORT, "--trace", "trace", **machine))
        if "no tracing" in errors:
            self.skipTest("this build has no tracing")
        self.assertEqual(status, 0, errors)
        trace = (self.folder / "0/trace/paje.trace").read_text()
        self.assertEqual(set(re.findall(r"\t(\d+)_w0\t.*explore", trace)), set(map(str, searching_ranks(results[0]))))
        arrows = re.findall(r"^19\t.*\tMPIL\t", trace, re.MULTILINE)
        self.assertEqual(len(arrows), sum(sent["parcels"] for sent in results[0]["traffic"]))

    def run_program(self, name, count, *arguments):
        if not (PROGRAMS / name).exists():
            self.skipTest("this build has no CUDA")
        command = ["mpirun", "-n", str(count), PROGRAMS / name, *arguments]
        done = subprocess.run(command, env=os.environ | MPI_VARIABLES, capture_output=True, text=True, timeout=300)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_a_program_with_its_own_mpi(self):
        self.run_program("embedded", 3)

    def test_ranks_with_and_without_gpus(self):
        for gpus in ("1", "2"):
            self.run_program("mixed", 4, gpus)


if __name__ == "__main__":
    main()
