"""examples/slurm.sh, with mpirun in the place of srun, and an scontrol that only takes notes."""

import json
import os
import signal
import subprocess

from ranks import MPI_VARIABLES, PLAIN, ROOT, SearchTest, main, saved_nodes, wait_until

PROOF = ("ta056", "--below", 3658, *PLAIN)
SRUN = """#!/bin/sh
while [ "${1#--}" != "$1" ]; do shift; done
exec mpirun -n "$SLURM_NTASKS" sh -c 'echo $$ >>pids; exec "$0" "$@"' "$@"
"""


class Slurm(SearchTest):
    def setUp(self):
        super().setUp()
        for name, text in (("srun", SRUN), ("scontrol", '#!/bin/sh\necho "$@" >>requests\n')):
            (self.folder / name).write_text(text)
            (self.folder / name).chmod(0o755)
        (self.folder / "requests").touch()

    def job(self, arguments, ranks, restarts, reaches_limit):
        """Returns the script's status, and what scontrol has been asked so far."""
        (self.folder / "pids").write_text("")
        variables = {"SLURM_JOB_ID": "7", "SLURM_NTASKS": str(ranks), "SLURM_RESTART_COUNT": str(restarts)}
        variables |= {"PATH": f"{self.folder}:{os.environ['PATH']}", "STARPU_NCPU": "1", "STARPU_NCUDA": "0"}
        command = [
            "bash",
            ROOT / "examples/slurm.sh",
            "save",
            *map(str, arguments),
            "--quiet",
            "--checkpoint-interval=0.05",
        ]
        before = saved_nodes(self.save)
        with subprocess.Popen(command, cwd=self.folder, env=os.environ | MPI_VARIABLES | variables) as script:
            if reaches_limit:
                wait_until(lambda: saved_nodes(self.save) > before + 1, "the job saves nothing")
                for pid in (self.folder / "pids").read_text().split():
                    os.kill(int(pid), signal.SIGTERM)
            return script.wait(300), (self.folder / "requests").read_text()

    def test_it_requeues_until_the_proof_is_done(self):
        self.assertEqual(self.job(PROOF, 2, 0, True), (0, "requeue 7\n"))
        self.assertEqual(self.job(PROOF, 2, 100, True), (143, "requeue 7\n"))
        self.assertEqual(self.job(PROOF, 3, 1, False), (0, "requeue 7\n"))
        results = [json.loads(line) for line in (self.folder / "save.json").read_text().splitlines()]
        self.assertEqual([result["status"] for result in results], ["stopped", "stopped", "none-below"])
        self.assertEqual(results[-1]["nodes"], self.solve(*PROOF)["nodes"])

    def test_a_failure_is_not_requeued(self):
        self.assertEqual(self.job(("absent",), 2, 0, False), (2, ""))


if __name__ == "__main__":
    main()
