/* Each arrangement on GPUs with separate memories. The stand-in plays them, and they run the CPU's stages. */
#include <starpu.h>
#include <string.h>

#include "search/search.h"
#include "starsolve/flowshop.h"
#include "starsolve/flowshop_io.h"
#include "tests/runtime/harness.h"
#include "tests/runtime/stand_in.h"

enum { JOBS = 20, MACHINES = 10, OPTIMUM = 1582 }; /* of ta011 */
enum { ON_CPU = 1 << DEVICE_CPU, ON_GPU = 1 << DEVICE_CUDA, ON_BOTH = ON_CPU | ON_GPU };

static starsolve_code (*prepare)(Problem *problem, int64_t limit, Goal goal, starsolve_error *error);
static const StagedKernel *cpu_kernel;
static Staging staging;
static atomic_int places[STAGES], workspaces;
static atomic_int bounds_before_fault = -1;

static Fault open_workspace(const void *model, uint32_t most_nodes, void *stream, void **workspace) {
  REQUIRE(!stream == (starpu_worker_get_type(starpu_worker_get_id()) == STARPU_CPU_WORKER));
  workspaces++;
  return cpu_kernel->open(model, most_nodes, NULL, workspace);
}

static void close_workspace(void *workspace) {
  workspaces--;
  cpu_kernel->close(workspace);
}

static Fault run(Stage stage, void *workspace, const Batch *batch) {
  const int worker = starpu_worker_get_id();
  const bool gpu = starpu_worker_get_type(worker) == STARPU_CUDA_WORKER;
  const void *arrays[] = {batch->families, batch->origins, batch->states, batch->verdicts, batch->survivors};
  for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
    REQUIRE(!arrays[i] || stand_in_owner(arrays[i]) == (gpu ? starpu_worker_get_devid(worker) : STAND_IN_HOST));
  places[stage] |= gpu ? ON_GPU : ON_CPU;
  if (stage == STAGE_BOUND && bounds_before_fault-- == 0) return "a made-up fault";
  return cpu_kernel->stages[stage](workspace, batch);
}

static Fault branch(void *workspace, const Batch *batch) { return run(STAGE_BRANCH, workspace, batch); }
static Fault bound(void *workspace, const Batch *batch) { return run(STAGE_BOUND, workspace, batch); }
static Fault prune(void *workspace, const Batch *batch) { return run(STAGE_PRUNE, workspace, batch); }

static void substitute(Problem *problem) {
  static const StagedKernel watched = {open_workspace, {branch, bound, prune}, close_workspace};
  staging = *problem->staging;
  cpu_kernel = staging.kernels[DEVICE_CPU];
  staging.kernels[DEVICE_CPU] = staging.kernels[DEVICE_CUDA] = &watched;
  problem->staging = &staging;
}

static starsolve_code prepare_and_substitute(Problem *problem, int64_t limit, Goal goal, starsolve_error *error) {
  const starsolve_code code = prepare(problem, limit, goal, error);
  substitute(problem);
  return code;
}

/* The linker's --wrap puts this between the flow shop and the search. */
__typeof__(search_solve) __real_search_solve, __wrap_search_solve;

starsolve_code __wrap_search_solve(Problem *problem, const starsolve_options *options, starsolve_result *result,
                                   starsolve_error *error) {
  if (problem->staging) {
    prepare = problem->prepare;
    problem->prepare = prepare_and_substitute;
    problem->heuristic[DEVICE_CUDA] = NULL;
    substitute(problem);
  }
  return __real_search_solve(problem, options, result, error);
}

static starsolve_code try_solving(starsolve_flowshop_method method, int64_t below, uint64_t *nodes,
                                  starsolve_error *error) {
  uint32_t times[JOBS * MACHINES];
  starsolve_recipe recipe;
  REQUIRE(starsolve_taillard_recipe("ta011", &recipe) && !starsolve_flowshop_generate(&recipe, times, error));
  starsolve_options options = starsolve_default_options();
  options.below = below;
  method.bound = STARSOLVE_BOUND_TWO_MACHINE;
  starsolve_result result;
  acquire((RuntimeRequest){.defer_gpus = false});
  const starsolve_code code =
      starsolve_flowshop_solve(&(starsolve_flowshop){JOBS, MACHINES, times}, &method, &options, &result, error);
  finish();
  REQUIRE(workspaces == 0);
  if (code) return code;
  REQUIRE(result.lower_bound == OPTIMUM && result.cost == (below > OPTIMUM ? OPTIMUM : STARSOLVE_NONE));
  *nodes = result.nodes;
  starsolve_result_free(&result);
  return STARSOLVE_OK;
}

