/* The whole search on GPUs with separate memories. The stand-in plays them, and they run the CPU's kernel.
 * With a folder as its argument, the program instead leaves a trace there. */
#include <starpu.h>
#include <string.h>

#include "search/search.h"
#include "starsolve/flowshop.h"
#include "starsolve/flowshop_io.h"
#include "tests/runtime/harness.h"
#include "tests/runtime/stand_in.h"

enum { JOBS = 20, MACHINES = 20, OPTIMUM = 2237 }; /* of ta029 */

static const FrontierKernel *cpu_kernel;
static FrontierKernel gpu_kernel;

static void require_on_this_gpu(const Families *families) {
  REQUIRE(stand_in_owner(families->moves) == starpu_worker_get_devid(starpu_worker_get_id()));
}

static Fault open_frontier(const void *model, void *stream, void **frontier) {
  REQUIRE(stream);
  stand_in.peer_copies = 0; /* so far they measured the bus */
  return cpu_kernel->open(model, NULL, frontier);
}

static Fault absorb(void *frontier, const Families *families, uint32_t *taken) {
  require_on_this_gpu(families);
  return cpu_kernel->absorb(frontier, families, taken);
}

static Fault cut(void *frontier, Share share, Families *families, bool *empty) {
  require_on_this_gpu(families);
  return cpu_kernel->cut(frontier, share, families, empty);
}

static __typeof__(((Problem *)NULL)->prepare) own_prepare;

static starsolve_code prepare(Problem *problem, int64_t limit, Goal goal, starsolve_error *error) {
  const starsolve_code code = own_prepare(problem, limit, goal, error);
  problem->frontier[DEVICE_CUDA] = &gpu_kernel;
  return code;
}

/* The linker's --wrap puts this between the flow shop and the search. */
__typeof__(search_solve) __real_search_solve, __wrap_search_solve;

starsolve_code __wrap_search_solve(Problem *problem, const starsolve_options *options, starsolve_result *result,
                                   starsolve_error *error) {
  cpu_kernel = problem->frontier[DEVICE_CPU];
  gpu_kernel = *cpu_kernel;
  gpu_kernel.open = open_frontier;
  gpu_kernel.absorb = absorb;
  gpu_kernel.cut = cut;
  problem->frontier[DEVICE_CUDA] = &gpu_kernel;
  problem->heuristic[DEVICE_CUDA] = NULL;
  own_prepare = problem->prepare;
  problem->prepare = prepare;
  return __real_search_solve(problem, options, result, error);
}

typedef struct {
  uint64_t nodes;
  int searching_gpus;
} Outcome;

static Outcome solve(int64_t below, const char *trace) {
  uint32_t times[JOBS * MACHINES];
  starsolve_recipe recipe;
  starsolve_error error;
  REQUIRE(starsolve_taillard_recipe("ta029", &recipe) && !starsolve_flowshop_generate(&recipe, times, &error));
  starsolve_options options = starsolve_default_options();
  options.below = below;
  options.trace = trace;
  starsolve_result result;
  if (starsolve_flowshop_solve(&(starsolve_flowshop){JOBS, MACHINES, times}, NULL, &options, &result, &error) ||
      starsolve_shutdown(&error))
    fail_at(__FILE__, __LINE__, error.message);
  REQUIRE(result.status == (below > OPTIMUM ? STARSOLVE_OPTIMAL : STARSOLVE_NONE_BELOW));
  REQUIRE(result.lower_bound == OPTIMUM);
  Outcome outcome = {result.nodes, 0};
  for (int i = 0; i < result.worker_count; i++)
    outcome.searching_gpus += strcmp(result.workers[i].kind, "cuda") == 0 && result.workers[i].nodes > 0;
  starsolve_result_free(&result);
  return outcome;
}

static void require_the_cpus_tree(int gpus, const char *cpus, int searching_gpus) {
  set_variable("STARPU_NCPU", "1");
  uint64_t expected = solve(OPTIMUM, NULL).nodes;
  stand_in_install(gpus);
  set_variable("STARPU_NCPU", cpus);
  Outcome outcome = solve(OPTIMUM, NULL);
  REQUIRE(outcome.nodes == expected && outcome.searching_gpus == searching_gpus);
}

static void two_gpus_pass_parcels_directly(void) {
  require_the_cpus_tree(2, "0", 2);
  REQUIRE(stand_in.peer_copies > 0);
}

static void three_gpus_and_two_cores(void) { require_the_cpus_tree(3, "2", 3); }

static void two_workers_on_one_gpu(void) {
  set_variable("STARPU_NWORKER_PER_CUDA", "2");
  require_the_cpus_tree(1, "0", 2);
}

static void gpus_join_a_search_that_began_on_cores(void) {
  set_variable("STARPU_NCUDA", "2");
  set_variable("STARPU_NCPU", "1");
  uint64_t expected = solve(OPTIMUM, NULL).nodes;
  stand_in_install(2);
  REQUIRE(solve(OPTIMUM, NULL).nodes == expected);
}

static void under_starpus_policies(void) {
  const char *policies[] = {"lws", "eager", "dmdas"};
  for (size_t i = 0; i < sizeof policies / sizeof *policies; i++) {
    set_variable("STARPU_SCHED", policies[i]);
    stand_in_install(0);
    require_the_cpus_tree(2, "1", 2);
  }
}

static void a_solve_from_scratch(void) {
  stand_in_install(2);
  set_variable("STARPU_NCPU", "1");
  solve(STARSOLVE_NONE, NULL);
}

int main(int count, char **arguments) {
  if (count > 1) {
    stand_in_install(2);
    set_variable("STARPU_NCPU", "0");
    return solve(OPTIMUM, arguments[1]).searching_gpus != 2;
  }
  const Case cases[] = {CASE(two_gpus_pass_parcels_directly), CASE(three_gpus_and_two_cores),
                        CASE(two_workers_on_one_gpu),         CASE(gpus_join_a_search_that_began_on_cores),
                        CASE(under_starpus_policies),         CASE(a_solve_from_scratch)};
  return RUN_CASES(cases);
}
