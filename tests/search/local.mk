search_tests = tests/search/optima tests/search/trees tests/search/subtrees tests/search/sieves
tests_search_sieves_SOURCES = tests/search/sieves.c tests/search/shops.c
tests_search_optima_SOURCES = tests/search/optima.c tests/search/shops.c
tests_search_trees_SOURCES = tests/search/trees.c tests/search/shops.c
tests_search_subtrees_SOURCES = tests/search/subtrees.c tests/search/shops.c
tests_search_subtrees_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=search_solve

check_PROGRAMS += $(search_tests)
TESTS += $(search_tests) tests/search/test_engine.py tests/search/test_checkpoints.py tests/search/test_gpu.py