static uint64_t solve(starsolve_pipeline pipeline, starsolve_arrangement arrangement, int64_t below) {
  uint64_t nodes = 0;
  starsolve_error error;
  if (try_solving((starsolve_flowshop_method){.pipeline = pipeline, .arrangement = arrangement}, below, &nodes, &error))
    fail_at(__FILE__, __LINE__, error.message);
  return nodes;
}

static void require_the_fused_tree(starsolve_arrangement arrangement, int gpus, const char *cpus) {
  stand_in_install(0);
  set_variable("STARPU_NCPU", "1");
  const uint64_t expected = solve(STARSOLVE_PIPELINE_FUSED, STARSOLVE_ARRANGEMENT_FREE, OPTIMUM);
  stand_in_install(gpus);
  set_variable("STARPU_NCPU", cpus);
  REQUIRE(solve(STARSOLVE_PIPELINE_STAGED, arrangement, OPTIMUM) == expected);
}

static bool ran(int branch_on, int bound_on, int prune_on) {
  return places[STAGE_BRANCH] == branch_on && places[STAGE_BOUND] == bound_on && places[STAGE_PRUNE] == prune_on;
}

static void require_failure(starsolve_arrangement arrangement, const char *text) {
  uint64_t nodes = 0;
  starsolve_error error;
  REQUIRE(try_solving((starsolve_flowshop_method){.arrangement = arrangement}, OPTIMUM, &nodes, &error) ==
          STARSOLVE_FAILED);
  REQUIRE(strstr(error.message, text));
}

static void only_bounding_on_the_gpu(void) {
  require_the_fused_tree(STARSOLVE_ARRANGEMENT_GPU_BOUND, 1, "2");
  REQUIRE(ran(ON_CPU, ON_GPU, ON_CPU));
}

static void cores_feed_two_streams(void) {
  set_variable("STARPU_NWORKER_PER_CUDA", "2");
  require_the_fused_tree(STARSOLVE_ARRANGEMENT_GPU, 1, "1");
  REQUIRE(ran(ON_GPU, ON_GPU, ON_GPU));
}

static void two_gpus_and_no_core(void) {
  require_the_fused_tree(STARSOLVE_ARRANGEMENT_FREE, 2, "0");
  REQUIRE(ran(ON_GPU, ON_GPU, ON_GPU));
}

static void cores_beside_the_gpu(void) {
  /* The core gets work only while all of the GPU's chains have some, which a small tree does not ensure. */
  for (int tries = 0; tries < 30 && !ran(ON_BOTH, ON_BOTH, ON_BOTH); tries++)
    require_the_fused_tree(STARSOLVE_ARRANGEMENT_BESIDE, 1, "1");
  REQUIRE(ran(ON_BOTH, ON_BOTH, ON_BOTH));
}

static void under_each_policy(void) {
  const char *policies[] = {"tree", "lws", "ws", "eager", "prio", "random", "dmda"};
  for (size_t i = 0; i < sizeof policies / sizeof *policies; i++) {
    set_variable("STARPU_SCHED", policies[i]);
    require_the_fused_tree(STARSOLVE_ARRANGEMENT_FREE, 2, "1");
    for (int stage = 0; stage < STAGES; stage++) places[stage] = 0;
    require_the_fused_tree(STARSOLVE_ARRANGEMENT_GPU_BOUND, 2, "1");
    REQUIRE(ran(ON_CPU, ON_GPU, ON_CPU));
  }
}

static void a_solve_from_scratch(void) {
  stand_in_install(1);
  set_variable("STARPU_NCPU", "1");
  solve(STARSOLVE_PIPELINE_AUTO, STARSOLVE_ARRANGEMENT_GPU, STARSOLVE_NONE);
}

static void a_fault_is_no_proof(void) {
  stand_in_install(1);
  bounds_before_fault = 5;
  require_failure(STARSOLVE_ARRANGEMENT_GPU, "a made-up fault");
}

static void an_arrangement_needs_its_workers(void) {
  require_failure(STARSOLVE_ARRANGEMENT_GPU, "needs a GPU");
  stand_in_install(1);
  set_variable("STARPU_NCPU", "0");
  require_failure(STARSOLVE_ARRANGEMENT_GPU_BOUND, "needs a CPU worker");
}

int main(void) {
  const Case cases[] = {CASE(only_bounding_on_the_gpu), CASE(cores_feed_two_streams),
                        CASE(two_gpus_and_no_core),     CASE(cores_beside_the_gpu),
                        CASE(under_each_policy),        CASE(a_solve_from_scratch),
                        CASE(a_fault_is_no_proof),      CASE(an_arrangement_needs_its_workers)};
  return RUN_CASES(cases);
}
