check_LTLIBRARIES += tests/admm/libgraphs.la
tests_admm_libgraphs_la_SOURCES = tests/admm/graphs.c
admm_test_libraries = tests/admm/libgraphs.la $(runtime_test_libraries)

admm_tests = tests/admm/iteration tests/admm/operators tests/admm/solving
tests_admm_iteration_SOURCES = tests/admm/iteration.c
tests_admm_iteration_LDADD = $(admm_test_libraries)
tests_admm_operators_SOURCES = tests/admm/operators.c
tests_admm_operators_LDADD = libproblems.la $(admm_test_libraries)
tests_admm_solving_SOURCES = tests/admm/solving.c
tests_admm_solving_LDADD = $(admm_test_libraries)

if CUDA
admm_tests += tests/admm/memories
tests_admm_memories_SOURCES = tests/admm/memories.c tests/runtime/stand_in.c
tests_admm_memories_LDADD = $(admm_test_libraries)
endif

check_PROGRAMS += $(admm_tests)
TESTS += $(admm_tests) tests/admm/test_gpu.sh tests/admm/test_mpc.py tests/admm/test_pack.py \
  tests/admm/test_running.py tests/admm/test_svm.py
