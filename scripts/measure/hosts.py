"""Two test hosts on this machine: network namespaces joined by a wire with a delay. Needs root and vde-wirefilter."""

import os
import shlex
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from measure.solver import RunError

# Reserved for benchmarks (RFC 2544), and routed only between the two namespaces.
NETWORK, ADDRESSES = "198.18.0.0/24", ("198.18.0.1", "198.18.0.2")


def ip(*arguments: str) -> None:
    done = subprocess.run(["ip", *arguments], capture_output=True, text=True, check=False)
    if done.returncode:
        raise RunError(f"ip {' '.join(arguments)}: {done.stderr.strip()}")


def entering(space: str, cpu: int) -> list[str]:
    """Runs a command on that host, with one core and a host name of its own."""
    named = ["unshare", "--uts", "sh", "-c", 'hostname "$0" && exec "$@"', space]
    return ["ip", "netns", "exec", space, "taskset", "-c", str(cpu), *named]


@contextmanager
def two_hosts(folder: Path, cpus: Sequence[int], milliseconds: int) -> Iterator[tuple[str, ...]]:
    """Yields a launcher that starts one rank on each. The delay is in each direction."""
    if not all(map(shutil.which, ("ip", "dpipe", "vde_plug", "wirefilter"))):
        raise RunError("this needs iproute2, vde2 and vde-wirefilter")
    spaces = [f"starsolve-{os.getpid()}-{side}" for side in "ab"]
    with ExitStack() as undo:
        for space, address in zip(spaces, ADDRESSES, strict=True):
            ip("netns", "add", space)
            undo.callback(ip, "netns", "delete", space)
            ip("-n", space, "tuntap", "add", "wire", "mode", "tap")
            ip("-n", space, "address", "add", f"{address}/24", "dev", "wire")
            for device in ("lo", "wire"):
                ip("-n", space, "link", "set", device, "up")
        near, far = (["ip", "netns", "exec", space, "vde_plug", "tap://wire"] for space in spaces)
        command = ["dpipe", *near, "=", "wirefilter", "-d", str(milliseconds), "=", *far]
        wire = undo.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
        undo.callback(os.killpg, wire.pid, signal.SIGKILL)  # dpipe makes a process group of its own
        time.sleep(0.5)
        # mpirun calls this in place of ssh, with the host and a shell command.
        agent = folder / "enter"
        agent.write_text(f'#!/bin/sh\nshift\nexec {shlex.join(entering(spaces[1], cpus[1]))} sh -c "$*"\n')
        agent.chmod(0o755)
        settings = {"plm_rsh_agent": agent, "pml": "ob1", "btl": "tcp,self", "btl_tcp_if_include": NETWORK}
        options = [word for name, value in settings.items() for word in ("--mca", name, str(value))]
        yield (*entering(spaces[0], cpus[0]), "mpirun", "--bind-to", "none", "--host", ",".join(ADDRESSES), *options)
