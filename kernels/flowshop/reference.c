#include "kernels/flowshop/reference.h"

#include <string.h>

#include "kernels/flowshop/insertion/tree.h"
#include "kernels/lanes/scalar.h"
/* The operators need the lanes. */
#include "kernels/flowshop/bounds/slack.h"
#include "kernels/flowshop/bounds/two_machine.h"
#include "kernels/flowshop/operators.h"

/* The front or back after `job` is placed there. `out` may be the node's own. */
static void place(const Shop *shop, const ReferenceNode *node, int job, int side, uint32_t *out) {
  const int m = shop->machines;
  uint32_t left = 0;
  for (int i = 0; i < m; i++) {
    const int k = side == FRONT ? i : m - 1 - i;
    out[k] = left = leave_machine(left, node->edge[side][k], shop->times[job * m + k]);
  }
}

void reference_replay(const Shop *shop, const Move *path, int depth, ReferenceNode *node) {
  const int m = shop->machines;
  memcpy(node->edge[FRONT], shop->head, (size_t)m * sizeof(uint32_t));
  memcpy(node->edge[BACK], shop->tail, (size_t)m * sizeof(uint32_t));
  memcpy(node->work, shop->work, (size_t)m * sizeof(uint32_t));
  memset(node->placed, 0, (size_t)shop->jobs);
  for (int d = 0; d < depth; d++) {
    const int job = path[d] / 2, side = path[d] % 2;
    place(shop, node, job, side, node->edge[side]);
    for (int k = 0; k < m; k++) node->work[k] -= shop->times[job * m + k];
    node->placed[job] = true;
  }
}

enum { BATCH = 32 };

/* The children that place one of BATCH jobs, from `first` on. */
typedef struct {
  int first;
  bool open[BATCH][2]; /* a child that the one-machine bound keeps */
  uint32_t edge[BATCH][2][MAX_MACHINES], bound[BATCH][2];
  int best_pair[BATCH][2]; /* -1 for none */
} Batch;

/* Returns whether any child is open. */
static bool bound_one_machine(const Shop *shop, const ReferenceNode *node, int64_t limit, Batch *batch) {
  bool any = false;
  memset(batch->open, 0, sizeof batch->open);
  memset(batch->bound, 0, sizeof batch->bound);
  memset(batch->best_pair, -1, sizeof batch->best_pair);
  for (int i = 0, job = batch->first; i < BATCH && job < shop->jobs; i++, job++) {
    if (node->placed[job] || (shop->twin[job] >= 0 && !node->placed[shop->twin[job]])) continue;
    const uint32_t *times = shop_times(shop, job);
    for (int side = FRONT; side <= (shop->forward ? FRONT : BACK); side++) {
      uint32_t *edge = batch->edge[i][side], bound = 0;
      place(shop, node, job, side, edge);
      for (int k = 0; k < shop->machines; k++)
        bound = lanes_max(bound, edge[k] + node->work[k] - times[k] + node->edge[!side][k]);
      batch->bound[i][side] = bound;
      any |= batch->open[i][side] = bound < limit;
    }
  }
  return any;
}

static void bound_pair(const Shop *shop, const ReferenceNode *node, int pair, Batch *batch) {
  const int k = shop->pairs[pair].first, l = shop->pairs[pair].second;
  const PairJob *order = shop->pair_jobs + (size_t)pair * (size_t)shop->jobs, *present[MAX_JOBS];
  uint32_t paths[MAX_JOBS], earlier[MAX_JOBS], rails = node->work[l], longest = 0;
  int count = 0;
  for (int at = 0; at < shop->jobs; at++) {
    present[count] = order + at;
    count += node->placed[order[at].job] ? 0 : 1;
  }
  for (int at = 0; at < count; at++) {
    paths[at] = path_through(rails, present[at]->first + present[at]->lag);
    rails = rails_after(rails, present[at]->first, present[at]->second);
    earlier[at] = longest;
    longest = lanes_max(longest, paths[at]);
  }
  longest = 0;
  for (int at = count - 1; at >= 0; longest = lanes_max(longest, paths[at--])) {
    const uint32_t i = present[at]->job - (uint32_t)batch->first;
    const uint32_t span = span_without(earlier[at], longest, present[at]->first, present[at]->second);
    for (int side = FRONT; i < BATCH && side <= BACK; side++) {
      if (!batch->open[i][side]) continue;
      const uint32_t bound =
          span + batch->edge[i][side][side == FRONT ? k : l] + node->edge[!side][side == FRONT ? l : k];
      if (bound <= batch->bound[i][side]) continue;
      batch->bound[i][side] = bound;
      batch->best_pair[i][side] = pair;
    }
  }
}

