/* Bounds the children of a block's nodes on both sides.
 *
 * All lanes try the same job at once, so a time is one broadcast load whatever the number of jobs. Nodes of a block
 * are close relatives, and their unscheduled jobs together are only a few more than each one's own. */
#ifndef STARSOLVE_CPU_BOUND_H
#define STARSOLVE_CPU_BOUND_H

#include "kernels/flowshop/cpu/block.h"

enum { TILE = 6 }; /* jobs in flight: enough to hide latency, and AVX-512 has seven mask registers */

typedef struct {
  int count;
  uint16_t jobs[MAX_JOBS + 64];              /* unscheduled in some lane, ascending; readers may run past the end */
  Mask member[MAX_JOBS], alive[2][MAX_JOBS]; /* by index in `jobs`; `alive` by side */
  Lanes latest[2][MAX_MACHINES];
} Children;

OPERATOR void list_jobs(const Tables *tables, const Lanes *block, Children *restrict children) {
  const int16_t *twins = tables->shop->twin;
  int count = 0;
  for (int w = 0; w < tables->set_words; w++) {
    const Lanes set = block[tables->rows.jobs + w];
    for (uint32_t bits = lanes_union(set); bits; bits &= bits - 1, count++) {
      const int job = w * LANE_BITS + __builtin_ctz(bits);
      Mask mask = lanes_share_bits(set, lanes_all(bits & -bits));
      children->jobs[count] = (uint16_t)job;
      children->member[count] = mask;
      if (twins[job] >= 0) mask = mask_and_not(mask, block_has_job(tables, block, (unsigned)twins[job]));
      children->alive[FRONT][count] = children->alive[BACK][count] = mask;
    }
  }
  children->count = count;
}

/* A start on the side's first machine is the node's own front or back, which its parent has tested. */
OPERATOR void bound_tile(const Tables *tables, const Lanes *block, Children *restrict children, int first,
                         const int size, const int side) {
  const int m = tables->machines;
  const Lanes *machine_free = block + side * m, *latest = children->latest[side];
  const uint32_t *times[TILE];
  Lanes start[TILE];
  Check check[TILE];
#pragma GCC unroll 8
  for (int t = 0; t < size; t++) {
    times[t] = tables->by_job + children->jobs[first + t] * m + (side == BACK ? m - 1 : 0);
    start[t] = machine_free[0];
    check[t] = check_begin(children->alive[side][first + t]);
  }
  for (long k = 1; k < m; k++) {
#pragma GCC unroll 8
    for (int t = 0; t < size; t++) {
      start[t] = start_on_machine(start[t], lanes_splat(times[t][side == BACK ? 1 - k : k - 1]), machine_free[k]);
      check[t] = check_at_most(check[t], start[t], latest[k]);
    }
  }
#pragma GCC unroll 8
  for (int t = 0; t < size; t++) children->alive[side][first + t] = check_end(check[t]);
}

OPERATOR void bound_side(const Tables *tables, const Lanes *block, Children *children, const int side) {
  int first = 0;
  for (; first + TILE <= children->count; first += TILE) bound_tile(tables, block, children, first, TILE, side);
  switch (children->count - first) {
    case 1:
      bound_tile(tables, block, children, first, 1, side);
      break;
    case 2:
      bound_tile(tables, block, children, first, 2, side);
      break;
    case 3:
      bound_tile(tables, block, children, first, 3, side);
      break;
    case 4:
      bound_tile(tables, block, children, first, 4, side);
      break;
    case 5:
      bound_tile(tables, block, children, first, 5, side);
      break;
    default:
      break;
  }
}

OPERATOR void bound_one_machine(const Tables *tables, const Lanes *block, Children *restrict children, Lanes most) {
  const int m = tables->machines;
  const Lanes *front = block, *back = block + tables->rows.back, *work = block + tables->rows.work;
  list_jobs(tables, block, children);
  for (int k = 0; k < m; k++) {
    children->latest[FRONT][k] = latest_start(most, work[k], back[m - 1 - k]);
    children->latest[BACK][m - 1 - k] = latest_start(most, work[k], front[k]);
  }
  bound_side(tables, block, children, FRONT);
  if (!tables->shop->forward) bound_side(tables, block, children, BACK);
}

#endif
