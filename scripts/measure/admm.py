"""The sections of scripts/benchmark-admm."""

import csv
import importlib
import json
import os
import random
import re
import subprocess
import time
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from measure.bench import Bench
from measure.solver import RunError, Solver, pinned

Fields = dict[str, Any]

DISCS = 5000
# The peer's problem and constants: every pair, doubles, no three weights.
PEER_PACKING = ("--free-radii", "--method=plain", "--rho=10", "--fixed-rho", "--dual-step=0.1", "--no-polish")
QUADCOPTER_COST, HEART_OBJECTIVE = 28.03302804, 92.473375
FEATURES = 10


@dataclass
class AdmmBench:
    bench: Bench
    data: Path
    cores: int

    def on_cores(self, count: int = 0) -> Solver:
        return self.bench.solver.on_cores(count or self.cores)

    def on_gpu(self) -> Solver:
        return self.bench.solver.setting(STARPU_NCUDA="1")

    def samples(self, count: int) -> Path:
        """The first of a million noisy samples, dense and in steps of 0.01."""
        whole, path = self.bench.folder / "samples", self.bench.folder / f"samples{count}"
        if not whole.exists():
            stream = random.Random(1)
            columns = [stream.choices(range(-100, 101), k=10**6) for _ in range(FEATURES + 1)]
            words = [{v: f" {j + 1}:{v / 100}" for v in range(-100, 101)} for j in range(FEATURES)]
            labels = [
                "+1" if a + b - c + d / 2 + noise > 20 else "-1"
                for a, b, c, d, noise in zip(*columns[-5:], strict=True)
            ]
            texts = [map(table.__getitem__, column) for table, column in zip(words, columns, strict=False)]
            whole.write_text("\n".join(map("".join, zip(labels, *texts, strict=True))) + "\n")
        if not path.exists():
            with whole.open() as lines:
                path.write_text("".join(islice(lines, count)))
        return path


