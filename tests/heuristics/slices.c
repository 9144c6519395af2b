/* The heuristics as the search uses them. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "tests/heuristics/checks.h"

void trial_open(Trial *trial, int jobs, int machines, TimesKind kind, uint64_t *seed) {
  trial->instance = random_shop(jobs, machines, kind, seed);
  trial->shop = shop_create(&trial->instance, (uint32_t)starsolve_flowshop_horizon(&trial->instance));
  if (!trial->shop) abort();
  trial->cost = INT64_MAX;
  trial->finder = "";
}

void trial_close(Trial *trial) {
  shop_free(trial->shop);
  free((void *)trial->instance.times);
}

int64_t trial_makespan(const Trial *trial, const int *order) {
  int64_t makespan = 0;
  starsolve_error error = {""};
  const starsolve_code code = starsolve_flowshop_check(&trial->instance, order, &makespan, NULL, &error);
  require(code == STARSOLVE_OK, "%dx%d: %s", trial->shop->jobs, trial->shop->machines, error.message);
  return makespan;
}

static void report(void *context, const int *order, int64_t cost, const char *finder) {
  Trial *trial = context;
  const int64_t makespan = trial_makespan(trial, order);
  require(cost == makespan, "%s reported %" PRId64 " for a makespan of %" PRId64, finder, cost, makespan);
  require(cost < trial->cost, "%s reported %" PRId64 " after %" PRId64, finder, cost, trial->cost);
  memcpy(trial->order, order, (size_t)trial->shop->jobs * sizeof *order);
  trial->cost = cost;
  trial->finder = finder;
}

Attempt trial_attempt(Trial *trial) {
  return (Attempt){.best = trial->cost < INT64_MAX ? trial->order : NULL,
                   .best_cost = trial->cost,
                   .report = report,
                   .context = trial};
}

/* Stops early at `goal`, but always runs the first slice. */
static void run_slices(const HeuristicKernel *const kernels[2], void *stream, Trial *trial, int slices, int64_t goal) {
  const HeuristicKernel *kernel = kernels[trial->shop->horizon > UINT16_MAX];
  const Team team = {.seed = trial->shop->horizon, .count = 1};
  void *state = NULL;
  Fault fault = kernel->open(trial->shop, stream, &team, &state);
  require(!fault && state, "open: %s", fault ? fault : "no memory");
  for (int slice = 0; slice < slices && (!slice || trial->cost > goal); slice++) {
    const Attempt attempt = trial_attempt(trial);
    fault = kernel->improve(state, &attempt);
    require(!fault, "improve: %s", fault);
    require(trial->cost < INT64_MAX, "a slice left no schedule");
  }
  kernel->close(state);
}

void check_small_optima(const HeuristicKernel *const kernels[2], void *stream, int shops) {
  uint64_t seed = 1;
  for (int i = 0; i < shops; i++) {
    Trial trial;
    const int jobs = 1 + random_below(&seed, 8), machines = 1 + random_below(&seed, i % 5 ? 6 : 40);
    trial_open(&trial, jobs, machines, (TimesKind)(i % TIMES_KINDS), &seed);
    const int64_t optimum = brute_force(&trial.instance).makespan;
    run_slices(kernels, stream, &trial, 100000, optimum);
    require(trial.cost == optimum, "shop %d: %" PRId64 " is not the optimum, %" PRId64, i, trial.cost, optimum);
    /* A new worker that is handed the optimum has nothing to report. */
    run_slices(kernels, stream, &trial, 30, -1);
    trial_close(&trial);
  }
}

void check_first_slices(const HeuristicKernel *const kernels[2], void *stream) {
  static const int sizes[][3] = {{MAX_JOBS, MAX_MACHINES, 3},
                                 {MAX_JOBS, 1, 300},
                                 {2, MAX_MACHINES, 50},
                                 {33, 17, 200},
                                 {64, 4, 200},
                                 {130, 33, 200}};
  uint64_t seed = 2;
  for (size_t i = 0; i < sizeof sizes / sizeof sizes[0]; i++) {
    for (int huge = 0; huge < 2; huge++) {
      Trial trial;
      trial_open(&trial, sizes[i][0], sizes[i][1], huge ? TIMES_HUGE : TIMES_SPARSE, &seed);
      run_slices(kernels, stream, &trial, sizes[i][2], -1);
      trial_close(&trial);
    }
  }
}
