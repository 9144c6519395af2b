"""Runs the command under a real mpirun, on this machine's loopback."""

import json
import os
import random
import shutil
import subprocess
import sys
import time
import unittest
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "search"))
from solver import PLAIN, ROOT, STARSOLVE, TAILLARD, SearchTest, finish, start  # noqa: E402

__all__ = ["PLAIN", "ROOT", "STARSOLVE", "TAILLARD", "SearchTest", "finish", "start"]

SHORT = ("ta029", "--below", 2237, *PLAIN)
ENDLESS = ("ta056", "--below", 3679, *PLAIN)
MPI_VARIABLES = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_btl_tcp_if_include": "lo",
    "OMPI_MCA_pml": "ob1",  # and no search for a fast network
    "OMPI_MCA_orte_execute_quiet": "1",
    "ASAN_OPTIONS": "detect_leaks=0",  # Open MPI leaks from libraries that it has unloaded, which nothing can name
}


def ranks(count, *options, **variables):
    """Keywords for `start` and `solve`: that many ranks of one worker. The first option may be a wrapper."""
    return {"launcher": ("mpirun", "-n", str(count), *options), "STARPU_NCPU": 1, **MPI_VARIABLES, **variables}


def on_rank(rank, command):
    """A wrapper that runs a shell command on one rank first."""
    return ("sh", "-c", f'[ "$OMPI_COMM_WORLD_RANK" != {rank} ] || {{ {command}; }}; exec "$0" "$@"')


def correlated_proof(folder):
    """Arguments for a shop on which a sample chooses the bound and the tree."""
    draw = random.Random(10)
    sizes = [draw.randint(5, 80) for _ in range(24)]
    rows = (" ".join(str(size + draw.randint(0, 15)) for _ in range(10)) + "\n" for size in sizes)
    (folder / "correlated").write_text("".join(rows))
    return (folder / "correlated", "--rows", "jobs", "--below", 1979)


def wait_until(condition, what):
    deadline = time.monotonic() + 120
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(what)
        time.sleep(0.01)


def saved_nodes(path):
    try:
        return int.from_bytes(path.read_bytes()[256:264], "little")
    except FileNotFoundError:
        return 0


def main():
    if not json.loads(subprocess.check_output([STARSOLVE, "devices", "--json"]))["mpi"]:
        print("skipped: this build has no MPI")
        sys.exit(77)
    if not shutil.which("mpirun") or b"Open MPI" not in subprocess.check_output(["mpirun", "--version"]):
        print("skipped: the tests need Open MPI's mpirun")
        sys.exit(1 if "CI" in os.environ else 77)
    unittest.main()
