"""Sections on runs of several ranks under Open MPI's mpirun."""

from dataclasses import replace
from statistics import mean

from measure.bench import Bench, long_proof, same_tree
from measure.hosts import two_hosts
from measure.solver import Answer, RunError, Solver, physical_cores

PERMISSIONS = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}


def under(solver: Solver, *launcher: str) -> Solver:
    return replace(solver.setting(**PERMISSIONS), launcher=launcher)


def on_ranks(solver: Solver, ranks: int) -> Solver:
    return under(solver, "mpirun", "--oversubscribe", "-n", str(ranks))


def workers(answer: Answer) -> str:
    """Such as 'cuda+3 4 4' for three ranks."""
    texts = []
    for rank in range(answer.fields["ranks"]):
        kinds = [worker["kind"] for worker in answer.fields["workers"] if worker["rank"] == rank]
        texts.append("cuda+" * kinds.count("cuda") + str(kinds.count("cpu")))
    return " ".join(texts)


def busy_share(answer: Answer) -> float:
    return mean(float(worker["busy_seconds"]) for worker in answer.fields["workers"]) / answer.seconds


def cluster(bench: Bench) -> None:
    """4 ranks that share out 16 cores (or all) against one process, on a proof of 10 s or more."""
    cores = min(16, len(physical_cores()))
    solver = bench.solver.on_cores(cores)
    below, alone = long_proof(solver, 10)
    together = on_ranks(solver, min(4, cores)).solve("ta056", "--below", below)
    bench.note(f"{workers(alone)} workers, below {below}", alone)
    bench.note(f"{workers(together)} workers", f"{together}, {busy_share(together):.1%} busy")
    same_tree([alone, together])
    if len(together.fields["workers"]) != len(alone.fields["workers"]):
        raise RunError("the ranks have another number of workers than the one process")
    bench.figure("Speed of the ranks over one process", together.speedup_over(alone), least=0.9)


def cluster_gpu(bench: Bench) -> None:
    """A rank with the GPU and three with cores only, against the first alone."""
    solver = bench.solver.on_one_gpu(with_cores=True)
    own_cores = tuple(physical_cores()[: max(1, len(physical_cores()) // 4)])
    below, alone = long_proof(replace(solver, cpus=own_cores), 5)
    bench.note(f"{workers(alone)} workers, below {below}", alone)
    last_has_it = 'STARPU_NCUDA=$((OMPI_COMM_WORLD_RANK == 3)) exec "$0" "$@"'
    first = on_ranks(solver, 4)
    for place, ranks in (("first", first), ("last", under(first, *first.launcher, "sh", "-c", last_has_it))):
        together = ranks.solve("ta056", "--below", below)
        bench.note(f"{workers(together)} workers", together)
        same_tree([alone, together])
        bench.figure(f"Time with the GPU on the {place} rank, over alone", together.seconds / alone.seconds, most=1)


def cluster_traffic(bench: Bench) -> None:
    """What each of 2 to 32 one-worker ranks sends: the mean, and the most."""
    solver = bench.solver.setting(STARPU_NCUDA="0", STARPU_NCPU="1")
    answers = []
    for ranks in (2, 4, 8, 16, 32):
        answers.append(answer := on_ranks(solver, ranks).solve("ta056", "--below", 3660 if bench.quick else 3663))
        columns = {name: [rank[name] for rank in answer.fields["traffic"]] for name in ("messages", "parcels", "bytes")}
        sent = "; ".join(f"{name} {mean(values):,.0f}, {max(values):,}" for name, values in columns.items())
        bench.note(f"{ranks} ranks, {answer.seconds:.1f} s, {busy_share(answer):.0%} busy", sent)
    same_tree(answers)


def cluster_delay(bench: Bench) -> None:
    """Two one-core hosts in network namespaces, with 20 ms between them and with none. Needs root."""
    solver = bench.solver.on_cores(2)
    seconds, answers = 5 if bench.quick else 30, []
    with two_hosts(bench.folder, solver.cpus, 0) as launcher:
        below, answer = long_proof(under(solver, *launcher), seconds)
        answers.append(answer)
    with two_hosts(bench.folder, solver.cpus, 20) as launcher:
        answers.append(under(solver, *launcher).solve("ta056", "--below", below))
    for delay, answer in zip((0, 20), answers, strict=True):
        bench.note(f"{delay} ms, below {below}", f"{answer}, {busy_share(answer):.1%} busy")
    same_tree(answers)
    bench.figure("Time with the delay over time without", answers[1].seconds / answers[0].seconds, most=1.1)
