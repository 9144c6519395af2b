"""Sections on the scheduling policies."""

from measure.bench import Bench, long_proof, same_tree
from measure.solver import Solver, physical_cores

USUAL_POLICIES = ("tree", "lws", "ws", "eager", "prio", "dmdas")


def compare(bench: Bench, solver: Solver) -> None:
    below, tree = long_proof(solver.setting(STARPU_SCHED="tree"))
    bench.note(f"tree, ta056 below {below}", tree)
    bench.figure("tree: the least busy worker", 100 * tree.least_busy, least=97, unit="%")
    others = [solver.setting(STARPU_SCHED=policy).solve("ta056", "--below", below) for policy in USUAL_POLICIES[1:]]
    same_tree([tree, *others])
    for policy, answer in zip(USUAL_POLICIES[1:], others, strict=True):
        bench.figure(f"{policy}: time over tree's", answer.seconds / tree.seconds, most=1.3)
    bench.figure("tree: time over the fastest other's", tree.seconds / min(other.seconds for other in others), most=1)


def policies(bench: Bench) -> None:
    """Our policy against StarPU's, on every core."""
    compare(bench, bench.solver.on_cores(len(physical_cores())))


def policies_gpu(bench: Bench) -> None:
    """The same with a GPU."""
    compare(bench, bench.solver.on_one_gpu(with_cores=True))
