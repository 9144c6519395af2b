/* The calling thread sets a solve up, and then only reports. */
#include <stdlib.h>

#include "admm/run.h"
#include "base/clock.h"
#include "runtime/runtime.h"
#include "runtime/usage.h"

static const double REPORT_SECONDS = 0.1;

starsolve_admm_options starsolve_admm_default_options(void) {
  return (starsolve_admm_options){.tolerance = 1e-6,
                                  .max_iterations = 100000,
                                  .time_limit = INFINITY,
                                  .rho = 1,
                                  .adaptive = true,
                                  .rho_growth = 1,
                                  .dual_step = 1,
                                  .gpu_share = -1};
}

void starsolve_admm_result_free(starsolve_admm_result *result) {
  point_free(&result->point);
  free(result->usage.workers);
  *result = (starsolve_admm_result){0};
}

/* A default mutex fails only when it is misused, and waking early is harmless. */
static void watch(AdmmSolve *solve) {
  const starsolve_admm_options *o = solve->plan->options;
  for (bool running = true; running;) {
    const double until = clock_seconds() + REPORT_SECONDS;
    const struct timespec time = {(time_t)until, (long)(1e9 * (until - floor(until)))};
    (void)pthread_mutex_lock(&solve->lock);
    if (solve->running) (void)pthread_cond_clockwait(&solve->ended, &solve->lock, CLOCK_MONOTONIC, &time);
    running = solve->running;
    starsolve_admm_progress progress = solve->progress;
    (void)pthread_mutex_unlock(&solve->lock);
    progress.seconds = clock_seconds() - solve->began;
    if (o->on_progress) o->on_progress(&progress, o->user);
  }
}

static starsolve_code iterate(AdmmSolve *solve, starsolve_error *error) {
  const AdmmPlan *plan = solve->plan;
  starsolve_admm_result *result = solve->result;
  Run *runs = calloc((size_t)plan->runs, sizeof *runs);
  bool open = runs && point_allocate(plan, &result->point);
  for (int i = 0; open && i < plan->runs; i++) open = admm_run_open(&runs[i], solve);
  if (open) {
    solve->running = plan->runs;
    for (int i = 0; i < plan->runs; i++) admm_run_launch(&runs[i]);
    watch(solve);
  }
  for (int i = 0; runs && i < plan->runs; i++) admm_run_close(&runs[i]);
  free(runs);
  if (!open) return OUT_OF_MEMORY(error);
  if (solve->fault) return FAILURE(error, "a task failed: %s", solve->fault);
  if (result->restarts < plan->options->restarts) result->status = STARSOLVE_ADMM_STOPPED;
  result->iterations = solve->progress.iterations;
  result->edges = plan->facts.edges;
  result->blocks = plan->part_count;
  result->bytes = plan->bytes;
  result->setup_seconds = solve->ready - solve->began;
  result->iteration_seconds = solve->last_pass - solve->ready;
  return STARSOLVE_OK;
}

static starsolve_code plan_and_iterate(AdmmPlan *plan, AdmmSolve *solve, starsolve_error *error) {
  const UsageMeter meter = usage_start();
  starsolve_code code = admm_plan_cut(plan, error);
  if (!code) code = admm_plan_build(plan, error);
  if (!code) code = iterate(solve, error);
  starsolve_error ignored;
  const starsolve_code counted = usage_finish(&meter, &solve->result->usage, code ? &ignored : error);
  admm_plan_free(plan);
  return code ? code : counted;
}

starsolve_code starsolve_admm_solve(const starsolve_admm_graph *graph, const starsolve_admm_options *options,
                                    starsolve_admm_result *result, starsolve_error *error) {
  starsolve_admm_options settled = options ? *options : starsolve_admm_default_options();
  AdmmPlan plan = {.graph = graph, .options = &settled};
  AdmmSolve solve = {
      .plan = &plan,
      .began = clock_seconds(),
      .lock = PTHREAD_MUTEX_INITIALIZER,
      .ended = PTHREAD_COND_INITIALIZER,
      .progress = {.primal_residual = INFINITY, .dual_residual = INFINITY, .rho = settled.rho, .score = NAN},
      .result = result};
  solve.deadline = solve.began + settled.time_limit;
  *result = (starsolve_admm_result){.score = NAN};
  TRY(admm_check_graph(graph, &plan.facts, error));
  TRY(admm_settle_options(graph, &plan.facts, &settled, error));
  TRY(runtime_acquire(&(RuntimeRequest){.defer_gpus = !admm_plan_wants_gpus(&plan), .trace = settled.trace}, error));
  const starsolve_code code = plan_and_iterate(&plan, &solve, error);
  runtime_release();
  if (code) starsolve_admm_result_free(result);
  return code;
}
