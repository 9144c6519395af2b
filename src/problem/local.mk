libstarsolve_core_la_SOURCES += kernels/problem/cpu_frontier.c src/problem/heuristic.c src/problem/paths.c \
  src/problem/solve.c
pkginclude_HEADERS += include/starsolve/problem.h include/starsolve/problem_kernels.h

# What problem_kernels.h compiles into a user's program.
templatedir = $(pkgincludedir)/templates
nobase_template_HEADERS = kernels/frontier.h kernels/staged.h kernels/lanes/cuda.cuh \
  kernels/cuda/balance.cuh kernels/cuda/dealers.cuh kernels/cuda/entries.cuh kernels/cuda/launch.cuh \
  kernels/cuda/memory.cuh kernels/problem/cpu.h kernels/problem/cuda_explore.cuh kernels/problem/cuda_frontier.cuh \
  kernels/problem/cuda_stages.cuh kernels/problem/cuda_tree.cuh kernels/problem/operators.h kernels/problem/tree.h

# The command's own problems are clients of the library, like anyone's.
noinst_LTLIBRARIES += libproblems.la
libproblems_la_SOURCES =
starsolve_LDADD = libproblems.la $(LDADD)
