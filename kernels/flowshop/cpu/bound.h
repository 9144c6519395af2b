/* Bounds the children of a block's nodes on both sides, job by job.
 *
 * All lanes try the same job at once, so a time is one broadcast load whatever the number of jobs. Nodes of a block
 * are close relatives, and their jobs together are not many more than each one's own. */
#ifndef STARSOLVE_CPU_BOUND_H
#define STARSOLVE_CPU_BOUND_H

#include "kernels/flowshop/cpu/sift.h"

enum { TILE = 6 }; /* jobs in flight: enough to hide latency, and AVX-512 has seven mask registers */

typedef enum { FRONT_ONLY, BACK_ONLY, BOTH_SIDES } Sides;

typedef struct {
  int count;
  uint16_t jobs[MAX_JOBS + BIT_LIST_SLACK]; /* that some lane may place next, ascending */
  Mask alive[2][MAX_JOBS];                  /* by side and index in `jobs`: the lanes that may */
  uint16_t every[MAX_JOBS];                 /* index */
} Children;

/* From each side's set of jobs. */
OPERATOR void list_jobs(const Tables *tables, const Lanes *block, const Lanes *front, const Lanes *back,
                        Children *restrict children) {
  uint16_t *end = children->jobs;
  for (int w = 0; w < tables->set_words; w++)
    end = list_bits(&tables->lister, end, lanes_union(front[w] | back[w]), LANE_BITS, (unsigned)w * LANE_BITS);
  const int count = children->count = (int)(end - children->jobs);
  for (int i = 0; i < count; i++) {
    const Mask at_front = set_has_job(front, children->jobs[i]), at_back = set_has_job(back, children->jobs[i]);
    children->alive[FRONT][i] = at_front;
    children->alive[BACK][i] = at_back;
  }
  for (int i = 0; tables->shop->has_twins && i < count; i++)
    for (int side = FRONT; side <= BACK; side++)
      children->alive[side][i] = without_waiting(tables, block, children->jobs[i], children->alive[side][i]);
}

/* A start on a side's first machine is the node's own front or back, which its parent has tested. A chain of
 * comparisons waits on itself, so the back gathers its excesses instead, which fills those waits. */
OPERATOR void bound_tile(const Tables *tables, const Lanes *block, const Candidates *candidates,
                         Children *restrict children, const uint16_t *indices, const int size, const Sides sides) {
  const long m = tables->machines;
  const Lanes *front = block, *back = block + m;
  const uint32_t *times[TILE];
  Lanes front_start[TILE], back_start[TILE], back_excess[TILE];
  Check front_check[TILE];
#pragma GCC unroll 8
  for (int t = 0; t < size; t++) {
    times[t] = tables->by_job + children->jobs[indices[t]] * m;
    front_start[t] = front[0];
    back_start[t] = back[0];
    front_check[t] = check_begin(children->alive[FRONT][indices[t]]);
    back_excess[t] = (Lanes){0};
  }
#pragma GCC unroll 2
  for (long k = 1; k < m; k++) {
#pragma GCC unroll 8
    for (int t = 0; t < size; t++) {
      if (sides != BACK_ONLY) {
        front_start[t] = start_on_machine(front_start[t], lanes_splat(times[t][k - 1]), front[k]);
        front_check[t] = check_at_most(front_check[t], front_start[t], candidates->latest[FRONT][k]);
      }
      if (sides == FRONT_ONLY) continue;
      back_start[t] = start_on_machine(back_start[t], lanes_splat(times[t][m - k]), back[k]);
      back_excess[t] = note_excess(back_excess[t], back_start[t], candidates->latest[BACK][k]);
    }
  }
#pragma GCC unroll 8
  for (int t = 0; t < size; t++) {
    if (sides != BACK_ONLY) children->alive[FRONT][indices[t]] = check_end(front_check[t]);
    Mask *alive = &children->alive[BACK][indices[t]];
    if (sides != FRONT_ONLY) *alive = mask_and(*alive, lanes_equal(back_excess[t], (Lanes){0}));
  }
}

OPERATOR void bound_jobs(const Tables *tables, const Lanes *block, const Candidates *candidates, Children *children,
                         const uint16_t *indices, int count, const Sides sides) {
  int first = 0;
  for (; first + TILE <= count; first += TILE)
    bound_tile(tables, block, candidates, children, indices + first, TILE, sides);
    /* Unrolled, so that each size is compiled apart. */
#pragma GCC unroll 8
  for (int size = 1; size < TILE; size++)
    if (first + size == count) bound_tile(tables, block, candidates, children, indices + first, size, sides);
}

OPERATOR void bound_side(const Tables *tables, const Lanes *block, const Candidates *candidates, Children *children,
                         bool sifted, const int side) {
  uint16_t wanted[MAX_JOBS + 1];
  int count = sifted ? 0 : children->count;
  for (int i = 0; sifted && i < children->count; i++) {
    wanted[count] = (uint16_t)i;
    count += mask_bits(children->alive[side][i]) != 0;
  }
  bound_jobs(tables, block, candidates, children, sifted ? wanted : children->every, count,
             side == FRONT ? FRONT_ONLY : BACK_ONLY);
}

OPERATOR void bound_by_job(const Tables *tables, const Lanes *block, const Candidates *candidates, bool sifted,
                           Children *restrict children) {
  if (sifted)
    list_jobs(tables, block, candidates->jobs[FRONT], candidates->jobs[BACK], children);
  else
    list_jobs(tables, block, block + tables->rows.jobs, block + tables->rows.jobs, children);
  /* Only AVX-512 has the registers for both sides at once. */
  if (sizeof(Lanes) == 64 && !tables->shop->forward) {
    bound_jobs(tables, block, candidates, children, children->every, children->count, BOTH_SIDES);
    return;
  }
  bound_side(tables, block, candidates, children, sifted, FRONT);
  if (!tables->shop->forward) bound_side(tables, block, candidates, children, sifted, BACK);
}

/* Chooses the sides, and lists their survivors from `end` on. Returns the list's new end. */
OPERATOR uint16_t *prune_by_job(const Tables *tables, Lanes *block, const Children *children, uint16_t *end) {
  Lanes front = {0}, back = {0};
  for (int i = 0; i < children->count; i++) {
    front = lanes_select(children->alive[FRONT][i], front + 1, front);
    back = lanes_select(children->alive[BACK][i], back + 1, back);
  }
  const uint32_t at_back = mask_bits(block_choose_sides(tables, block, front, back));
  for (int i = 0, count = children->count; i < count; i++) {
    const uint32_t parents =
        (mask_bits(children->alive[BACK][i]) & at_back) | (mask_bits(children->alive[FRONT][i]) & ~at_back);
    end = list_bits(&tables->lister, end, parents, LANES, children->jobs[i] * (unsigned)LANES);
  }
  return end;
}

#endif