def output_of(solver: Solver, *command: object) -> str:
    arguments = [*pinned(solver.cpus), *map(str, command)]
    done = subprocess.run(arguments, env=os.environ | solver.variables, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RunError(f"{command[0]} ended with status {done.returncode}: {done.stderr.strip()[-300:]}")
    return done.stdout


def solve(solver: Solver, *arguments: object) -> Fields:
    fields: Fields = json.loads(output_of(solver, solver.command, *arguments, "--json", "--quiet"))
    return fields


def peer(b: AdmmBench, name: str) -> Path:
    if name not in b.bench.peers.paths:
        raise RunError(f"give --{name}")
    return b.bench.peers.paths[name]


def iteration_ms(fields: Fields) -> float:
    return float(1e3 * fields["iteration_seconds"] / fields["iterations"])


def against_paradmm(b: AdmmBench, solver: Solver, iterations: int, peer_ms: list[float]) -> None:
    if not peer_ms:
        raise RunError("parADMM printed no time")
    ours = solve(solver, "pack", DISCS, *PEER_PACKING, "--max-iterations", iterations)
    b.bench.note("parADMM, ms an iteration", ", ".join(f"{ms:.2f}" for ms in peer_ms))
    b.bench.note("starsolve, ms an iteration", f"{iteration_ms(ours):.3f}, {ours['bytes'] / 1e9:.2f} GB")
    b.bench.figure("times as fast as parADMM's best", min(peer_ms) / iteration_ms(ours), least=3)
    ready = ours["seconds"] - ours["iteration_seconds"]
    b.bench.figure("all but the iterations: start, graph, copy, check", ready, most=3, unit=" s")


def paradmm_gpu(b: AdmmBench) -> None:
    """5,000 discs of free radius on a GPU"""
    iterations = 20
    output = output_of(b.on_gpu(), peer(b, "paradmm-gpu"), DISCS, iterations)
    if "no error" not in output:
        raise RunError(f"parADMM failed: {output[-300:]}")
    against_paradmm(
        b, b.on_gpu(), 500, [float(ms) / iterations for ms in re.findall(r"iterations: ([\d.]+) ms", output)]
    )


def paradmm_cpu(b: AdmmBench) -> None:
    """The same on the cores"""
    iterations = 5
    output = output_of(b.on_cores().setting(OMP_PROC_BIND="true"), peer(b, "paradmm-cpu"), DISCS, iterations, b.cores)
    against_paradmm(b, b.on_cores(), 50, [1e3 * float(s) / iterations for s in re.findall(r"total = ([\d.]+)", output)])


def radii(b: AdmmBench) -> None:
    """1 to 30 equal discs in the square, on two cores"""
    with (b.data / "square_radii.csv").open() as file:
        best = {int(row["n"]): float(row["radius"]) for row in csv.DictReader(file)}
    runs = {n: solve(b.on_cores(2), "pack", n, "--time-limit", 10) for n in range(1, 31)}
    shortfalls = [1 - run["radius"] / best[n] for n, run in runs.items()]
    b.bench.figure("radii within 0.1% of the table", sum(s <= 1e-3 for s in shortfalls), least=27)
    b.bench.figure("the longest run", max(run["seconds"] for run in runs.values()), most=10, unit=" s")
    b.bench.note("the largest shortfall", f"{max(shortfalls):.1e}")
    b.bench.note("solved", sum(run["status"] == "solved" for run in runs.values()))
    for n in () if b.bench.quick else (40, 50, 75, 100):
        run = solve(b.on_cores(2), "pack", n)
        b.bench.note(
            f"{n} discs", f"{1 - run['radius'] / best[n]:.1e} short in {run['seconds']:.1f} s, {run['status']}"
        )


def answers(b: AdmmBench) -> None:
    """The known objectives"""
    for command, name, known in ("mpc", "quadcopter.json", QUADCOPTER_COST), ("svm", "heart_scale", HEART_OBJECTIVE):
        run = solve(b.on_cores(1), command, b.data / name)
        b.bench.figure(f"{name}, relative error", abs(run["objective"] / known - 1), most=1e-4)


def growth(b: AdmmBench, solver: Solver, *options: object) -> None:
    plans = [("mpc", b.data / "quadcopter.json", "--steps", 0, "--horizon", 10**k) for k in (3, 4, 5)]
    for series in plans, [("svm", b.samples(10**k)) for k in (4, 5, 6)]:
        runs = [solve(solver, *problem, "--max-iterations", 100, "--tolerance", 1e-12, *options) for problem in series]
        times = [1e6 * iteration_ms(run) / run["edges"] for run in runs]
        sizes = [run["bytes"] / run["edges"] for run in runs]
        for run, ns, size in zip(runs, times, sizes, strict=True):
            b.bench.note(
                f"{series[0][0]}, {run['edges']:,} edges",
                f"{iteration_ms(run):.3f} ms; {ns:.3f} ns and {size:.1f} bytes an edge",
            )
        b.bench.figure("time an edge, over that at a tenth of the size", times[2] / times[1], most=1.5)
        b.bench.figure("memory an edge, likewise", sizes[2] / sizes[1], most=1.1)


def growth_core(b: AdmmBench) -> None:
    """An iteration up to a horizon of 100,000 and a million samples, on one core"""
    growth(b, b.on_cores(1))


def growth_cpu(b: AdmmBench) -> None:
    """The same on the cores"""
    growth(b, b.on_cores())


def growth_gpu(b: AdmmBench) -> None:
    """The same on a GPU"""
    growth(b, b.on_gpu(), "--gpu-share", 1)


def osqp_plan(problem: Fields, horizon: int) -> tuple[float, float]:
    """The cost, and the seconds for set-up and solve, with the states and inputs as variables."""
    try:
        np, sparse, osqp = (importlib.import_module(name) for name in ("numpy", "scipy.sparse", "osqp"))
    except ImportError as error:
        raise RunError(f"this needs OSQP's Python package: {error}") from error

    def stages(states: str, last: str, inputs: str) -> Any:
        parts = (
            np.tile(problem[states], horizon),
            problem[last],
            np.tile(problem.get(inputs, [0] * len(problem["B"][0])), horizon),
        )
        return np.concatenate([np.array(part, float) for part in parts])

    costs, goal = stages("Q_diag", "QN_diag", "R_diag"), stages("x_ref", "x_ref", "u_ref")
    lower = np.nan_to_num(stages("x_min", "x_min", "u_min"), nan=-np.inf)
    upper = np.nan_to_num(stages("x_max", "x_max", "u_max"), nan=np.inf)
    bounded, size = np.isfinite(lower) | np.isfinite(upper), (horizon + 1) * len(problem["A"])
    by_states = sparse.eye(size) - sparse.kron(sparse.eye(horizon + 1, k=-1), sparse.csr_matrix(problem["A"]))
    by_inputs = -sparse.kron(sparse.eye(horizon + 1, horizon, k=-1), sparse.csr_matrix(problem["B"]))
    rows = sparse.vstack([sparse.hstack([by_states, by_inputs]), sparse.eye(len(costs), format="csr")[bounded]], "csc")
    rows.eliminate_zeros()
    given = np.concatenate([problem["x0"], np.zeros(size - len(problem["x0"]))])
    limits = np.concatenate([given, lower[bounded]]), np.concatenate([given, upper[bounded]])
    solver = osqp.OSQP()
    solver.setup(
        sparse.diags(2 * costs, format="csc"),
        -2 * costs * goal,
        rows,
        *limits,
        eps_abs=1e-6,
        eps_rel=1e-6,
        verbose=False,
    )
    result = solver.solve(raise_error=False)
    return float(costs @ (result.x - goal) ** 2), float(result.info.run_time)


def solved_in(run: Fields) -> str:
    return f"{run['objective']:.8g} in {run['search_seconds']:.4f} s, {run['iterations']} iterations, {run['status']}"


def devices_for(b: AdmmBench, large: bool) -> dict[str, Solver]:
    if not large:
        return {"one core": b.on_cores(1)}
    has_gpu = json.loads(b.bench.solver.text("devices", "--json"))["gpus"]
    return {f"{b.cores} cores": b.on_cores()} | ({"GPU": b.on_gpu()} if has_gpu else {})


def osqp(b: AdmmBench) -> None:
    """One plan for the quadcopter, beside OSQP"""
    path = b.data / "quadcopter.json"
    for horizon in 10, 1000, 100000:
        cost, seconds = min(
            (osqp_plan(json.loads(path.read_text()), horizon) for _ in range(3 if horizon < 10**4 else 1)),
            key=lambda r: r[1],
        )
        b.bench.note(f"horizon {horizon}, OSQP", f"{cost:.8g} in {seconds:.4f} s")
        for name, solver in devices_for(b, horizon > 1000).items():
            b.bench.note(f"  {name}", solved_in(solve(solver, "mpc", path, "--steps", 0, "--horizon", horizon)))


def liblinear(b: AdmmBench) -> None:
    """Training with its reading, beside LIBLINEAR's dual solver for the same loss"""
    model = b.bench.folder / "model"
    for path in b.data / "heart_scale", b.data / "a9a.t", b.samples(10**6):
        start = time.perf_counter()
        output = output_of(b.on_cores(1), peer(b, "liblinear"), "-s", 3, "-B", 1, path, model)
        seconds = time.perf_counter() - start
        weights = [float(word) for word in model.read_text().partition("\nw\n")[2].split()]
        sign = 1 if "label 1 -1" in model.read_text() else -1
        ours = {"format": "starsolve-svm", "version": 1, "cost": 1, "labels": [-sign, sign], "bias": weights.pop()}
        model.write_text(json.dumps(ours | {"weights": list(enumerate(weights, 1))}))
        objective = solve(b.on_cores(1), "svm", path, "--load", model)["objective"]
        cut = ", at its limit of iterations" if "max number" in output else ""
        b.bench.note(f"{path.name}, LIBLINEAR", f"{objective:.8g} in {seconds:.3f} s{cut}")
        for name, solver in devices_for(b, path.name != "heart_scale").items():
            run = solve(solver, "svm", path)
            b.bench.note(f"  {name}", f"{solved_in(run)}; {run['seconds']:.3f} s in all")
