/* Placing a job, in plain loops. */
#ifndef STARSOLVE_HEURISTICS_PLACE_H
#define STARSOLVE_HEURISTICS_PLACE_H

#include "kernels/flowshop/shop.h"
#include "kernels/lanes/scalar.h"

#include "kernels/flowshop/operators.h"

/* Adds a job to a front or a back, by machine, and takes it from the work. */
static inline void place_job(const Shop *shop, int job, int side, uint32_t *restrict row, uint32_t *restrict work) {
  const int m = shop->machines, step = side == FRONT ? 1 : -1;
  const uint32_t *times = shop->times + job * m;
  uint32_t left = 0;
  for (int i = 0, k = side == FRONT ? 0 : m - 1; i < m; i++, k += step) {
    row[k] = left = leave_machine(left, row[k], times[k]);
    work[k] -= times[k];
  }
}

#endif
