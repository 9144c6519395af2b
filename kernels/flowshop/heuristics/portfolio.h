/* One worker's heuristics: NEH first, then iterated greedy and beams, sharing its time by their recent success. */
#ifndef STARSOLVE_HEURISTICS_PORTFOLIO_H
#define STARSOLVE_HEURISTICS_PORTFOLIO_H

#include "kernels/flowshop/heuristics/beam.h"
#include "kernels/flowshop/heuristics/record.h"

typedef struct {
  void *(*open)(const Shop *shop, uint64_t seed); /* NULL where memory is short */
  /* Works for a millisecond or less. Returns whether NEH has ended. */
  bool (*advance)(void *greedy, Record *record);
  /* Offers NEH's sequence so far, followed by the jobs that it has yet to insert. */
  void (*draft)(void *greedy, Record *record);
  void (*close)(void *greedy);
} GreedyKernel;

typedef struct {
  const GreedyKernel *greedy;
  const BeamKernel *beam;
  const void *device; /* the beam's */
  bool on_gpu;
} Methods;

/* These three make a HeuristicKernel. */
Fault portfolio_open(const Shop *shop, const Methods *methods, const Team *team, void **state);
Fault portfolio_improve(void *state, const Attempt *attempt);
void portfolio_close(void *state);

#endif
