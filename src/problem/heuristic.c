#include <stdlib.h>

#include "base/random.h"
#include "problem/adapter.h"

typedef struct {
  const Adapter *adapter;
  uint64_t seed;
  max_align_t state[];
} Worker;

static Fault open_worker(const void *model, void *stream, const Team *team, void **opened) {
  (void)stream;
  const Adapter *adapter = model;
  Worker *worker = calloc(1, sizeof *worker + adapter->user->heuristic_bytes);
  if (!worker) return "out of memory";
  uint64_t seed = team->seed;
  worker->adapter = adapter;
  worker->seed = random_next(&seed) + (uint64_t)team->index;
  *opened = worker;
  return NULL;
}

static Fault improve(void *opaque, const Attempt *attempt) {
  Worker *worker = opaque;
  const starsolve_attempt slice = {.state = worker->state,
                                   .seed = worker->seed,
                                   .seconds = attempt->seconds,
                                   .best = attempt->best,
                                   .best_cost = attempt->best_cost,
                                   .lower_bound = attempt->lower_bound,
                                   .report = attempt->report,
                                   .context = attempt->context};
  worker->adapter->user->heuristic(worker->adapter->tree.model, &slice);
  return NULL;
}

const HeuristicKernel adapter_heuristic = {open_worker, improve, free};
