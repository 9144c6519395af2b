variant_sources += kernels/flowshop/heuristics/worker.c
libstarsolve_core_la_SOURCES += kernels/flowshop/heuristics/dispatch.c
