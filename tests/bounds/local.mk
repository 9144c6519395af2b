bounds_tests = tests/bounds/completions tests/bounds/techniques tests/bounds/plans
bounds_test_sources = tests/bounds/rig.c tests/search/shops.c
tests_bounds_completions_SOURCES = tests/bounds/completions.c $(bounds_test_sources)
tests_bounds_techniques_SOURCES = tests/bounds/techniques.c tests/bounds/on_cpu.c $(bounds_test_sources)
tests_bounds_plans_SOURCES = tests/bounds/plans.c $(bounds_test_sources)

if CUDA
bounds_tests += tests/bounds/techniques_gpu
tests_bounds_techniques_gpu_SOURCES = tests/bounds/techniques.c tests/bounds/on_gpu.c $(bounds_test_sources)
endif

check_PROGRAMS += $(bounds_tests)
TESTS += $(bounds_tests) tests/bounds/test_shop.sh
