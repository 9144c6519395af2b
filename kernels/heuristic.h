/* What the search asks of a problem's heuristics, on any device. */
#ifndef STARSOLVE_HEURISTIC_H
#define STARSOLVE_HEURISTIC_H

#include "kernels/frontier.h"

/* One slice of heuristic work. */
typedef struct {
  double seconds;
  const int *best; /* the incumbent in host memory, or NULL */
  int64_t best_cost, lower_bound;
  /* `finder` is a static name. */
  void (*report)(void *context, const int *solution, int64_t cost, const char *finder);
  void *context;
} Attempt;

typedef struct {
  uint64_t seed;
  int index, count; /* among the workers of this kind, so that they can divide the methods between them */
  bool beside_gpu;  /* a CPU worker of a run that also has a GPU */
} Team;

/* A heuristic keeps its state on one worker from slice to slice. All calls but `close` come from that worker. */
typedef struct {
  /* Leaves `*state` NULL, with no fault, where a GPU has too little free memory. */
  Fault (*open)(const void *model, void *stream, const Team *team, void **state);
  Fault (*improve)(void *state, const Attempt *attempt);
  void (*close)(void *state);
} HeuristicKernel;

#endif
