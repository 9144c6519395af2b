"""Options, reports, progress, signals and help."""

import contextlib
import json
import os
import pty
import re
import signal
import subprocess
import unittest

from harness import ENVIRONMENT, CommandTest, optima

TIMES = [[6, 2, 4], [1, 5, 2], [3, 3, 3], [3, 3, 3], [7, 1, 1]]
BEST, ORDERS = optima(TIMES)
OPEN_INSTANCE = "ta051"  # no run that a test waits for can finish it


def matrix(spell=str):
    return "5 3\n" + "".join(" ".join(map(spell, row)) + "\n" for row in TIMES)


class Search(CommandTest):
    def test_json_fields(self):
        result = self.result("flowshop", "-", stdin=matrix())
        expected = {"instance": "stdin", "jobs": 5, "machines": 3, "status": "optimal", "stopped_by": None}
        expected |= {"makespan": BEST, "lower_bound": BEST, "gap": 0, "solutions": None, "ranks": 1}
        self.assertEqual({key: result[key] for key in expected}, expected)
        self.assertIn(tuple(result["order"]), ORDERS)
        self.assertLessEqual(result["search_seconds"], result["seconds"])
        self.assertLessEqual({"nodes", "scheduler", "method", "kernel", "layout"}, set(result))
        self.assertEqual(set(result["workers"][0]), {"kind", "rank", "tasks", "nodes", "busy_seconds"})

    def test_readable_report(self):
        output, messages = self.command("flowshop", self.write("a.txt", matrix()), "--quiet")
        for line in "Read as +matrix, a row for each job", "Size +5 jobs, 3 machines", "Status +optimal", "cpu +0 ":
            self.assertRegex(output, line)
        self.assertRegex(output, f"Makespan +{BEST}\n")
        self.assertIn(tuple(map(int, re.search("Order(.*)", output)[1].split())), ORDERS)
        self.assertEqual(messages, "")

    def test_below_is_in_the_users_units(self):
        for spell, at_best, above in [
            (str, BEST, BEST + 0.5),
            (lambda time: str(time / 4), BEST / 4, BEST / 4 + 0.001),
            (lambda time: f"0:{time:02}:00", f"0:{BEST}:00", f"0:{BEST}:01"),
        ]:
            self.write("a", matrix(spell))
            none = self.result("flowshop", "a", "--below", at_best)
            some = self.result("flowshop", "a", "--below", above)
            self.assertEqual((none["status"], none["makespan"], none["order"]), ("none-below", None, None))
            self.assertEqual((some["status"], some["makespan"]), ("optimal", none["lower_bound"]))
            self.assertEqual(some.get("makespan_clock", some["makespan"]), at_best)

    def test_all_and_list(self):
        self.assertEqual(self.result("flowshop", self.write("a", matrix()), "--all")["solutions"], len(ORDERS))
        self.assertEqual(self.result("flowshop", "a", "--list", "orders")["solutions"], len(ORDERS))
        listed = [tuple(map(int, line.split())) for line in self.text("orders").splitlines()]
        self.assertEqual(sorted(listed), sorted(ORDERS))

    def test_a_resumed_list_is_whole(self):
        for _ in range(2):
            self.command("flowshop", self.write("a", matrix()), "--list", "orders", "--checkpoint", "save")
            self.assertEqual(len(self.text("orders").splitlines()), len(ORDERS))

    def test_the_method_reaches_the_solver(self):
        result = self.result("flowshop", self.write("a", matrix()), "--bound", "two-machine", "--branch", "forward")
        self.assertEqual(result["makespan"], BEST)
        self.assertRegex(result["method"], "two-machine.*forward")

    def test_limits_give_a_result_that_checks(self):
        for option, value, cause in ("--time-limit", "0.2", "time-limit"), ("--gap", "30%", "gap"):
            result = self.result("flowshop", OPEN_INSTANCE, option, value, "--seed", "3")
            self.assertEqual((result["status"], result["stopped_by"]), ("stopped", cause))
            self.assertEqual(self.result("check", OPEN_INSTANCE, *result["order"])["makespan"], result["makespan"])

    def test_start_is_the_first_incumbent(self):
        order = max(ORDERS)
        result = self.result("flowshop", self.write("a", matrix()), "--start", ",".join(map(str, order)))
        self.assertEqual(tuple(result["order"]), order)

    def test_a_signal_ends_the_batch_with_a_result_and_a_checkpoint(self):
        for number in signal.SIGINT, signal.SIGTERM:
            with self.start("flowshop", OPEN_INSTANCE, "ta001", "--json", "--checkpoint", "{}.save") as run:
                self.assertTrue(any("%" in line for line in run.stderr))
                run.send_signal(number)
                result = json.loads(run.communicate()[0])
            self.assertEqual((run.returncode, result["stopped_by"]), (128 + number, "signal"))
            self.assertLess(result["lower_bound"], result["makespan"])
            self.assertEqual(os.listdir(self.folder), [f"{OPEN_INSTANCE}.save"])

    def test_a_log_has_plain_rows(self):
        output, messages = self.command("flowshop", "ta001", "--json")
        self.assertEqual(json.loads(output)["makespan"], 1278)
        self.assertRegex(messages, r"time +nodes +nodes/s +best +bound +gap")
        self.assertRegex(messages, r"(?m)^\*")
        self.assertRegex(messages.split("\n")[-3], r"1278 +1278 +0\.00%")
        self.assertNotIn("\033", messages)

    def test_a_terminal_has_a_live_line(self):
        terminal, device = pty.openpty()
        shown = b""
        with self.start("flowshop", OPEN_INSTANCE, stderr=device, env={**ENVIRONMENT, "TERM": "xterm"}) as run:
            os.close(device)
            while b"\033[K" not in shown:
                shown += os.read(terminal, 4096)
            run.terminate()
            with contextlib.suppress(OSError):  # how a terminal says that it was closed
                while more := os.read(terminal, 4096):
                    shown += more
            self.assertIn("stopped (signal)", run.communicate()[0])
        os.close(terminal)
        self.assertRegex(shown, rb"\r [^\n]*%[^\n]*\033\[K")
        self.assertTrue(shown.endswith(b"\n"))


