# ruff: noqa: F403, F405, I001
from pathlib import Path

from spack_repo.builtin.build_systems.autotools import AutotoolsPackage
from spack_repo.builtin.build_systems.cuda import CudaPackage

from spack.package import *


class Starsolve(AutotoolsPackage, CudaPackage):
    """Exact flow-shop scheduling, and branch and bound for other problems, on CPUs, GPUs and clusters."""

    # The checkout that holds this recipe.
    git = Path(__file__).resolve().parents[5].as_uri()

    license("BSD-3-Clause")

    version("main", branch="main")

    variant("mpi", default=True, description="Solve on every rank of an MPI job")
    variant("tracing", default=False, description="Write traces for ViTE")

    for tool in ("c", "cxx", "autoconf", "automake@1.16:", "libtool", "m4", "pkgconfig"):
        depends_on(tool, type="build")
    depends_on("python@3.10:", type="test")

    for library in (
        "starpu@1.4.7:1.4 +shared ~simgrid",
        "hwloc@2:",
        "jansson",
        "libcsv",
        "libzip",
        "expat",
        "zlib-api",
        "openblas ~ilp64 threads=pthreads",
    ):
        depends_on(library)
    depends_on("starpu +cuda", when="+cuda")
    depends_on("cuda@12:", when="+cuda")
    depends_on("starpu +mpi", when="+mpi")
    depends_on("mpi", when="+mpi")
    depends_on("starpu +fxt", when="+tracing")

    conflicts("^cuda@13:", when="+cuda ^starpu@=1.4.7", msg="StarPU 1.4.7 does not compile with CUDA 13")

    def configure_args(self) -> list[str]:
        arguments = [option for name in ("cuda", "mpi", "tracing") for option in self.enable_or_disable(name)]
        if self.spec.satisfies("+cuda") and not self.spec.satisfies("cuda_arch=none"):
            arguments.append("--with-cuda-archs=" + ",".join(self.spec.variants["cuda_arch"].value))
        return arguments
