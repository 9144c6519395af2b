#include "kernels/flowshop/heuristics/portfolio.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/random.h"
#include "kernels/flowshop/heuristics/planner.h"

/* The arms that share the time are the beam's scopes, and iterated greedy. */
enum { GREEDY = SCOPE_WINDOW + 1, ARMS };

/* A GPU waits while its host runs iterated greedy. */
static const double ON_CPU[ARMS] = {1, 1, 0.6}, ON_GPU[ARMS] = {1, 0.3, 0.03};
static const double WIN_BONUS = 3, WIN_MEMORY = 0.8;

typedef struct {
  const GreedyKernel *kernel;
  void *greedy;
  Planner *planner;
  Record record;
  bool on_gpu, neh_ended;
  double wins[ARMS];  /* each arm's part of the recent improvements, at most 1 in all */
  double spent[ARMS]; /* seconds, over the share that the arm then had */
} Portfolio;

void portfolio_close(void *state) {
  Portfolio *portfolio = state;
  if (!portfolio) return;
  portfolio->kernel->close(portfolio->greedy);
  planner_close(portfolio->planner);
  free(portfolio);
}

Fault portfolio_open(const Shop *shop, const Methods *methods, const Team *team, void **state) {
  Portfolio *portfolio = calloc(1, sizeof *portfolio);
  *state = NULL;
  if (!portfolio) return "out of memory";
  uint64_t random = team->seed;
  random = random_next(&random) + 2 * (uint64_t)team->index + methods->on_gpu;
  portfolio->on_gpu = methods->on_gpu;
  portfolio->record.jobs = shop->jobs;
  portfolio->record.cost = INT64_MAX;
  portfolio->kernel = methods->greedy;
  portfolio->greedy = methods->greedy->open(shop, random_next(&random));
  Fault fault = planner_open(shop, methods->beam, methods->device, random_next(&random), &portfolio->planner);
  if (!fault && (!portfolio->greedy || (!portfolio->planner && !methods->on_gpu))) fault = "out of memory";
  if (fault || !portfolio->planner)
    portfolio_close(portfolio);
  else
    *state = portfolio;
  return fault;
}

static double share(const Portfolio *portfolio, int arm) {
  return (portfolio->on_gpu ? ON_GPU : ON_CPU)[arm] * (1 + WIN_BONUS * portfolio->wins[arm]);
}

/* The two scopes take turns by whole runs, so greedy measures itself against both together. */
static int choose_arm(const Portfolio *portfolio) {
  const double *spent = portfolio->spent, whole = share(portfolio, SCOPE_WHOLE),
               window = share(portfolio, SCOPE_WINDOW);
  if (spent[GREEDY] * (whole + window) < spent[SCOPE_WHOLE] * whole + spent[SCOPE_WINDOW] * window) return GREEDY;
  return spent[SCOPE_WINDOW] < spent[SCOPE_WHOLE] ? SCOPE_WINDOW : SCOPE_WHOLE;
}

/* Runs the arm that is due, and moves `*now` on. */
static Fault take_turn(Portfolio *portfolio, double *now) {
  Record *record = &portfolio->record;
  const int64_t cost = record->cost;
  const double start = *now;
  int arm = choose_arm(portfolio);
  bool stalled = false;
  if (arm != GREEDY) {
    Scope scope = (Scope)arm;
    const Fault fault = planner_advance(portfolio->planner, record, &scope, &stalled);
    if (fault) return fault;
    arm = (int)scope;
  }
  if (arm == GREEDY || stalled) portfolio->kernel->advance(portfolio->greedy, record);
  *now = clock_seconds();
  portfolio->spent[arm] += (*now - start) / share(portfolio, arm);
  if (record->cost == cost) return NULL;
  for (int other = 0; other < ARMS; other++) portfolio->wins[other] *= WIN_MEMORY;
  portfolio->wins[arm] += 1 - WIN_MEMORY;
  return NULL;
}

Fault portfolio_improve(void *state, const Attempt *attempt) {
  Portfolio *portfolio = state;
  Record *record = &portfolio->record;
  double now = clock_seconds();
  const double deadline = now + attempt->seconds;
  record_begin(record, attempt);
  Fault fault = NULL;
  while (!fault && record->cost > attempt->lower_bound) {
    /* A GPU starts from any schedule, rather than wait for its host. */
    if (portfolio->neh_ended || (portfolio->on_gpu && record->cost < INT64_MAX)) {
      fault = take_turn(portfolio, &now);
    } else {
      portfolio->neh_ended = portfolio->kernel->advance(portfolio->greedy, record);
      now = clock_seconds();
    }
    if (now >= deadline) break;
  }
  if (record->cost == INT64_MAX) portfolio->kernel->draft(portfolio->greedy, record);
  return fault;
}