class Usage(CommandTest):
    def test_mistakes(self):
        for arguments, phrase in [
            ([], "Commands:"),
            (["flowshops"], "flowshop, check"),
            (["flowshop"], "INSTANCE"),
            (["devices", "extra"], "unexpected 'extra'"),
            (["generate", "ta001", "--gantt", "x"], "--gantt"),
        ]:
            self.assert_refused(arguments, phrase)
        for options, phrase in [
            ("--bound best", "auto|one-machine|two-machine"),
            ("--time-limit -1", "seconds"),
            ("--time-limit nan", "seconds"),
            ("--time-limit 5m", "seconds"),
            ("--gap 5", "1%"),
            ("--seed x", "whole number"),
            ("--below 1,300", "--below"),
            ("--below 1:00:00", "--below"),
            ("--round 0", "--round"),
            ("--list - --json", "standard output"),
        ]:
            self.assert_refused(["flowshop", "ta001", *options.split()], phrase)

    def complete(self, *words):
        script = self.command("completion")[0]
        script += 'COMP_WORDS=(starsolve "$@"); COMP_CWORD=$#; _starsolve; echo "${COMPREPLY[@]}"'
        return subprocess.check_output(["bash", "-c", script, "bash", *words], text=True).split()

    def test_help_manual_and_completion_agree(self):
        manual = self.command("manual")[0].replace("\\&", "").replace("\\-", "-")
        commands = [word for word in self.complete("") if not word.startswith("-")]
        self.assertLessEqual({"flowshop", "check", "generate", "devices"}, set(commands))
        for name in commands:
            text = self.command(name, "--help")[0]
            self.assertRegex(text, f"Examples:\n  # .*\n  starsolve {name}")
            options = set(re.findall(r"(?m)^ {6}(--[a-z-]+)", text)) - {"--usage"}
            self.assertEqual(options | {"--help"}, set(self.complete(name, "--")))
            for option in options:
                self.assertIn(f"\\fB{option}\\fR", manual)

    def test_completion_of_values(self):
        self.assertEqual(self.complete("flowshop", "--bound", "t"), ["two-machine"])
        self.assertEqual(self.complete("flowshop", "--rows", "=", "j"), ["jobs"])
        self.assertEqual(self.complete("flowshop", "--gantt", ""), [])

    def test_devices(self):
        workers = self.result("devices")["cpu_workers"]
        self.assertEqual(len(self.result("flowshop", "ta001")["workers"]), workers)
        self.assertIn(f"workers: {workers}", self.command("devices")[0])


if __name__ == "__main__":
    unittest.main()
