check_PROGRAMS += tests/search/optima tests/search/trees
tests_search_optima_SOURCES = tests/search/optima.c tests/search/shops.c
tests_search_trees_SOURCES = tests/search/trees.c tests/search/shops.c
TESTS += tests/search/optima tests/search/trees tests/search/test_engine.py tests/search/test_checkpoints.py \
  tests/search/test_gpu.py
