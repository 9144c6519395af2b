/* Under mpirun: a program that has its own MPI, and uses the library before, in and after a cluster. */
#include <mpi.h>

#include "tests/cluster/proof.h"

static uint64_t nodes_on(int ranks) {
  starsolve_result result;
  starsolve_error error;
  if (prove(&result, &error)) fail_at(__FILE__, __LINE__, error.message);
  REQUIRE(result.status == STARSOLVE_NONE_BELOW && result.ranks == ranks && result.worker_count == ranks);
  const uint64_t nodes = result.nodes;
  starsolve_result_free(&result);
  return nodes;
}

static void take_part(int size, uint64_t expected) {
  starsolve_error error;
  starsolve_result result;
  int rank = -1;
  REQUIRE(!starsolve_cluster_join(&rank, &error));
  REQUIRE(starsolve_shutdown(&error) == STARSOLVE_FAILED);
  if (rank == 0) {
    REQUIRE(starsolve_cluster_serve(NULL, &error) == STARSOLVE_FAILED);
    REQUIRE(nodes_on(size) == expected && nodes_on(size) == expected);
  } else {
    REQUIRE(prove(&result, &error) == STARSOLVE_FAILED);
    REQUIRE(!starsolve_cluster_serve(NULL, &error));
  }
  REQUIRE(!starsolve_cluster_leave(&error));
}

int main(void) {
  int level = 0, size = 0;
  set_variable("STARPU_NCPU", "1");
  set_variable("STARPU_NCUDA", "0");
  REQUIRE(MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &level) == MPI_SUCCESS);
  REQUIRE(MPI_Comm_size(MPI_COMM_WORLD, &size) == MPI_SUCCESS && size > 1);
  const uint64_t expected = nodes_on(1);
  take_part(size, expected);
  REQUIRE(nodes_on(1) == expected);
  take_part(size, expected);
  REQUIRE(MPI_Barrier(MPI_COMM_WORLD) == MPI_SUCCESS);
  return MPI_Finalize() != MPI_SUCCESS;
}
