library_tests = tests/library/interface tests/library/qap tests/library/host

check_LTLIBRARIES += tests/library/libsubsets.la
tests_library_libsubsets_la_SOURCES = tests/library/subsets.c
if CUDA
tests_library_libsubsets_la_SOURCES += tests/library/subsets_gpu.cu
endif
tests_library_interface_SOURCES = tests/library/interface.c
tests_library_interface_LDADD = tests/library/libsubsets.la $(runtime_test_libraries)
tests_library_qap_SOURCES = tests/library/qap.c
tests_library_qap_LDADD = libproblems.la $(runtime_test_libraries)
tests_library_host_SOURCES = tests/library/host.c tests/search/shops.c
tests_library_host_LDADD = libproblems.la $(runtime_test_libraries)

check_PROGRAMS += $(library_tests)
TESTS += $(library_tests) tests/library/test_commands.py tests/library/test_exports.sh tests/library/test_gpu.sh

check_PROGRAMS += tests/library/timing
tests_library_timing_SOURCES = tests/library/timing.c
tests_library_timing_LDADD = libstarsolve.la
