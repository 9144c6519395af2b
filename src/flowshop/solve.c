/* The flow shop as a Problem for the search. */
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "config.h"
#include "flowshop/plan.h"
#include "flowshop/plan_pilot.h"
#include "flowshop/serve.h"
#include "flowshop/symmetry.h"
#include "kernels/flowshop/cuda/frontier.h"
#include "kernels/flowshop/heuristics/heuristics.h"
#include "kernels/flowshop/insertion/tree.h"
#include "kernels/flowshop/reference.h"
#include "kernels/flowshop/staged/staging.h"
#include "kernels/lanes/variants.h"
#include "search/pipeline_choice.h"

VARIANT_TABLE(FrontierKernel, flowshop_frontier);
VARIANT_TABLE(FrontierKernel, insertion_frontier);

typedef struct {
  Problem problem; /* first, so that the search's pointer leads back here */
  const starsolve_flowshop *instance;
  starsolve_flowshop_method method;
  Plan *plan;
  Pilot pilot;
  Staging *staging;
  Isa isa;
  bool force_wide;
} FlowShop;

/* In the staged pipeline no worker opens a frontier. */
static void choose_stages(const FlowShop *self, Problem *problem) {
  if (self->method.pipeline != STARSOLVE_PIPELINE_STAGED) return;
  flowshop_stage(problem->model, self->isa, self->staging);
  problem->staging = self->staging;
  problem->frontier[DEVICE_CPU] = problem->frontier[DEVICE_CUDA] = NULL;
}

static starsolve_code prepare(Problem *problem, int64_t limit, Goal goal, starsolve_error *error) {
  FlowShop *self = (FlowShop *)problem;
  Shop *shop = problem->model;
  const uint32_t weights[2] = {shop->front_weight[FRONT], shop->front_weight[BACK]};
  bool changed = false;
  const starsolve_code code = plan_round(self->plan, shop, limit, goal, &changed, error);
  if (code) return code;
  const Fault fault = pilot_choose(&self->pilot, shop, flowshop_frontier[self->isa], limit);
  if (fault) return FAILURE(error, "%s", fault);
  changed |= memcmp(weights, shop->front_weight, sizeof weights) != 0;
  const bool wide = self->force_wide || shop_needs_wide(shop, limit);
  problem->version += changed || wide != shop->wide;
  shop->wide = wide;
  problem->frontier[DEVICE_CPU] = (shop->inserting ? insertion_frontier : flowshop_frontier)[self->isa][wide];
#ifdef STARSOLVE_CUDA
  problem->frontier[DEVICE_CUDA] = shop->inserting ? &insertion_cuda_frontier : &flowshop_cuda_frontier;
#endif
  choose_stages(self, problem);
  return STARSOLVE_OK;
}

static bool expand(const Problem *problem, int64_t limit, Move *family) {
  return reference_expand(problem->model, limit, family);
}

static bool valid(const Problem *problem, const Move *family) {
  return plan_accepts(((const FlowShop *)problem)->plan, problem->model, family);
}

static void decode(const Problem *problem, const Move *path, int *order) {
  reference_order(problem->model, path, order);
}

static starsolve_code check(const Problem *problem, const int *order, int64_t *cost, starsolve_error *error) {
  return starsolve_flowshop_check(((const FlowShop *)problem)->instance, order, cost, NULL, error);
}

static uint64_t fingerprint(const starsolve_flowshop *instance) {
  /* FNV-1a over the numbers. */
  uint64_t hash = 0xcbf29ce484222325U ^ (uint64_t)instance->machines;
  for (int i = 0; i < instance->jobs * instance->machines; i++) hash = (hash ^ instance->times[i]) * 0x100000001b3U;
  return hash;
}

/* The fused pipeline is the faster with every bound. The stages know the two plain bounds and none of the sampled
 * methods, so `auto` is settled here, before a checkpoint records it. */
static starsolve_code choose_pipeline(FlowShop *self, starsolve_error *error) {
  starsolve_flowshop_method *method = &self->method;
  const starsolve_code code = pipeline_choose(&method->pipeline, method->arrangement, self->staging, error);
  if (method->pipeline == STARSOLVE_PIPELINE_STAGED && method->bound == STARSOLVE_BOUND_AUTO)
    method->bound = STARSOLVE_BOUND_ONE_MACHINE;
  return code;
}

