"""Sections on the staged pipeline. They print the tables of docs/pipelines.md."""

import subprocess

from measure.bench import ONE_MACHINE, Bench, same_tree
from measure.instances import TAILLARD
from measure.solver import RunError

PROOFS = (("ta022", *ONE_MACHINE), ("ta030", "--bound", "two-machine", "--branch", "forward"))
STAGED = ("--pipeline", "staged")
ARRANGEMENTS: tuple[tuple[str, dict[str, str], tuple[str, ...]], ...] = (
    ("CPU cores only", {"STARPU_NCUDA": "0"}, STAGED),
    ("only bounding on the GPU", {}, ("--arrangement", "gpu-bound")),
    ("all three operators on the GPU", {"STARPU_NCPU": "0"}, ("--arrangement", "gpu")),
    ("cores searching beside the GPU", {}, ("--arrangement", "beside")),
    ("cores feeding one stream", {}, ("--arrangement", "gpu")),
    ("cores feeding four streams", {"STARPU_NWORKER_PER_CUDA": "4"}, ("--arrangement", "gpu")),
    ("placed by tree", {}, STAGED),
    ("placed by dmda", {"STARPU_SCHED": "dmda"}, STAGED),
    ("fused, cores only", {"STARPU_NCUDA": "0"}, ("--pipeline", "fused")),
    ("fused, GPU only", {"STARPU_NCPU": "0"}, ("--pipeline", "fused")),
    ("fused, GPU and cores", {}, ("--pipeline", "fused")),
)


def arrangements(bench: Bench) -> None:
    """The staged pipeline's arrangements, and the fused codelet, on a GPU and every core."""
    solver = bench.solver.on_one_gpu(with_cores=True)
    for name, *method in PROOFS:
        print(f"{name} {' '.join(method)}")
        answers = []
        for label, variables, options in ARRANGEMENTS:
            answers.append(solver.setting(**variables).solve(name, *method, "--below", TAILLARD[name].upper, *options))
            on_gpu = sum(worker["nodes"] for worker in answers[-1].fields["workers"] if worker["kind"] == "cuda")
            bench.note(label, f"{answers[-1]}, {on_gpu / answers[-1].nodes:.0%} on the GPU")
        same_tree(answers)


def dealers(bench: Bench) -> None:
    """Static blocks, one shared counter and work stealing inside a GPU. Needs `make tests/staged/dealers`."""
    program = bench.solver.command.parent / "tests" / "staged" / "dealers"
    done = subprocess.run([program, "--measure"], capture_output=True, text=True, check=False)
    if done.returncode:
        raise RunError((done.stderr or done.stdout).strip())
    for workload, static, counter, stealing in (line.split("\t") for line in done.stdout.splitlines()):
        bench.note(workload, f"static {static} ms, counter {counter} ms, stealing {stealing} ms")
