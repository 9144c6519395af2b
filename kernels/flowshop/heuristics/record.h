/* The best schedule known during one slice, and when that slice ends. */
#ifndef STARSOLVE_HEURISTICS_RECORD_H
#define STARSOLVE_HEURISTICS_RECORD_H

#include "base/clock.h"
#include "kernels/heuristic.h"

typedef struct {
  const Attempt *attempt;
  int64_t cost; /* INT64_MAX until there is a schedule */
  double deadline;
} Record;

static inline Record record_begin(const Attempt *attempt) {
  const Record record = {attempt, attempt->best ? attempt->best_cost : INT64_MAX, clock_seconds() + attempt->seconds};
  return record;
}

static inline void record_offer(Record *record, const int *order, int64_t cost, const char *finder) {
  if (cost >= record->cost) return;
  record->cost = cost;
  record->attempt->report(record->attempt->context, order, cost, finder);
}

static inline bool record_is_optimal(const Record *record) { return record->cost <= record->attempt->lower_bound; }

static inline bool slice_is_over(const Record *record) {
  return record_is_optimal(record) || clock_seconds() >= record->deadline;
}

#endif
