# The search's own test programs, run on the staged pipeline.
restage_flags = $(AM_LDFLAGS) -Wl,--wrap=starsolve_flowshop_solve
tests_staged_optima_SOURCES = $(tests_search_optima_SOURCES) tests/staged/restage.c
tests_staged_optima_LDFLAGS = $(restage_flags)
tests_staged_trees_SOURCES = $(tests_search_trees_SOURCES) tests/staged/restage.c
tests_staged_trees_LDFLAGS = $(restage_flags)

staged_tests = tests/staged/optima tests/staged/trees tests/staged/tuner
tests_staged_tuner_SOURCES = tests/staged/tuner.c tests/search/shops.c

if CUDA
staged_tests += tests/staged/memories tests/staged/dealers
tests_staged_memories_SOURCES = tests/staged/memories.c tests/runtime/stand_in.c
tests_staged_memories_LDADD = $(runtime_test_libraries)
tests_staged_memories_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=search_solve
# Only libraries have a rule for CUDA sources.
check_LTLIBRARIES += tests/staged/libdealers.la
tests_staged_libdealers_la_SOURCES = tests/staged/dealers.cu
tests_staged_dealers_SOURCES =
tests_staged_dealers_LDADD = tests/staged/libdealers.la $(LDADD)
endif

check_PROGRAMS += $(staged_tests)
TESTS += $(staged_tests) tests/staged/test_command.py tests/staged/test_gpu.sh
