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
  uint16_t jobs[MAX_JOBS + BIT_LIST_SLACK]; /* unscheduled in some lane, ascending */
  /* By index in `jobs`: the lanes where it is unscheduled, where its twin is also placed, and where it survives. */
  Mask member[MAX_JOBS], ready[MAX_JOBS], alive[2][MAX_JOBS];
  Lanes latest[2][MAX_MACHINES];
} Children;

OPERATOR void list_jobs(const Tables *tables, const Lanes *block, Children *restrict children) {
  uint16_t *end = children->jobs;
  for (int w = 0; w < tables->set_words; w++)
    end =
        list_bits(&tables->lister, end, lanes_union(block[tables->rows.jobs + w]), LANE_BITS, (unsigned)w * LANE_BITS);
  const int count = children->count = (int)(end - children->jobs);
  for (int i = 0; i < count; i++)
    children->ready[i] = children->member[i] = block_has_job(tables, block, children->jobs[i]);
  for (int i = 0; tables->shop->has_twins && i < count; i++) {
    const int twin = tables->shop->twin[children->jobs[i]];
    if (twin >= 0) children->ready[i] = mask_and_not(children->ready[i], block_has_job(tables, block, (unsigned)twin));
  }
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
    check[t] = check_begin(children->ready[first + t]);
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
  if (tables->shop->forward)
    memcpy(children->alive[BACK], children->ready, (size_t)children->count * sizeof(Mask));
  else
    bound_side(tables, block, children, BACK);
}

#endif
