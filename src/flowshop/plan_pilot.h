/* Tunes the choice of side for a long search under the one-machine bound, on a small tree under a lower limit.
 *
 * Most instances are better searched somewhat more from one end, and what helps a small tree mostly helps a large one
 * more. Only exact node counts steer the tuning, so every machine comes to the same weights. */
#ifndef STARSOLVE_PLAN_PILOT_H
#define STARSOLVE_PLAN_PILOT_H

#include "kernels/flowshop/shop.h"
#include "search/proof.h"

enum { PILOT_RUNGS = 64 };

/* Starts as zeros. It only saves work from round to round. */
typedef struct {
  Round rungs[PILOT_RUNGS]; /* trees under rising limits */
  int count;
  bool topped;
  uint32_t weights[2]; /* once tuned */
} Pilot;

/* Sets the shop's `front_weight` for a search under `limit`. `kernels` has one for each lane width. */
Fault pilot_choose(Pilot *pilot, Shop *shop, const FrontierKernel *const kernels[2], int64_t limit);

#endif
