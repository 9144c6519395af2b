/* The costlier bounds, for the children that the one-machine bound has left. */
#ifndef STARSOLVE_CPU_COSTLY_H
#define STARSOLVE_CPU_COSTLY_H

#include "kernels/flowshop/cpu/bound.h"
#include "kernels/flowshop/two_machine.h"

typedef struct {
  int16_t index_of[MAX_JOBS]; /* in the children's jobs, else -1 */
  Lanes *leaves;              /* [index][side][machine]: the child's front or back */
  Lanes *paths;               /* [position][through this job, longest through an earlier one] */
} Costly;

static inline bool costly_open(Costly *costly, const Shop *shop) {
  if (!shop->pair_count) return true;
  costly->leaves = lanes_allocate((size_t)shop->jobs * 2 * (size_t)shop->machines);
  costly->paths = lanes_allocate((size_t)shop->jobs * 2);
  return costly->leaves && costly->paths;
}

static inline void costly_close(Costly *costly) {
  free(costly->leaves);
  free(costly->paths);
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

static inline void prepare_pairs(const Tables *tables, const Lanes *block, const Children *children,
                                 Costly *restrict costly) {
  const int m = tables->machines;
  memset(costly->index_of, -1, (size_t)tables->shop->jobs * sizeof costly->index_of[0]);
  for (int i = 0; i < children->count; i++) {
    const uint32_t *times = tables->by_job + children->jobs[i] * m;
    Lanes *leaves = costly->leaves + i * 2 * m, front = {0}, back = {0};
    costly->index_of[children->jobs[i]] = (int16_t)i;
    for (int k = 0; k < m; k++) {
      leaves[k] = front = leave_machine(front, block[k], lanes_splat(times[k]));
      leaves[2 * m - 1 - k] = back = leave_machine(back, block[m + k], lanes_splat(times[m - 1 - k]));
    }
  }
}

OPERATOR void bound_pair(const Tables *tables, const Lanes *block, Children *restrict children, Costly *restrict costly,
                         int pair, Lanes most) {
  const int n = tables->shop->jobs, m = tables->machines;
  const int k = tables->shop->pairs[pair].first, l = tables->shop->pairs[pair].second;
  const PairJob *order = tables->shop->pair_jobs + (size_t)pair * (size_t)n;
  uint16_t present[MAX_JOBS + 1];
  int count = 0;
  for (int at = 0; at < n; at++) {
    present[count] = (uint16_t)at;
    count += costly->index_of[order[at].job] >= 0;
  }

  Lanes *restrict paths = costly->paths;
  Lanes rails = block[tables->rows.work + l], longest = {0};
  for (int i = 0; i < count; i++) {
    const PairJob job = order[present[i]];
    const Mask member = children->member[costly->index_of[job.job]];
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
    const int index = costly->index_of[job.job];
    const Lanes *leaves = costly->leaves + index * 2 * m;
    const Lanes span = span_without(paths[2 * i + 1], longest, lanes_all(job.first), lanes_all(job.second));
    Mask *front = &children->alive[FRONT][index], *back = &children->alive[BACK][index];
    *front = mask_and(*front, lanes_at_most(leaves[k] + span, latest_front));
    *back = mask_and(*back, lanes_at_most(leaves[m + l] + span, latest_back));
    longest = lanes_max(longest, paths[2 * i]);
  }
}

/* Stops as soon as no lane has children left to lose. */
static void bound_costly(const Tables *tables, const Lanes *block, Children *children, Costly *costly, Lanes most) {
  const Shop *shop = tables->shop;
  Lanes pairs = {0};
  for (int lane = 0; lane < LANES; lane++) pairs[lane] = shop->pairs_at[block[tables->rows.depth][lane]];
  Mask open = open_lanes(children, shop->forward);
  for (int pair = 0;; pair++) {
    const Mask active = mask_and_not(open, lanes_at_most(pairs, lanes_all((uint32_t)pair)));
    if (!mask_bits(active)) return;
    if (pair == 0) prepare_pairs(tables, block, children, costly);
    /* A lane that uses no more pairs must lose nothing, or the tree would depend on who shares a block. */
    bound_pair(tables, block, children, costly, pair, lanes_select(active, most, lanes_all(~0U)));
    if (pair % 8 == 7) open = open_lanes(children, shop->forward);
  }
}

#endif
