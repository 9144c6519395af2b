check_PROGRAMS += tests/cli/fuzz
tests_cli_fuzz_SOURCES = tests/cli/fuzz.c

TESTS += tests/cli/fuzz tests/cli/test_benchmarks.py tests/cli/test_tables.py tests/cli/test_outputs.py \
  tests/cli/test_command.py tests/cli/test_public_files.py
