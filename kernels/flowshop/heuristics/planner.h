/* Iterative beam search: decides each run's jobs, width and guide, and learns from its result. */
#ifndef STARSOLVE_HEURISTICS_PLANNER_H
#define STARSOLVE_HEURISTICS_PLANNER_H

#include "kernels/flowshop/heuristics/beam.h"
#include "kernels/flowshop/heuristics/record.h"

typedef enum {
  SCOPE_WHOLE,
  SCOPE_WINDOW /* a stretch of the record's order, whose other jobs stay */
} Scope;

typedef struct Planner Planner;

/* Leaves `*opened` NULL, with no fault, where memory is short. */
Fault planner_open(const Shop *shop, const BeamKernel *kernel, const void *device, uint64_t seed, Planner **opened);
/* Does a little of the current run, or else of a new one. `*scope` proposes its scope and tells the one it has.
 * The record must hold a schedule. `*stalled` says that there is no memory for any run. */
Fault planner_advance(Planner *planner, Record *record, Scope *scope, bool *stalled);
void planner_close(Planner *planner);

#endif