static starsolve_code read_choices(FlowShop *self, starsolve_error *error) {
  static const char *const bounds[] = {"auto", "one-machine", "two-machine"}, *const branches[] = {"dynamic",
                                                                                                   "forward"};
  if ((unsigned)self->method.bound > STARSOLVE_BOUND_TWO_MACHINE ||
      (unsigned)self->method.branch > STARSOLVE_BRANCH_FORWARD)
    return BAD_INPUT(error, "the method names an unknown bound or branching");
  (void)snprintf(self->problem.settings, sizeof self->problem.settings, "--bound %s --branch %s",
                 bounds[self->method.bound], branches[self->method.branch]);
  const char *bits = getenv("STARSOLVE_LANE_BITS");
  self->force_wide = bits && strcmp(bits, "32") == 0;
  if (bits && *bits && !self->force_wide)
    return BAD_INPUT(error, "STARSOLVE_LANE_BITS is '%s'; it may only be 32", bits);
  return isa_choose(&self->isa, error);
}

static void choose_kernels(FlowShop *self) {
  Problem *problem = &self->problem;
  Shop *shop = problem->model;
  shop->wide = self->force_wide || shop_needs_wide(shop, problem->lower_bound + 1);
  problem->frontier[DEVICE_CPU] = flowshop_frontier[self->isa][shop->wide];
  problem->heuristic[DEVICE_CPU] = flowshop_cpu_heuristic(self->isa, self->force_wide || shop->horizon > UINT16_MAX);
#ifdef STARSOLVE_CUDA
  problem->frontier[DEVICE_CUDA] = &flowshop_cuda_frontier;
  problem->heuristic[DEVICE_CUDA] = &flowshop_cuda_heuristic;
#endif
  choose_stages(self, problem);
}

/* With the times, all that another rank needs. */
typedef struct {
  int jobs, machines;
  starsolve_flowshop_method method;
} Outline;

static starsolve_code solve(FlowShop *self, const starsolve_options *options, starsolve_result *result,
                            starsolve_error *error) {
  Shop *shop = self->problem.model;
  starsolve_code code = choose_pipeline(self, error);
  if (!code) code = read_choices(self, error);
  if (!code) code = plan_open(self->plan, shop, &self->method, error);
  if (code) return code;
  self->problem.lower_bound = shop->root_bound;
  choose_kernels(self);
  const Outline outline = {shop->jobs, shop->machines, self->method};
  const Recipe recipe = {&outline, self->instance->times, sizeof outline,
                         (size_t)shop->jobs * (size_t)shop->machines * sizeof *self->instance->times};
  code = cluster_solve(&self->problem, &recipe, options, result, error);
  if (code) return code;
  plan_describe(shop, result->method, sizeof result->method);
  (void)snprintf(result->kernel, sizeof result->kernel, "%s, %d-bit", isa_name(self->isa), shop->wide ? 32 : 16);
  if (!result->solutions || symmetry_multiply(shop, &result->solutions)) return STARSOLVE_OK;
  starsolve_result_free(result);
  return OUT_OF_MEMORY(error);
}

starsolve_code starsolve_flowshop_solve(const starsolve_flowshop *instance, const starsolve_flowshop_method *method,
                                        const starsolve_options *options, starsolve_result *result,
                                        starsolve_error *error) {
  starsolve_code code = starsolve_flowshop_validate(instance, error);
  if (code) return code;
  Shop *shop = shop_create(instance, (uint32_t)starsolve_flowshop_horizon(instance));
  if (!shop) return OUT_OF_MEMORY(error);
  Plan plan = {0};
  Staging staging = {0};
  FlowShop self = {.problem = {.model = shop,
                               .depth = shop->jobs,
                               .ceiling = (int64_t)shop->horizon + 1,
                               .fingerprint = fingerprint(instance),
                               .name = "flowshop",
                               .prepare = prepare,
                               .expand = expand,
                               .valid = valid,
                               .decode = decode,
                               .check = check},
                   .instance = instance,
                   .plan = &plan,
                   .staging = &staging,
                   .method = method ? *method : (starsolve_flowshop_method){0}};
  const starsolve_options defaults = starsolve_default_options();
  code = solve(&self, options ? options : &defaults, result, error);
  plan_close(&plan);
  shop_free(shop);
  return code;
}

starsolve_code flowshop_serve(const Servant *servant, const Recipe *recipe, const starsolve_options *options,
                              starsolve_result *result, starsolve_error *error) {
  (void)servant;
  const Outline *outline = recipe->head;
  const starsolve_flowshop instance = {outline->jobs, outline->machines, recipe->body};
  return starsolve_flowshop_solve(&instance, &outline->method, options, result, error);
}
