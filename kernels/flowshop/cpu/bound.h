/* Bounds the children of a block's nodes on both sides.
 *
 * All lanes try the same job at once, so a time is one broadcast load whatever the number of jobs. Nodes of a block
 * are close relatives, and their unscheduled jobs together are only a few more than each one's own. */
#ifndef STARSOLVE_CPU_BOUND_H
#define STARSOLVE_CPU_BOUND_H

#include "kernels/flowshop/cpu/block.h"
#include "kernels/flowshop/two_machine.h"

enum { TILE = 6 }; /* jobs in flight: enough to hide latency, and AVX-512 has seven mask registers */

typedef struct {
  int count;
  uint16_t jobs[MAX_JOBS];                   /* unscheduled in some lane, ascending */
  Mask member[MAX_JOBS], alive[2][MAX_JOBS]; /* by index in `jobs`; `alive` by side */
  Lanes latest[2][MAX_MACHINES];
  /* For the two-machine bound only. */
  int16_t index_of[MAX_JOBS]; /* in `jobs`, else -1 */
  Lanes *leaves;              /* [index][side][machine]: the child's front or back */
  Lanes *paths;               /* [position][through this job, longest through an earlier one] */
} Children;

static inline bool children_open(Children *children, const Shop *shop) {
  if (!shop->pair_count) return true;
  children->leaves = lanes_allocate((size_t)shop->jobs * 2 * (size_t)shop->machines);
  children->paths = lanes_allocate((size_t)shop->jobs * 2);
  return children->leaves && children->paths;
}

static inline void children_close(Children *children) {
  free(children->leaves);
  free(children->paths);
}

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
  for (int k = 0; k < m; k++) {
    children->latest[FRONT][k] = latest_start(most, work[k], back[m - 1 - k]);
    children->latest[BACK][m - 1 - k] = latest_start(most, work[k], front[k]);
  }
  bound_side(tables, block, children, FRONT);
  if (!tables->shop->forward) bound_side(tables, block, children, BACK);
}

/* The lanes that still have a child on each side that may be chosen. */
OPERATOR Mask open_lanes(const Children *children, bool forward) {
  const Mask all = lanes_equal((Lanes){0}, (Lanes){0});
  Mask no_front = all, no_back = all;
  for (int i = 0; i < children->count; i++) {
    no_front = mask_and_not(no_front, children->alive[FRONT][i]);
    no_back = mask_and_not(no_back, children->alive[BACK][i]);
  }
  return mask_and_not(forward ? all : mask_and_not(all, no_back), no_front);
}

static inline void prepare_pairs(const Tables *tables, const Lanes *block, Children *restrict children) {
  const int m = tables->machines;
  memset(children->index_of, -1, (size_t)tables->shop->jobs * sizeof children->index_of[0]);
  for (int i = 0; i < children->count; i++) {
    const uint32_t *times = tables->by_job + children->jobs[i] * m;
    Lanes *leaves = children->leaves + i * 2 * m, front = {0}, back = {0};
    children->index_of[children->jobs[i]] = (int16_t)i;
    for (int k = 0; k < m; k++) {
      leaves[k] = front = leave_machine(front, block[k], lanes_splat(times[k]));
      leaves[2 * m - 1 - k] = back = leave_machine(back, block[m + k], lanes_splat(times[m - 1 - k]));
    }
  }
}

OPERATOR void bound_pair(const Tables *tables, const Lanes *block, Children *restrict children, int pair, Lanes most) {
  const int n = tables->shop->jobs, m = tables->machines;
  const int k = tables->shop->pairs[pair].first, l = tables->shop->pairs[pair].second;
  const PairJob *order = tables->shop->pair_jobs + (size_t)pair * (size_t)n;
  uint16_t present[MAX_JOBS + 1];
  int count = 0;
  for (int at = 0; at < n; at++) {
    present[count] = (uint16_t)at;
    count += children->index_of[order[at].job] >= 0;
  }

  Lanes *restrict paths = children->paths;
  Lanes rails = block[tables->rows.work + l], longest = {0};
  for (int i = 0; i < count; i++) {
    const PairJob job = order[present[i]];
    const Mask member = children->member[children->index_of[job.job]];
    const Lanes path = lanes_select(member, path_through(rails, lanes_all(job.first + job.lag)), (Lanes){0});
    rails = lanes_select(member, rails_after(rails, lanes_all(job.first), lanes_all(job.second)), rails);
    paths[2 * i] = path;
    paths[2 * i + 1] = longest;
    longest = lanes_max(longest, path);
  }

  const Lanes latest_front = lanes_excess(most, block[2 * m - 1 - l]), latest_back = lanes_excess(most, block[k]);
  longest = (Lanes){0};
  for (int i = count - 1; i >= 0; i--) {
    const PairJob job = order[present[i]];
    const int index = children->index_of[job.job];
    const Lanes *leaves = children->leaves + index * 2 * m;
    const Lanes span = span_without(paths[2 * i + 1], longest, lanes_all(job.first), lanes_all(job.second));
    Mask *front = &children->alive[FRONT][index], *back = &children->alive[BACK][index];
    *front = mask_and(*front, lanes_at_most(leaves[k] + span, latest_front));
    *back = mask_and(*back, lanes_at_most(leaves[m + l] + span, latest_back));
    longest = lanes_max(longest, paths[2 * i]);
  }
}

/* Stops as soon as no lane has children left to lose. */
static void bound_two_machine(const Tables *tables, const Lanes *block, Children *children, Lanes most) {
  const Shop *shop = tables->shop;
  Lanes pairs = {0};
  for (int lane = 0; lane < LANES; lane++) pairs[lane] = shop->pairs_at[block[tables->rows.depth][lane]];
  Mask open = open_lanes(children, shop->forward);
  for (int pair = 0;; pair++) {
    const Mask active = mask_and_not(open, lanes_at_most(pairs, lanes_all((uint32_t)pair)));
    if (!mask_bits(active)) return;
    if (pair == 0) prepare_pairs(tables, block, children);
    /* A lane that uses no more pairs must lose nothing, or the tree would depend on who shares a block. */
    bound_pair(tables, block, children, pair, lanes_select(active, most, lanes_all(~0U)));
    if (pair % 8 == 7) open = open_lanes(children, shop->forward);
  }
}

OPERATOR void bound_children(const Tables *tables, const Lanes *block, Children *children, uint32_t limit) {
  const Lanes most = lanes_all(limit - 1);
  list_jobs(tables, block, children);
  bound_one_machine(tables, block, children, most);
  if (tables->shop->pair_count) bound_two_machine(tables, block, children, most);
}

#endif
