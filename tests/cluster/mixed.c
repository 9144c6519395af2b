/* Under mpirun: the ranks share out as many GPUs as the argument says, so that some get none. The stand-in plays the
 * GPUs, and they run the CPU's kernel. Cores take work but never advance, so the proof ends only if they
 * hand their work back. */
#include <starpu.h>
#include <stdlib.h>
#include <string.h>

#include "cluster/cluster.h"
#include "tests/cluster/proof.h"
#include "tests/runtime/stand_in.h"

static FrontierKernel true_kernel, gpu_kernel, slow_kernel;
static bool cores_crawl;

static Fault open_on_gpu(const void *model, void *stream, void **frontier) {
  REQUIRE(stream);
  return true_kernel.open(model, NULL, frontier);
}

static Fault crawl(void *frontier, Slice *slice) {
  (void)frontier;
  starpu_usleep(500);
  slice->nodes = slice->solutions = 0;
  slice->empty = false;
  return NULL;
}

static starsolve_code (*true_prepare)(Problem *problem, int64_t limit, Goal goal, starsolve_error *error);

static void choose_kernels(Problem *problem) {
  true_kernel = gpu_kernel = slow_kernel = *problem->frontier[DEVICE_CPU];
  gpu_kernel.open = open_on_gpu;
  slow_kernel.explore = crawl;
  problem->frontier[DEVICE_CUDA] = &gpu_kernel;
  if (cores_crawl) problem->frontier[DEVICE_CPU] = &slow_kernel;
}

static starsolve_code prepare(Problem *problem, int64_t limit, Goal goal, starsolve_error *error) {
  const starsolve_code code = true_prepare(problem, limit, goal, error);
  choose_kernels(problem);
  return code;
}

/* The linker's --wrap puts this between the flow shop and the cluster. */
__typeof__(cluster_solve) __real_cluster_solve, __wrap_cluster_solve;

starsolve_code __wrap_cluster_solve(Problem *problem, const Recipe *recipe, const starsolve_options *options,
                                    starsolve_result *result, starsolve_error *error) {
  true_prepare = problem->prepare;
  problem->prepare = prepare;
  problem->heuristic[DEVICE_CUDA] = NULL;
  choose_kernels(problem);
  return __real_cluster_solve(problem, recipe, options, result, error);
}

static void lead(int gpus, uint64_t expected) {
  starsolve_result result;
  starsolve_error error;
  if (prove(&result, &error)) fail_at(__FILE__, __LINE__, error.message);
  REQUIRE(result.status == STARSOLVE_NONE_BELOW && result.nodes == expected);
  for (const starsolve_worker *worker = result.workers; worker < result.workers + result.worker_count; worker++) {
    if (strcmp(worker->kind, "cuda") != 0) continue;
    REQUIRE(worker->rank > 0 && worker->nodes > 0);
    gpus--;
  }
  REQUIRE(gpus == 0 && result.traffic[0].parcels > 0);
  starsolve_result_free(&result);
}

int main(int count, char **arguments) {
  const char *own_rank = getenv("OMPI_COMM_WORLD_RANK");
  REQUIRE(count == 2 && own_rank);
  const int gpus = (int)strtol(arguments[1], NULL, 10);
  starsolve_result alone = {0};
  starsolve_error error;
  set_variable("STARPU_NCPU", "1");
  if (strcmp(own_rank, "0") == 0) {
    set_variable("STARPU_NCUDA", "0");
    REQUIRE(!prove(&alone, &error));
  }
  stand_in_install(gpus);
  cores_crawl = true;
  int rank = -1;
  REQUIRE(!starsolve_cluster_join(&rank, &error));
  if (rank == 0)
    lead(gpus, alone.nodes);
  else
    REQUIRE(!starsolve_cluster_serve(NULL, &error));
  starsolve_result_free(&alone);
  return starsolve_cluster_leave(&error) != STARSOLVE_OK;
}
