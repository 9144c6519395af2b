"""Checkpoints, signals, lost ranks and bad input in a cluster run."""

import os
import signal

from ranks import ENDLESS, PLAIN, SHORT, SearchTest, finish, main, on_rank, ranks, saved_nodes, start, wait_until

MEDIUM = ("ta056", "--below", 3658, *PLAIN)


class Faults(SearchTest):
    def start_saving(self, proof, count, victim, **variables):
        """Returns mpirun and the victim's process number, once a checkpoint holds some work."""
        pid = self.folder / "pid"
        saving = ("--checkpoint", self.save, "--checkpoint-interval", 0.05, "--quiet")
        process = start(*proof, *saving, **ranks(count, *on_rank(victim, f"echo $$ >{pid}"), **variables))
        self.addCleanup(process.wait)
        self.addCleanup(process.terminate)
        wait_until(lambda: saved_nodes(self.save) > 2_000_000, "no checkpoint holds work")
        return process, int(pid.read_text())

    def test_checkpoints_lose_and_repeat_nothing(self):
        result = self.solve(*SHORT, "--checkpoint", self.save, "--checkpoint-interval", 0.005, **ranks(4))
        self.assertEqual(result["nodes"], self.solve(*SHORT)["nodes"])

    def test_a_count_resumes_on_any_number_of_ranks(self):
        expected = self.solve("ta029", "--all")
        result, runs = self.resume_to_the_end(("ta029", "--all"), (ranks(3), {}, ranks(2)), seconds=0.08)
        self.assertEqual((result["makespan"], result["solutions"]), (expected["makespan"], expected["solutions"]))
        self.assertGreater(runs, 1)

    def test_a_killed_rank_fails_the_job_and_it_resumes(self):
        expected = self.solve(*MEDIUM)["nodes"]
        for count, victim, machine in ((3, 2, ranks(2)), (2, 0, {})):
            process, pid = self.start_saving(MEDIUM, count, victim)
            os.kill(pid, signal.SIGKILL)
            status, results, _ = finish(process)
            self.assertEqual((status != 0, results), (True, []))
            saved = saved_nodes(self.save)
            result = self.solve(*MEDIUM, "--checkpoint", self.save, **machine)
            self.assertEqual((result["status"], result["nodes"]), ("none-below", expected))
            self.assertEqual(sum(worker["nodes"] for worker in result["workers"]), expected - saved)
            self.save.unlink()

    def test_a_silent_rank_fails_the_job(self):
        process, pid = self.start_saving(ENDLESS, 3, 1, STARSOLVE_RANK_TIMEOUT=2)
        os.kill(pid, signal.SIGSTOP)
        status, _, errors = finish(process)
        self.assertNotEqual(status, 0)
        self.assertIn("has not answered", errors)

    def test_a_signal_to_any_rank_stops_all_and_saves(self):
        process, pid = self.start_saving(ENDLESS, 3, 2)
        os.kill(pid, signal.SIGTERM)
        status, (result,), _ = finish(process)
        self.assertEqual((status, result["stopped_by"]), (128 + signal.SIGTERM, "signal"))
        self.assertEqual(saved_nodes(self.save), result["nodes"])

    def test_a_failed_save_warns_and_the_search_goes_on(self):
        process, pid = self.start_saving(ENDLESS, 2, 0)

        def block():
            try:
                (self.folder / "save.writing").mkdir()
            except FileExistsError:
                return False
            return True

        wait_until(block, "the draft never goes")
        self.assertIn("the last good one is kept", process.stderr.readline())
        os.kill(pid, signal.SIGINT)
        status, (result,), _ = finish(process)
        self.assertEqual(status, 128 + signal.SIGINT)
        self.assertGreater(result["nodes"], saved_nodes(self.save))

    def test_bad_input_ends_every_rank_with_one_message(self):
        (self.folder / "bad").write_text("1 2\n3 x y\n")
        self.save.write_text("not a checkpoint")
        for message, arguments, wrapper in (
            ("No such file", (self.folder / "absent",), ()),
            ("bad", (self.folder / "bad",), ()),
            ("unrecognized option", ("ta001", "--wrong"), ()),
            ("not a starsolve checkpoint", ("ta001", "--checkpoint", self.save), ()),
            ("cannot write a trace", ("ta001", "--trace", self.save / "folder"), ()),
            ("rank 2: STARPU_NCPU", ("ta001",), on_rank(2, "export STARPU_NCPU=many")),
            ("rank 1: STARPU_SCHED", ("ta001",), on_rank(1, "export STARPU_SCHED=none")),
            ("rank 1: STARSOLVE_LANE_BITS", ("ta001",), on_rank(1, "export STARSOLVE_LANE_BITS=7")),
        ):
            errors = self.refused(message, *arguments, "--quiet", **ranks(3, *wrapper))
            self.assertEqual(sum(line.startswith("starsolve") for line in errors.splitlines()), 1, errors)

    def test_tasks_that_mpi_does_not_connect_are_refused(self):
        self.refused("MPI does not connect them", "ta001", **{**ranks(1), "launcher": ()}, SLURM_STEP_NUM_TASKS=2)


if __name__ == "__main__":
    main()
