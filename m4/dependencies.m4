# STARSOLVE_USE(CFLAGS, LIBS)
# Adds a dependency. Its headers become system headers, so that our warnings do not apply to them.
AC_DEFUN([STARSOLVE_USE], [
for flag in $1; do
  AS_CASE([$flag],
    [-I/usr/include], [],
    [-I*], [DEPENDENCY_CPPFLAGS="$DEPENDENCY_CPPFLAGS -isystem ${flag@%:@-I}"],
    [-D*], [DEPENDENCY_CPPFLAGS="$DEPENDENCY_CPPFLAGS $flag"])
done
DEPENDENCY_LIBS="$DEPENDENCY_LIBS $2"
AC_SUBST([DEPENDENCY_CPPFLAGS])
AC_SUBST([DEPENDENCY_LIBS])
])

# STARSOLVE_FEATURE(name, NAME, DESCRIPTION, CHECK)
# An optional feature. CHECK sets $missing to a reason if it cannot be had, which only --enable-name makes an error.
AC_DEFUN([STARSOLVE_FEATURE], [
AC_ARG_ENABLE([$1], [AS_HELP_STRING([--disable-$1], [build without $3 (default: detected)])], [], [enable_$1=auto])
missing=
$1_summary=yes
AS_IF([test "$enable_$1" = no], [missing="turned off"], [$4])
AS_IF([test -z "$missing"], [AC_DEFINE([STARSOLVE_$2], [1], [Define to build with $3.])],
  [test "$enable_$1" = yes], [AC_MSG_ERROR([cannot build with $3: $missing])],
  [$1_summary="no ($missing)"])
AM_CONDITIONAL([$2], [test -z "$missing"])
])

# STARSOLVE_STARPU_HAS(MACRO, IF_SO, IF_NOT)
AC_DEFUN([STARSOLVE_STARPU_HAS], [
saved_CPPFLAGS=$CPPFLAGS
CPPFLAGS="$CPPFLAGS $STARPU_CFLAGS"
AC_CHECK_DECL([$1], [starpu_has=yes], [starpu_has=no], [[#include <starpu_config.h>]])
CPPFLAGS=$saved_CPPFLAGS
AS_IF([test $starpu_has = yes], [$2], [$3])
])

AC_DEFUN([STARSOLVE_LIBRARIES], [
PKG_CHECK_MODULES([LIBRARIES], [hwloc >= 2.0 jansson libzip expat zlib])
AC_CHECK_HEADER([csv.h], [], [AC_MSG_ERROR([libcsv is missing (libcsv-dev on Debian and Ubuntu)])])
STARSOLVE_USE([$LIBRARIES_CFLAGS], [$LIBRARIES_LIBS -lcsv -lm])
])

# Only the headers are used now: the libraries are loaded when a solve needs them, from these folders if not the usual.
AC_DEFUN([STARSOLVE_BLAS], [
PKG_CHECK_MODULES([OPENBLAS], [openblas])
blas_paths="-R$($PKG_CONFIG --variable=libdir openblas)"
# Debian ships LAPACKE apart. OpenBLAS's own build includes it.
PKG_CHECK_MODULES([LAPACKE], [lapacke], [lapacke_library=liblapacke.so.3], [lapacke_library=libopenblas.so.0])
AC_DEFINE_UNQUOTED([LAPACKE_LIBRARY], ["$lapacke_library"], [The library that holds LAPACKE.])
saved_CPPFLAGS=$CPPFLAGS
CPPFLAGS="$CPPFLAGS $OPENBLAS_CFLAGS $LAPACKE_CFLAGS"
AC_CHECK_HEADER([lapacke.h], [], [AC_MSG_ERROR([LAPACKE is missing (liblapacke-dev on Debian and Ubuntu)])])
CPPFLAGS=$saved_CPPFLAGS
STARSOLVE_USE([$OPENBLAS_CFLAGS $LAPACKE_CFLAGS], [$blas_paths -ldl])
])

AC_DEFUN([STARSOLVE_STARPU], [
PKG_CHECK_MODULES([STARPU], [starpu-1.4], [],
  [AC_MSG_ERROR([pkg-config finds no StarPU 1.4: add its folder to PKG_CONFIG_PATH, or let scripts/build make one])])
starpu_version=$($PKG_CONFIG --modversion starpu-1.4)
starpu_libdir=$($PKG_CONFIG --variable=libdir starpu-1.4)
# The definition silences warnings from the cuSPARSE header that starpu.h includes.
STARSOLVE_USE([$STARPU_CFLAGS -DDISABLE_CUSPARSE_DEPRECATED], [$STARPU_LIBS -R$starpu_libdir])
])

AC_DEFUN([STARSOLVE_CHECK_MPI], [
STARSOLVE_FEATURE([mpi], [MPI], [cluster runs], [
  PKG_CHECK_MODULES([STARPU_MPI], [starpumpi-1.4], [], [missing="StarPU was built without MPI"])
  AS_IF([test -z "$missing"], [
    for mpi_module in mpi-c mpi ompi-c mpich; do $PKG_CONFIG --exists $mpi_module && break; done
    PKG_CHECK_MODULES([MPI], [$mpi_module], [STARSOLVE_USE([$MPI_CFLAGS], [$STARPU_MPI_LIBS $MPI_LIBS])],
      [missing="pkg-config finds no MPI; set MPI_CFLAGS and MPI_LIBS"])
  ])
])
])

AC_DEFUN([STARSOLVE_CHECK_TRACING], [
STARSOLVE_FEATURE([tracing], [TRACING], [traces],
  [STARSOLVE_STARPU_HAS([STARPU_USE_FXT], [], [missing="StarPU was built without FxT"])])
])
