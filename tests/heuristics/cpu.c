/* The heuristics in every variant that this CPU can run. */
#include <inttypes.h>
#include <stdio.h>

#include "base/random.h"
#include "kernels/flowshop/heuristics/level.h"
#include "kernels/flowshop/heuristics/portfolio.h"
#include "tests/heuristics/checks.h"

VARIANT_TABLE(GreedyKernel, flowshop_greedy);

/* The best place for the last job of `order`, by trying them all. False if there is a tie. */
static bool insert_last(const starsolve_flowshop *shop, int *order, int length) {
  int64_t least = INT64_MAX;
  int best = 0, ties = 0;
  const int job = order[length - 1];
  for (int gap = 0; gap < length; gap++) {
    int64_t ends[MAX_MACHINES] = {0}, end = 0;
    for (int i = 0; i < length; i++) {
      const uint32_t *times = shop->times + (i == gap ? job : order[i - (i > gap)]) * shop->machines;
      end = 0;
      for (int k = 0; k < shop->machines; k++) ends[k] = end = (end > ends[k] ? end : ends[k]) + times[k];
    }
    ties = end < least ? 0 : ties + (end == least);
    if (end < least) best = gap;
    if (end < least) least = end;
  }
  memmove(order + best + 1, order + best, (size_t)(length - 1 - best) * sizeof job);
  order[best] = job;
  return !ties;
}

/* NEH by its definition. False if a tie leaves the result open. */
static bool slow_neh(const starsolve_flowshop *shop, int *order) {
  int64_t lengths[MAX_JOBS] = {0}, previous = -1;
  for (int i = 0; i < shop->jobs * shop->machines; i++) lengths[i / shop->machines] += shop->times[i];
  for (int placed = 0; placed < shop->jobs; placed++) {
    int longest = 0;
    for (int job = 1; job < shop->jobs; job++) longest = lengths[job] > lengths[longest] ? job : longest;
    order[placed] = longest;
    if (lengths[longest] == previous || !insert_last(shop, order, placed + 1)) return false;
    previous = lengths[longest];
    lengths[longest] = -1;
  }
  return true;
}

/* Follows one search, and takes the first report as NEH's. */
typedef struct {
  Trial *trial;
  int64_t neh;
  int reports;
} Watch;

static void watch_report(void *context, const int *order, int64_t cost, const char *finder) {
  Watch *watch = context;
  require(cost == trial_makespan(watch->trial, order), "%s reported a false makespan", finder);
  if (watch->reports++ == 0) watch->neh = cost;
}

/* The record is wiped before each turn, so that it shows ordinary steps and not only improvements. */
static Watch watch_greedy(const GreedyKernel *kernel, Trial *trial, int turns) {
  Watch watch = {.trial = trial};
  const Attempt attempt = {.report = watch_report, .context = &watch};
  void *greedy = kernel->open(trial->shop, 1);
  require(greedy != NULL, "no memory");
  Record record = {.attempt = &attempt, .jobs = trial->shop->jobs};
  for (int turn = 0; turn < turns; turn++) {
    record.cost = INT64_MAX;
    kernel->advance(greedy, &record);
  }
  kernel->close(greedy);
  return watch;
}

static void check_greedy(const GreedyKernel *kernel, bool wide) {
  uint64_t seed = 6;
  int compared = 0;
  for (int i = 0; i < 120; i++) {
    Trial trial;
    const bool small = i % 2;
    const TimesKind kind = small ? TIMES_UNIFORM : (TimesKind)(i / 2 % TIMES_KINDS);
    trial_open(&trial, 1 + random_below(&seed, small ? 14 : 100), 1 + random_below(&seed, 35), kind, &seed);
    if (wide || trial.shop->horizon <= UINT16_MAX) {
      const Watch watch = watch_greedy(kernel, &trial, 40);
      const bool settled = slow_neh(&trial.instance, trial.order);
      require(watch.reports > 1, "shop %d: iterated greedy reported nothing", i);
      require(!settled || watch.neh == trial_makespan(&trial, trial.order), "shop %d: NEH gave %" PRId64, i, watch.neh);
      compared += settled;
    }
    trial_close(&trial);
  }
  require(compared >= 30, "only %d shops were free of ties", compared);
}

int main(void) {
  Isa best = ISA_PORTABLE;
  starsolve_error error = {""};
  require(isa_choose(&best, &error) == STARSOLVE_OK, "%s", error.message);
  for (Isa isa = ISA_PORTABLE; isa <= best && isa < ISA_COUNT; isa++) {
    const HeuristicKernel *const kernels[2] = {flowshop_cpu_heuristic(isa, false), flowshop_cpu_heuristic(isa, true)};
    check_greedy(flowshop_greedy[isa][false], false);
    check_greedy(flowshop_greedy[isa][true], true);
    check_full_beams(&flowshop_cpu_beam, flowshop_ranker(isa), 120);
    check_narrow_beams(&flowshop_cpu_beam, flowshop_ranker(isa), 4000);
    check_planned_beams(&flowshop_cpu_beam, flowshop_ranker(isa), 12);
    check_small_optima(kernels, NULL, 120);
    check_first_slices(kernels, NULL);
    printf("%s passed\n", isa_name(isa));
  }
  return 0;
}
