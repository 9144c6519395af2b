check_PROGRAMS += tests/cluster/shares
tests_cluster_shares_SOURCES = tests/cluster/shares.c
tests_cluster_shares_LDADD = $(runtime_test_libraries)

# test_ranks.py starts these under mpirun.
if MPI
check_PROGRAMS += tests/cluster/embedded
tests_cluster_embedded_SOURCES = tests/cluster/embedded.c
tests_cluster_embedded_LDADD = $(runtime_test_libraries)
if CUDA
check_PROGRAMS += tests/cluster/mixed
tests_cluster_mixed_SOURCES = tests/cluster/mixed.c tests/runtime/stand_in.c
tests_cluster_mixed_LDADD = $(runtime_test_libraries)
tests_cluster_mixed_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=cluster_solve
endif
endif

TESTS += tests/cluster/shares tests/cluster/test_parts.py tests/cluster/test_ranks.py tests/cluster/test_faults.py \
  tests/cluster/test_slurm.py
