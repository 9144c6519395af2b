variant_sources += kernels/flowshop/heuristics/greedy.c kernels/flowshop/heuristics/ranker.c
libstarsolve_core_la_SOURCES += kernels/flowshop/heuristics/cpu_beam.c kernels/flowshop/heuristics/dispatch.c \
  kernels/flowshop/heuristics/planner.c kernels/flowshop/heuristics/portfolio.c

heuristic_checks = tests/heuristics/beams.c tests/heuristics/checks.h tests/heuristics/slices.c tests/search/shops.c
check_PROGRAMS += tests/heuristics/cpu
tests_heuristics_cpu_SOURCES = tests/heuristics/cpu.c $(heuristic_checks)
TESTS += tests/heuristics/cpu

if CUDA
libstarsolve_core_la_SOURCES += kernels/flowshop/heuristics/cuda_beam.cu
check_PROGRAMS += tests/heuristics/gpu
tests_heuristics_gpu_SOURCES = tests/heuristics/gpu.c $(heuristic_checks)
TESTS += tests/heuristics/gpu
endif
