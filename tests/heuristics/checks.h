/* Checks that the heuristics of every device must pass. Each ends the test on a failure. */
#ifndef STARSOLVE_TESTS_HEURISTICS_CHECKS_H
#define STARSOLVE_TESTS_HEURISTICS_CHECKS_H

#include "kernels/flowshop/heuristics/beam.h"
#include "kernels/flowshop/heuristics/heuristics.h"
#include "tests/search/shops.h"

/* A random instance, and the best schedule reported for it. */
typedef struct {
  starsolve_flowshop instance;
  Shop *shop;
  int order[MAX_JOBS];
  int64_t cost; /* INT64_MAX before the first report */
  const char *finder;
} Trial;

void trial_open(Trial *trial, int jobs, int machines, TimesKind kind, uint64_t *seed);
void trial_close(Trial *trial);
/* The shortest possible slice. Its reports must be true, and better than the last. */
Attempt trial_attempt(Trial *trial);
/* By the checker, which shares no code with the kernels. */
int64_t trial_makespan(const Trial *trial, const int *order);

/* `kernels` is by whether the instance is wide. */
void check_small_optima(const HeuristicKernel *const kernels[2], void *stream, int shops);
void check_first_slices(const HeuristicKernel *const kernels[2], void *stream);

void check_full_beams(const BeamKernel *kernel, const void *device, int shops);
void check_narrow_beams(const BeamKernel *kernel, const void *device, uint32_t width);
void check_planned_beams(const BeamKernel *kernel, const void *device, int runs);

#endif
