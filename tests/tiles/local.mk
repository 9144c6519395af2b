check_LTLIBRARIES += tests/tiles/libcases.la
tests_tiles_libcases_la_SOURCES = tests/paths/cases.c tests/dense/cases.c
tile_test_libraries = tests/tiles/libcases.la $(runtime_test_libraries)

tile_tests = tests/tiles/solvers
tests_tiles_solvers_SOURCES = tests/tiles/solvers.c
tests_tiles_solvers_LDADD = $(tile_test_libraries)

check_PROGRAMS += tests/tiles/timing
tests_tiles_timing_SOURCES = tests/tiles/timing.c tests/tiles/peers.c
tests_tiles_timing_LDADD = $(LDADD)

if CUDA
tests_tiles_timing_LDADD += -lcublas -lcusolver
tile_tests += tests/tiles/memories
tests_tiles_memories_SOURCES = tests/tiles/memories.c tests/runtime/stand_in.c
tests_tiles_memories_LDADD = $(tile_test_libraries)
tests_tiles_memories_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=semiring_on_cuda,--wrap=dense_load_cuda
endif

check_PROGRAMS += $(tile_tests)
TESTS += $(tile_tests) tests/tiles/test_gpu.sh tests/tiles/test_commands.py tests/paths/test_paths.py \
  tests/dense/test_dense.py

check_PROGRAMS += tests/tiles/routes tests/tiles/cholesky
tests_tiles_routes_SOURCES = examples/routes.c
tests_tiles_routes_LDADD = libstarsolve.la
tests_tiles_cholesky_SOURCES = examples/cholesky.c
tests_tiles_cholesky_LDADD = libstarsolve.la
