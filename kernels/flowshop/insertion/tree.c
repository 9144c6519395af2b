#include "kernels/flowshop/insertion/tree.h"

#include <string.h>

#include "kernels/lanes/scalar.h"
/* The operators need the lanes. */
#include "kernels/flowshop/bounds/large_jobs.h"
#include "kernels/flowshop/bounds/slack.h"
#include "kernels/flowshop/operators.h"

/* Nearly every path crosses on the first and last machines, which a share within both times makes free. A larger
 * share helps paths that cross on few other machines and hurts the rest; the time a third of the way up the job's
 * sorted times gave the smallest trees. */
void insertion_set_shares(Shop *shop) {
  const int m = shop->machines;
  for (int job = 0; job < shop->jobs; job++) {
    const uint32_t *times = shop_times(shop, job);
    uint32_t share = at_most(times[0], times[m - 1]);
    for (int k = 0; k < m; k++) {
      int no_longer = 0;
      for (int l = 0; l < m; l++) no_longer += times[l] <= times[k];
      if (no_longer > m / 3) share = at_most(share, times[k]);
    }
    shop->share[job] = share;
  }
}

void partial_insert(const Shop *shop, Partial *node, Move move) {
  const int job = insertion_job(move), gap = insertion_gap(move), m = shop->machines;
  const uint32_t *times = shop_times(shop, job), share = shop->share[job];
  memmove(node->order + gap + 1, node->order + gap, (size_t)(node->depth - gap));
  node->order[gap] = (uint8_t)job;
  node->path[node->depth++] = move;
  node->loose &= ~(1ULL << job);
  node->shares -= share;
  for (int k = 0; k < m; k++) node->tolls[k] -= shortfall(share, times[k]);
}

void partial_replay(const Shop *shop, const Move *path, int depth, Partial *node) {
  *node = (Partial){0};
  for (int job = 0; job < shop->jobs; job++) {
    node->loose |= 1ULL << job;
    node->shares += shop->share[job];
    for (int k = 0; k < shop->machines; k++) node->tolls[k] += shortfall(shop->share[job], shop_times(shop, job)[k]);
  }
  for (int d = 0; d < depth; d++) partial_insert(shop, node, path[d]);
}

int partial_first_gap(const Shop *shop, const Partial *node, int job) {
  const int twin = shop->twin[job];
  if (twin < 0) return 0;
  for (int at = 0; at < node->depth; at++)
    if (node->order[at] == twin) return at + 1;
  return -1;
}

uint32_t partial_makespan(const Shop *shop, const Partial *node) {
  uint32_t front[INSERTION_MACHINES] = {0}, left = 0;
  for (int at = 0; at < node->depth; at++) {
    left = 0;
    for (int k = 0; k < shop->machines; k++)
      front[k] = left = leave_machine(left, front[k], shop_times(shop, node->order[at])[k]);
  }
  return left;
}

void partial_offer(const Shop *shop, const Partial *node, Slice *slice) {
  const uint32_t makespan = partial_makespan(shop, node);
  if (makespan >= slice->limit) return;
  slice->solutions++;
  if (slice->goal == GOAL_IMPROVE) slice->limit = makespan;
  if (slice->goal != GOAL_COUNT) slice->report(slice->context, node->path, makespan);
}

/* Takes the crossings over one job, from the given side. */
static void pass_job(const Shop *shop, int job, int side, const uint32_t *tolls, const uint32_t *before,
                     uint32_t *after) {
  const int m = shop->machines;
  const uint32_t *times = shop_times(shop, job);
  uint32_t descending = 0;
  for (int i = 0; i < m; i++) {
    const int k = side == FRONT ? i : m - 1 - i;
    after[k] = next_crossing(before[k], descending, tolls[k], times[k]);
    descending = leave_machine(descending, before[k], times[k]);
  }
}

void partial_bounds(const Shop *shop, const Partial *node, int job, uint32_t *bounds) {
  const int m = shop->machines, depth = node->depth;
  const uint32_t shares = node->shares - shop->share[job];
  uint32_t tolls[INSERTION_MACHINES], through[INSERTION_MACHINES];
  uint32_t ahead[INSERTION_JOBS][INSERTION_MACHINES], behind[INSERTION_JOBS][INSERTION_MACHINES]; /* by gap */
  for (int k = 0; k < m; k++) {
    tolls[k] = node->tolls[k] - shortfall(shop->share[job], shop_times(shop, job)[k]);
    ahead[0][k] = first_crossing(shares, tolls[k], shop->head[k]);
    behind[depth][k] = first_crossing(shares, tolls[k], shop->tail[k]);
  }
  for (int at = 0, back = depth - 1; at < depth; at++, back--) {
    pass_job(shop, node->order[at], FRONT, tolls, ahead[at], ahead[at + 1]);
    pass_job(shop, node->order[back], BACK, tolls, behind[back + 1], behind[back]);
  }
  for (int gap = 0; gap <= depth; gap++) {
    pass_job(shop, job, FRONT, tolls, ahead[gap], through);
    uint32_t longest = 0;
    for (int k = 0; k < m; k++) longest = lanes_add_max(through[k], meeting_half(behind[gap][k], tolls[k]), longest);
    bounds[gap] = lanes_excess(longest, shares);
  }
}

void insertion_children(const Shop *shop, int64_t limit, const Move *path, int depth, Brood *brood) {
  Partial node;
  partial_replay(shop, path, depth, &node);
  uint32_t least = UINT32_MAX, bounds[INSERTION_JOBS] = {0};
  brood->count = 0;
  for (int job = 0; job < shop->jobs && least; job++) {
    const int first = node.loose >> job & 1 ? partial_first_gap(shop, &node, job) : -1;
    if (first < 0) continue;
    partial_bounds(shop, &node, job, bounds);
    uint32_t load = 0;
    for (int gap = first; gap <= depth; gap++)
      load = add_load(load, lanes_excess((uint32_t)limit, bounds[gap]), shop->slack_shift);
    if (load >= least) continue;
    least = load;
    brood->count = 0;
    for (int gap = first; gap <= depth; gap++)
      if (bounds[gap] < limit) brood_add(brood, insertion_move(job, gap), bounds[gap]);
  }
}

void insertion_order(const Shop *shop, const Move *path, int *order) {
  Partial node;
  partial_replay(shop, path, shop->jobs, &node);
  for (int at = 0; at < shop->jobs; at++) order[at] = node.order[at];
}

bool insertion_valid(const Shop *shop, const Move *family) {
  const int depth = family[FAMILY_DEPTH];
  const Move *moves = family + FAMILY_PATH;
  uint64_t fixed = 0, gaps = 0;
  for (int i = 0; i < depth + family[FAMILY_CHILDREN]; i++) {
    const int job = insertion_job(moves[i]), gap = insertion_gap(moves[i]);
    if (moves[i] < INSERTION_MARK || job >= shop->jobs || fixed >> job & 1 || gap > (i < depth ? i : depth))
      return false;
    if (i < depth)
      fixed |= 1ULL << job;
    else if (job != insertion_job(moves[depth]) || gaps >> gap & 1)
      return false;
    else
      gaps |= 1ULL << gap;
  }
  return true;
}
