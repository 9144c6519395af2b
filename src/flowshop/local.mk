libstarsolve_core_la_SOURCES += src/flowshop/plan.c src/flowshop/plan_guess.c src/flowshop/plan_pilot.c \
  src/flowshop/plan_race.c src/flowshop/plan_sample.c src/flowshop/solve.c src/flowshop/symmetry.c
