# ruff: noqa: F403, F405, I001
from spack_repo.builtin.build_systems.autotools import AutotoolsPackage

from spack.package import *


class Libcsv(AutotoolsPackage):
    """A small C library that reads and writes CSV. starsolve needs it, and Spack's own repository lacks it."""

    homepage = "https://github.com/rgamble/libcsv"
    git = "https://github.com/rgamble/libcsv.git"

    license("LGPL-2.1-or-later")

    version("3.0.3", commit="b1d5212831842ee5869d99bc208a21837e4037d5")

    # A checkout's time stamps would make `make` look for the author's version of Automake.
    force_autoreconf = True

    depends_on("c", type="build")
    for tool in ("autoconf", "automake", "libtool", "m4"):
        depends_on(tool, type="build")