static uint32_t weigh_side(const Shop *shop, int64_t limit, const Brood *brood, int side, int last_side) {
  if (!shop->pair_count) return (uint32_t)brood->count * (side == FRONT ? shop->front_weight[last_side] : EVEN_WEIGHT);
  uint32_t load = 0;
  for (int i = 0; i < brood->count; i++) load = add_load(load, (uint32_t)limit - brood->bounds[i], shop->slack_shift);
  return side_weight(load, shop->sides, side);
}

static void keep_survivors(const Batch *batch, int side, int64_t limit, Ballot *ballot, Brood *brood) {
  for (int i = 0; i < BATCH; i++) {
    if (!batch->open[i][side]) continue;
    if (ballot && batch->best_pair[i][side] >= 0) ballot->votes[batch->best_pair[i][side]] += ballot->weight;
    if (batch->bound[i][side] < limit) brood_add(brood, (Move)(2 * (batch->first + i) + side), batch->bound[i][side]);
  }
}

void reference_children(const Shop *shop, int64_t limit, const Move *path, int depth, Ballot *ballot, Brood *brood) {
  if (limit > shop->horizon) limit = (int64_t)shop->horizon + 1;
  if (shop->inserting) {
    insertion_children(shop, limit, path, depth, brood);
    return;
  }
  ReferenceNode node;
  Batch batch;
  Brood back;
  reference_replay(shop, path, depth, &node);
  brood->count = back.count = 0;
  for (batch.first = 0; batch.first < shop->jobs; batch.first += BATCH) {
    if (!bound_one_machine(shop, &node, limit, &batch)) continue;
    for (int pair = 0; pair < shop->pairs_at[depth]; pair++) bound_pair(shop, &node, pair, &batch);
    keep_survivors(&batch, FRONT, limit, ballot, brood);
    keep_survivors(&batch, BACK, limit, ballot, &back);
  }
  const int last_side = depth ? path[depth - 1] % 2 : FRONT;
  if (shop->forward || !prefer_back(weigh_side(shop, limit, brood, FRONT, last_side),
                                    weigh_side(shop, limit, &back, BACK, last_side), last_side == FRONT))
    return;
  brood->count = 0;
  for (int i = 0; i < back.count; i++) brood_add(brood, back.moves[i], back.bounds[i]);
}

bool reference_expand(const Shop *shop, int64_t limit, Move *family) {
  const int depth = family[FAMILY_DEPTH], room = shop->jobs - depth;
  Brood brood;
  reference_children(shop, limit, family + FAMILY_PATH, depth, NULL, &brood);
  family[FAMILY_CHILDREN] = (Move)(brood.count < room ? brood.count : room);
  memcpy(family + FAMILY_PATH + depth, brood.moves, family[FAMILY_CHILDREN] * sizeof(Move));
  return brood.count <= room;
}

void reference_order(const Shop *shop, const Move *path, int *order) {
  if (shop->inserting) {
    insertion_order(shop, path, order);
    return;
  }
  for (int d = 0, front = 0, back = shop->jobs; d < shop->jobs; d++)
    order[path[d] % 2 == FRONT ? front++ : --back] = path[d] / 2;
}

bool reference_valid(const Shop *shop, const Move *family) {
  if (shop->inserting) return insertion_valid(shop, family);
  const int depth = family[FAMILY_DEPTH];
  const Move *moves = family + FAMILY_PATH;
  bool seen[MAX_JOBS] = {false};
  for (int i = 0; i < depth + family[FAMILY_CHILDREN]; i++) {
    const int job = moves[i] / 2;
    if (job >= shop->jobs || seen[job] || (i > depth && moves[i] % 2 != moves[depth] % 2)) return false;
    seen[job] = true;
  }
  return true;
}
