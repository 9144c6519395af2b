/* The best schedule that a worker knows, and the slice that it reports to. */
#ifndef STARSOLVE_HEURISTICS_RECORD_H
#define STARSOLVE_HEURISTICS_RECORD_H

#include <string.h>

#include "kernels/flowshop/shop.h"
#include "kernels/heuristic.h"

typedef struct {
  const Attempt *attempt;
  int64_t cost; /* INT64_MAX until there is a schedule */
  int jobs, order[MAX_JOBS];
} Record;

static inline void record_begin(Record *record, const Attempt *attempt) {
  record->attempt = attempt;
  if (!attempt->best || attempt->best_cost >= record->cost) return;
  record->cost = attempt->best_cost;
  memcpy(record->order, attempt->best, (size_t)record->jobs * sizeof *record->order);
}

/* An equal schedule is kept but not reported, so that searches around the record drift over its plateau. */
static inline void record_offer(Record *record, const int *order, int64_t cost, const char *finder) {
  if (cost > record->cost) return;
  memcpy(record->order, order, (size_t)record->jobs * sizeof *order);
  if (cost < record->cost) record->attempt->report(record->attempt->context, order, cost, finder);
  record->cost = cost;
}

#endif
