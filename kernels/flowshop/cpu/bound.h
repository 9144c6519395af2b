/* Bounds the children of a block's nodes on both sides.
 *
 * All lanes try the same job at once, so a time is one broadcast load whatever the number of jobs. Nodes of a block
 * are close relatives, and their unscheduled jobs together are only a few more than each one's own. */
#ifndef STARSOLVE_CPU_BOUND_H
#define STARSOLVE_CPU_BOUND_H

#include "kernels/flowshop/cpu/block.h"

enum { TILE = 6 }; /* jobs in flight: enough to hide latency, and AVX-512 has seven mask registers */

typedef enum { FRONT_ONLY, BACK_ONLY, BOTH_SIDES } Sides;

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

/* A start on a side's first machine is the node's own front or back, which its parent has tested. A chain of
 * comparisons waits on itself, so the back gathers its excesses instead, which fills those waits. */
OPERATOR void bound_tile(const Tables *tables, const Lanes *block, Children *restrict children, int first,
                         const int size, const Sides sides) {
  const long m = tables->machines;
  const Lanes *front = block, *back = block + m;
  const uint32_t *times[TILE];
  Lanes front_start[TILE], back_start[TILE], back_excess[TILE];
  Check front_check[TILE];
#pragma GCC unroll 8
  for (int t = 0; t < size; t++) {
    times[t] = tables->by_job + children->jobs[first + t] * m;
    front_start[t] = front[0];
    back_start[t] = back[0];
    front_check[t] = check_begin(children->ready[first + t]);
    back_excess[t] = (Lanes){0};
  }
#pragma GCC unroll 2
  for (long k = 1; k < m; k++) {
#pragma GCC unroll 8
    for (int t = 0; t < size; t++) {
      if (sides != BACK_ONLY) {
        front_start[t] = start_on_machine(front_start[t], lanes_splat(times[t][k - 1]), front[k]);
        front_check[t] = check_at_most(front_check[t], front_start[t], children->latest[FRONT][k]);
      }
      if (sides == FRONT_ONLY) continue;
      back_start[t] = start_on_machine(back_start[t], lanes_splat(times[t][m - k]), back[k]);
      back_excess[t] = note_excess(back_excess[t], back_start[t], children->latest[BACK][k]);
    }
  }
#pragma GCC unroll 8
  for (int t = 0; t < size; t++) {
    if (sides != BACK_ONLY) children->alive[FRONT][first + t] = check_end(front_check[t]);
    children->alive[BACK][first + t] = mask_and(children->ready[first + t], lanes_equal(back_excess[t], (Lanes){0}));
  }
}

OPERATOR void bound_jobs(const Tables *tables, const Lanes *block, Children *children, const Sides sides) {
  int first = 0;
  for (; first + TILE <= children->count; first += TILE) bound_tile(tables, block, children, first, TILE, sides);
    /* Unrolled, so that each size is compiled apart. */
#pragma GCC unroll 8
  for (int size = 1; size < TILE; size++)
    if (first + size == children->count) bound_tile(tables, block, children, first, size, sides);
}

OPERATOR void bound_one_machine(const Tables *tables, const Lanes *block, Children *restrict children, Lanes most) {
  const int m = tables->machines;
  const Lanes *front = block, *back = block + tables->rows.back, *work = block + tables->rows.work;
  list_jobs(tables, block, children);
  for (int k = 0; k < m; k++) {
    children->latest[FRONT][k] = latest_start(most, work[k], back[m - 1 - k]);
    children->latest[BACK][m - 1 - k] = latest_start(most, work[k], front[k]);
  }
  /* Only AVX-512 has the registers for both sides at once. */
  if (sizeof(Lanes) == 64 && !tables->shop->forward) {
    bound_jobs(tables, block, children, BOTH_SIDES);
    return;
  }
  bound_jobs(tables, block, children, FRONT_ONLY);
  if (!tables->shop->forward) bound_jobs(tables, block, children, BACK_ONLY);
}

#endif
