check_LTLIBRARIES += tests/runtime/libharness.la
tests_runtime_libharness_la_SOURCES = tests/runtime/harness.c tests/runtime/stage.c
runtime_test_libraries = tests/runtime/libharness.la $(LDADD)

runtime_tests = tests/runtime/quota tests/runtime/start tests/runtime/tree
tests_runtime_quota_SOURCES = tests/runtime/quota.c
tests_runtime_quota_LDADD = $(runtime_test_libraries)
tests_runtime_start_SOURCES = tests/runtime/start.c
tests_runtime_start_LDADD = $(runtime_test_libraries)
tests_runtime_tree_SOURCES = tests/runtime/tree.c
tests_runtime_tree_LDADD = $(runtime_test_libraries)

if CUDA
runtime_tests += tests/runtime/gpus tests/runtime/memories
tests_runtime_gpus_SOURCES = tests/runtime/gpus.c tests/runtime/stand_in.c
tests_runtime_gpus_LDADD = $(runtime_test_libraries)
tests_runtime_memories_SOURCES = tests/runtime/memories.c tests/runtime/stand_in.c
tests_runtime_memories_LDADD = $(runtime_test_libraries)
tests_runtime_memories_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=search_solve
endif

check_PROGRAMS += $(runtime_tests)
TESTS += $(runtime_tests) tests/runtime/test_policies.sh tests/runtime/test_traces.py
