# Sets CUDA_ARCH_FLAGS: machine code for each architecture, and PTX for the last, which newer cards compile on loading.
AC_DEFUN([STARSOLVE_CUDA_ARCHS], [
AS_IF([test -z "$with_cuda_archs"], [
  # Code for sm_X0 also runs on every sm_XY, so these cover all cards up to Hopper.
  known=$("$NVCC" --list-gpu-code)
  for choices in "70 75" 80 90; do
    for arch in $choices; do
      AS_IF([echo "$known" | $GREP -qx "sm_$arch"], [with_cuda_archs="$with_cuda_archs $arch"; break])
    done
  done
])
cuda_summary=
cuda_archs=$(echo $with_cuda_archs | tr ', ' '\n\n' | sort -n)
oldest_arch=$(echo "$cuda_archs" | head -n 1 | tr -cd 0-9)
AC_DEFINE_UNQUOTED([STARSOLVE_OLDEST_CUDA_ARCH], [$oldest_arch], [Older cards cannot run the kernels.])
for arch in $cuda_archs; do
  CUDA_ARCH_FLAGS="$CUDA_ARCH_FLAGS -gencode=arch=compute_$arch,code=sm_$arch"
  cuda_summary="${cuda_summary}sm_$arch, "
done
CUDA_ARCH_FLAGS="$CUDA_ARCH_FLAGS -gencode=arch=compute_$arch,code=compute_$arch"
cuda_summary="yes (${cuda_summary}PTX)"
AC_SUBST([CUDA_ARCH_FLAGS])
])

AC_DEFUN([STARSOLVE_CHECK_CUDA], [
AC_ARG_VAR([NVCC], [CUDA compiler])
AC_ARG_VAR([NVCCFLAGS], [CUDA compiler flags (default: -O3 -lineinfo)])
: "${NVCCFLAGS=-O3 -lineinfo}"
AC_ARG_WITH([cuda-archs],
  [AS_HELP_STRING([--with-cuda-archs=LIST], [compute capabilities, such as 80,90 (default: 70 or 75, 80, 90)])])
STARSOLVE_FEATURE([cuda], [CUDA], [CUDA], [
  AC_PATH_PROG([NVCC], [nvcc], [], [$PATH$PATH_SEPARATOR/usr/local/cuda/bin])
  AS_IF([test -z "$NVCC"], [missing="nvcc was not found"],
    [STARSOLVE_STARPU_HAS([STARPU_USE_CUDA], [], [missing="StarPU was built without CUDA"])])
  AS_IF([test -z "$missing"], [
    STARSOLVE_CUDA_ARCHS
    AC_MSG_CHECKING([whether $NVCC compiles for these cards])
    echo '__global__ void probe() {}' >conftest.cu
    AS_IF(["$NVCC" -std=c++17 $NVCCFLAGS $CUDA_ARCH_FLAGS -c conftest.cu >&AS_MESSAGE_LOG_FD 2>&1],
      [AC_MSG_RESULT([yes])], [AC_MSG_RESULT([no]); missing="nvcc fails; see config.log"])
    rm -f conftest.cu conftest.o
  ])
  AS_IF([test -z "$missing"], [
    cuda_root=$(dirname "$(dirname "$(readlink -f "$NVCC")")")
    cuda_libs="-lcudart -lstdc++"
    AS_IF([test -e "$cuda_root/lib64/libcudart.so"], [cuda_libs="-L$cuda_root/lib64 -R$cuda_root/lib64 $cuda_libs"])
    STARSOLVE_USE([-I$cuda_root/include], [$cuda_libs])
  ])
])
])
