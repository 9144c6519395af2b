"""Sections on the tiled solvers. Each needs `make tests/tiles/timing`; those on paths on cores need SciPy."""

import importlib
import json
import math
import os
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from measure.bench import Bench
from measure.solver import RunError

ROUTINES = ("cholesky", "lu", "multiply")
ROME = Path(__file__).resolve().parents[3] / "shared/data/graphs/rome99.gr"


def output_of(program: Path, *arguments: object, **variables: str) -> str:
    command = [str(program), *map(str, arguments)]
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RunError(done.stderr.strip())
    return done.stdout


def timing(bench: Bench, *arguments: object, **variables: str) -> list[list[str]]:
    program = bench.solver.command.parent / "tests" / "tiles" / "timing"
    return [line.split() for line in output_of(program, *arguments, **variables).splitlines()]


def solve(bench: Bench, *arguments: object) -> tuple[float, dict[str, Any]]:
    """The whole process's time, and its answer."""
    start = time.perf_counter()
    text = output_of(bench.solver.command, *arguments, "--json", "--quiet")
    return time.perf_counter() - start, json.loads(text)


@dataclass(frozen=True)
class Race:
    ours: float
    peer: float


def race(bench: Bench, routine: str, size: int, where: str, memory: str, **variables: str) -> Race:
    """The best of each side's runs, which must agree on the result."""
    runs = 1 if bench.quick else 3
    rows = timing(bench, routine, size, where, memory, runs, *[0] * runs, **variables)
    if not all(math.isclose(float(row[3]), float(rows[0][3]), rel_tol=1e-7) for row in rows):
        raise RunError(f"the results differ: {rows}")
    ours, peer = (min(float(row[2]) for row in rows if row[0] == side) for side in ("ours", "peer"))
    bench.note(f"{routine} {size}, {memory}", f"{ours:.3f} s with tiles of {rows[-1][1]}; the peer {peer:.3f} s")
    return Race(ours, peer)


def dense_gpu(bench: Bench) -> None:
    """n = 40,000 from host to host, against copies around one call of cuSOLVER or cuBLAS."""
    for routine in ROUTINES:
        times = race(bench, routine, 40000, "gpu", "pinned", STARPU_NCUDA="1")
        bench.figure(f"{routine} against one call", times.peer / times.ours, least=1.2, unit="x")


def dense_sizes(bench: Bench) -> None:
    """The same in memory that is not pinned, at other sizes, and with a GPU that holds a quarter of the matrix."""
    for routine in ROUTINES:
        for size in (7001, 20000):
            race(bench, routine, size, "gpu", "pageable", STARPU_NCUDA="1")
    race(bench, "cholesky", 40000, "gpu", "pinned", STARPU_NCUDA="1", STARPU_LIMIT_CUDA_MEM="3000")


def dense_cores(bench: Bench) -> None:
    """On every core, against threaded OpenBLAS."""
    for routine, size in zip(ROUTINES, (10000, 10000, 6000), strict=True):
        times = race(bench, routine, size, "cpu", "pageable", STARPU_NCUDA="0")
        bench.figure(f"{routine} against OpenBLAS", 100 * times.peer / times.ours, least=90, unit="%")


def paths_gpu(bench: Bench) -> None:
    """The semirings' products, and 24,000 dense vertices from host to host."""
    rates = {name: float(rate) / 1e12 for name, rate in timing(bench, "kernels", 8192)}
    for name, rate in rates.items():
        bench.note(name, f"{rate:.1f} T operations a second")
    bench.figure("min-plus product in 32 bits", rates["MIN_PLUS_32"], least=24, unit="T")
    first, _, second, closure = timing(bench, "paths", 24000, "gpu", "pageable", 0, 0, 0, STARPU_NCUDA="1")
    bench.note("the closure alone", f"{closure[2]} s")
    bench.note("the first call, starting the GPU", f"{first[2]} s")
    bench.figure("24,000 dense vertices", float(second[2]), most=2, unit="s")


def scipy() -> tuple[Any, Any, Any]:
    try:
        numpy, sparse, graphs = map(importlib.import_module, ("numpy", "scipy.sparse", "scipy.sparse.csgraph"))
    except ImportError as error:
        raise RunError("this needs SciPy") from error
    return numpy, sparse, graphs


def against_scipy(bench: Bench, path: Path, methods: dict[str, Callable[[], Any]]) -> float:
    """Our whole process's time, reading included, over that of SciPy's fastest call."""
    ours, answer = min((solve(bench, "paths", path, "--on", "cpu") for _ in range(3)), key=lambda run: run[0])
    times = {}
    for name, method in methods.items():
        start = time.perf_counter()
        distances = method()
        times[name] = time.perf_counter() - start
        if distances[distances < math.inf].sum() != answer["distance_sum"]:
            raise RunError(f"{name} gives another sum for {path.name}")
    bench.note(path.name, f"{ours:.3f} s; " + ", ".join(f"{name} {seconds:.3f} s" for name, seconds in times.items()))
    return ours / min(times.values())


def race_dijkstra(bench: Bench, path: Path) -> float:
    _, sparse, graphs = scipy()
    rows = [line.split() for line in path.read_text().splitlines()]
    size = next(int(row[2]) for row in rows if row[0] == "p")
    arcs = sorted(([int(word) for word in row[1:]] for row in rows if row[0] == "a"), reverse=True)
    lightest = {(tail - 1, head - 1): float(weight) for tail, head, weight in arcs}
    matrix = sparse.csr_matrix((list(lightest.values()), tuple(zip(*lightest, strict=True))), (size, size))
    methods = {"dijkstra": lambda: graphs.dijkstra(matrix), "johnson": lambda: graphs.johnson(matrix)}
    return against_scipy(bench, path, dict(list(methods.items())[: 2 if size < 5000 else 1]))


def paths_cores(bench: Bench) -> None:
    """rome99.gr and a dense graph on every core, against SciPy."""
    numpy, _, graphs = scipy()
    bench.figure("rome99.gr over SciPy's fastest", race_dijkstra(bench, ROME), most=0.5, unit="x")
    weights = numpy.random.default_rng(1).integers(1, 1001, (2000, 2000)).astype(float)
    numpy.save(bench.folder / "dense.npy", weights)
    ratio = against_scipy(bench, bench.folder / "dense.npy", {"floyd_warshall": lambda: graphs.floyd_warshall(weights)})
    bench.figure("2,000 dense vertices over SciPy's Floyd-Warshall", ratio, most=0.05, unit="x")


def paths_sparse(bench: Bench) -> None:
    """Where repeated Dijkstra wins: grids, and random graphs with three arcs from each vertex."""
    random = scipy()[0].random.default_rng(1)
    for side in (70, 110):
        size = side * side
        grid = [
            (v, v + step) for v in range(size) for step in (1, side) if v + step < size and (v + 1) % side + step > 1
        ]
        tangle = [(v, int(head)) for v in range(size) for head in random.integers(0, size, 3)]
        for name, arcs in (("grid", grid + [(head, tail) for tail, head in grid]), ("random", tangle)):
            lines = [f"a {tail + 1} {head + 1} {random.integers(1, 1001)}\n" for tail, head in arcs]
            race_dijkstra(bench, bench.write(f"{name}-{size}", f"p sp {size} {len(arcs)}\n" + "".join(lines)))
