libstarsolve_core_la_SOURCES += src/flowshop/plan.c src/flowshop/solve.c src/flowshop/symmetry.c
