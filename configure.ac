AC_PREREQ([2.69])
AC_INIT([starsolve], [0.1.0])
AC_CONFIG_SRCDIR([include/starsolve/base.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AC_CANONICAL_HOST
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

: "${CFLAGS=-O3 -g}"
AC_PROG_CC
AM_PROG_AR
LT_INIT([disable-static])
PKG_PROG_PKG_CONFIG

AM_CONDITIONAL([X86_64], [test "$host_cpu" = x86_64])

STARSOLVE_LIBRARIES
STARSOLVE_BLAS
STARSOLVE_STARPU
STARSOLVE_CHECK_CUDA
STARSOLVE_CHECK_MPI
STARSOLVE_CHECK_TRACING
STARSOLVE_WARNINGS

AC_CONFIG_FILES([Makefile starsolve.pc])
AC_OUTPUT

cat <<SUMMARY

$PACKAGE_STRING
  StarPU    $starpu_version in $starpu_libdir
  CUDA      $cuda_summary
  MPI       $mpi_summary
  Tracing   $tracing_summary
  Compiler  $CC $CFLAGS
  Prefix    $prefix

SUMMARY
