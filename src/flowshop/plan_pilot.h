/* Tunes the choice of side for a long search under the one-machine bound, on small trees under lower limits.
 *
 * Most instances are better searched somewhat more from one end, and what helps a small tree helps a large one at
 * least as much. Only exact node counts steer the tuning, so every machine comes to the same weights. */
#ifndef STARSOLVE_PLAN_PILOT_H
#define STARSOLVE_PLAN_PILOT_H

#include "kernels/flowshop/shop.h"

enum { PILOT_RUNGS = 64 };

typedef struct {
  int64_t limit;
  double nodes;
} Rung;

typedef struct {
  int tuning, confirming; /* rungs */
} Lesson;

/* Starts as zeros. It only saves work from round to round. */
typedef struct {
  Rung rungs[PILOT_RUNGS]; /* trees under rising limits */
  int count;
  bool topped;
  Lesson learnt;
  uint32_t weights[2];
} Pilot;

/* Sets the shop's `front_weight` for a search under `limit`. `kernels` has one for each lane width. */
Fault pilot_choose(Pilot *pilot, Shop *shop, const FrontierKernel *const kernels[2], int64_t limit);

#endif
