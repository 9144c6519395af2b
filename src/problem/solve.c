#include <string.h>
#include <zlib.h>

#include "base/error.h"
#include "kernels/problem/cpu_frontier.h"
#include "problem/adapter.h"
#include "search/pipeline_choice.h"

enum { MAX_NAME_BYTES = 15 };

static starsolve_code check_problem(const starsolve_problem *problem, starsolve_error *error) {
  const starsolve_kernels *cpu = problem->cpu, *cuda = problem->cuda;
  if (!problem->name || !*problem->name || strlen(problem->name) > MAX_NAME_BYTES)
    return BAD_INPUT(error, "a problem needs a name of 1 to %d bytes", MAX_NAME_BYTES);
  if (!cpu) return BAD_INPUT(error, "%s has no kernels for the CPU", problem->name);
  if (cpu->version != TREE_VERSION || (cuda && cuda->version != TREE_VERSION))
    return BAD_INPUT(error, "%s was compiled against another version of starsolve; compile it again", problem->name);
  if (cpu->device != DEVICE_CPU || (cuda && cuda->device != DEVICE_CUDA))
    return BAD_INPUT(error, "%s has its `cpu` and `cuda` kernels mixed up", problem->name);
  if (cuda && (cuda->model_bytes != cpu->model_bytes || cuda->state_bytes != cpu->state_bytes))
    return BAD_INPUT(error, "the model or the state of %s has another size on the GPU", problem->name);
  if ((problem->decode || problem->allows) && !problem->check)
    return BAD_INPUT(error, "%s has `decode` or `allows`, so it needs `check`", problem->name);
  return STARSOLVE_OK;
}

static starsolve_code check_task(const starsolve_problem *problem, const starsolve_task *task,
                                 const starsolve_options *options, starsolve_error *error) {
  if (!task->model) return BAD_INPUT(error, "the task has no model");
  if (task->depth < 1 || task->depth > STARSOLVE_MAX_DEPTH)
    return BAD_INPUT(error, "the depth is %d; it may be 1 to %d", task->depth, STARSOLVE_MAX_DEPTH);
  if (task->ceiling < 0 || task->ceiling > STARSOLVE_MAX_COST) return BAD_INPUT(error, "the ceiling is out of range");
  if (task->count && options->start) return BAD_INPUT(error, "a count has no use for a first solution");
  if (task->arrangement != STARSOLVE_ARRANGEMENT_FREE && !problem->cuda)
    return BAD_INPUT(error, "this arrangement needs a GPU, and %s has no kernels for one", problem->name);
  return STARSOLVE_OK;
}

static uint64_t fingerprint(const Tree *tree, int64_t ceiling) {
  const size_t size = tree->cpu->model_bytes;
  return (crc32_z(0, tree->model, size) << 32 | adler32_z(1, tree->model, size)) + (uint64_t)ceiling;
}

static void choose_kernels(Adapter *adapter, const starsolve_task *task) {
  const starsolve_kernels *cpu = adapter->user->cpu, *cuda = adapter->user->cuda;
  Problem *problem = &adapter->problem;
  Staging *staging = &adapter->staging;
  if (adapter->user->heuristic && !task->count) problem->heuristic[DEVICE_CPU] = &adapter_heuristic;
  if (task->pipeline != STARSOLVE_PIPELINE_STAGED) {
    problem->frontier[DEVICE_CPU] = &tree_cpu_frontier;
    problem->frontier[DEVICE_CUDA] = cuda ? cuda->frontier : NULL;
    return;
  }
  staging->kernels[DEVICE_CPU] = cpu->stages;
  staging->kernels[DEVICE_CUDA] = cuda ? cuda->stages : NULL;
  staging->state_bytes = staging->most_state_bytes = TILE_NODES * cpu->state_bytes;
  staging->verdict_bytes = TILE_NODES * sizeof(Verdict);
  problem->staging = staging;
}

static starsolve_code adapt(Adapter *adapter, starsolve_task task, starsolve_error *error) {
  const starsolve_problem *user = adapter->user;
  Problem *problem = &adapter->problem;
  *problem = (Problem){.model = adapter,
                       .depth = task.depth,
                       .spare = TREE_WIDTH + FINDING_MOVES,
                       .ceiling = task.ceiling ? task.ceiling : STARSOLVE_MAX_COST,
                       .findings = true,
                       .counts = task.count,
                       .name = user->name};
  adapter->tree = (Tree){task.model, user->cpu, task.depth, problem_stride(problem)};
  problem->fingerprint = fingerprint(&adapter->tree, problem->ceiling);
  (void)snprintf(problem->settings, sizeof problem->settings, "%s", task.count ? "a count" : "a search for the best");
  adapter_add_host_functions(problem);
  const starsolve_code code = pipeline_choose(&task.pipeline, task.arrangement, &adapter->staging, error);
  if (code) return code;
  choose_kernels(adapter, &task);
  const int64_t bound = user->cpu->examine(&adapter->tree, NULL, 0, problem->ceiling).bound;
  problem->lower_bound = bound < problem->ceiling ? bound : problem->ceiling;
  return bound >= 0 ? STARSOLVE_OK : BAD_INPUT(error, "the root of %s has a negative bound", user->name);
}

starsolve_code starsolve_solve(const starsolve_problem *problem, const starsolve_task *task,
                               const starsolve_options *options, starsolve_result *result, starsolve_error *error) {
  starsolve_options own = options ? *options : starsolve_default_options();
  own.all |= task->count;
  Adapter adapter = {.user = problem};
  starsolve_code code = check_problem(problem, error);
  if (!code) code = check_task(problem, task, &own, error);
  if (!code) code = adapt(&adapter, *task, error);
  if (code) return code;
  const Recipe recipe = {task, task->model, sizeof *task, problem->cpu->model_bytes};
  code = cluster_solve(&adapter.problem, &recipe, &own, result, error);
  if (code) return code;
  /* Nothing under the ceiling is nothing at all. */
  if (result->status == STARSOLVE_NONE_BELOW) result->lower_bound = own.below;
  (void)snprintf(result->method, sizeof result->method, "%s, %s", problem->name,
                 adapter.problem.staging ? "staged" : "fused");
  (void)snprintf(result->kernel, sizeof result->kernel, "scalar");
  return STARSOLVE_OK;
}

starsolve_code adapter_serve(const Servant *servant, const Recipe *recipe, const starsolve_options *options,
                             starsolve_result *result, starsolve_error *error) {
  const starsolve_problem *problem = servant->context;
  const starsolve_code code = check_problem(problem, error);
  if (code) return code;
  if (recipe->head_size != sizeof(starsolve_task) || recipe->body_size != problem->cpu->model_bytes)
    return FAILURE(error, "the model of %s has another size on this rank", problem->name);
  starsolve_task task = *(const starsolve_task *)recipe->head;
  task.model = recipe->body;
  return starsolve_solve(problem, &task, options, result, error);
}
