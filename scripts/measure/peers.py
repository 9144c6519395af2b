"""Runs the programs that starsolve is compared with. Each gives the time of its search alone."""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from measure.solver import RunError, Search, physical_cores, pinned

PEERS = {
    "probe-cpu": "the CPU probe: a bare AVX-512 search",
    "probe-gpu": "the GPU probe",
    "pbb-cpu": "bb, of github.com/jangmys/pbb",
    "pbb-gpu": "its gpubb",
    "dist-cpu": "pfsp_c.out, of github.com/ivantag13/dist-GPU-accelerated-tree-search",
    "dist-gpu": "its pfsp_multigpu_cuda.out",
    "queens-cpu": "nqueens_c.out, of github.com/Guillaume-Helbecque/GPU-accelerated-tree-search-Chapel",
    "queens-gpu": "its nqueens_gpu_cuda.out",
    "qaplib": "a folder of QAPLIB's files, with optima.tsv: name, n, optimum",
}
PROBE_GPU_BATCH = 2097152
PBB_EXPLORERS = 131072
PATIENCE_SECONDS = 120


def read_search(output: str, nodes: str, seconds: str, complete: bool = True) -> Search:
    counts, times = re.findall(nodes, output), re.findall(seconds, output)
    if not counts or not times:
        raise RunError(f"cannot read this output: {output[-300:]}")
    return Search(int(counts[-1]), max(float(times[-1]), 1e-6), complete)


@dataclass(frozen=True)
class Peers:
    paths: dict[str, Path]

    def run(self, name: str, arguments: Sequence[object], matrix: Path | None = None) -> str:
        if name not in self.paths:
            raise RunError(f"give --{name} or --peers")
        core = pinned(physical_cores()[:1] if name.endswith("cpu") else [])
        with tempfile.TemporaryDirectory() as folder:  # they leave logs where they run
            if matrix:
                shutil.copy(matrix, Path(folder, "matrix"))
            command = [*core, str(self.paths[name]), *map(str, arguments)]
            try:
                done = subprocess.run(
                    command, cwd=folder, capture_output=True, text=True, timeout=PATIENCE_SECONDS, check=False
                )
            except subprocess.TimeoutExpired as error:
                raise RunError(f"{name} took over {PATIENCE_SECONDS} s") from error
        if done.returncode:
            raise RunError(f"{name} ended with status {done.returncode}: {(done.stdout + done.stderr)[-300:]}")
        return done.stdout

    def probe(self, device: str, matrix: Path, below: int, seconds: float = PATIENCE_SECONDS - 10) -> Search:
        batch = [PROBE_GPU_BATCH] if device == "gpu" else []
        output = self.run(f"probe-{device}", ["matrix", below, *batch, seconds], matrix)
        return read_search(output, r" nodes=(\d+)", r" ([\d.]+) s ", "complete" in output)

    def pbb(self, device: str, matrix: Path, below: int) -> Search:
        # With the full number it crashes on 200 jobs.
        explorers = PBB_EXPLORERS if int(matrix.read_text().split()[0]) <= 100 else PBB_EXPLORERS // 4
        workers = [f"--gpu={explorers}"] if device == "gpu" else ["-t", "1"]
        arguments = ["-z", f"p=fsp,i=./matrix,o={below}", "--bound", "0", "--branch", "2", *workers]
        return read_search(
            self.run(f"pbb-{device}", arguments, matrix), r"TOT-BRANCHED:\s*(\d+)", r"Walltime\s*:\s*(\S+)"
        )

    def dist(self, device: str, taillard: str) -> Search:
        """With the two-machine bound, forward branching and the optimum given."""
        output = self.run(f"dist-{device}", ["-i", int(taillard[2:]), "-l", 2, "-u", 1, "-D", 1, "-C", 0])
        return read_search(output, r"explored tree: (\d+)", r"Elapsed time: ([\d.]+)")

    def queens(self, device: str, size: int) -> Search:
        return read_search(
            self.run(f"queens-{device}", ["-N", size]), r"explored tree: (\d+)", r"Elapsed time: ([\d.]+)"
        )
