#include "kernels/flowshop/reference.h"

#include <string.h>

#include "kernels/lanes/scalar.h"
/* The operators need the lanes. */
#include "kernels/flowshop/operators.h"
#include "kernels/flowshop/two_machine.h"

typedef struct {
  uint32_t edge[2][MAX_MACHINES]; /* front and back, by machine */
  uint32_t work[MAX_MACHINES];
  bool placed[MAX_JOBS];
} Node;

/* The front or back after `job` is placed there. `out` may be the node's own. */
static void place(const Shop *shop, const Node *node, int job, int side, uint32_t *out) {
  const int m = shop->machines;
  uint32_t left = 0;
  for (int i = 0; i < m; i++) {
    const int k = side == FRONT ? i : m - 1 - i;
    out[k] = left = leave_machine(left, node->edge[side][k], shop->times[job * m + k]);
  }
}

static void replay(const Shop *shop, const Move *path, int depth, Node *node) {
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

static uint32_t pair_span(const Shop *shop, const Node *node, int pair, uint32_t without, uint32_t rails) {
  const PairJob *order = shop->pair_jobs + (size_t)pair * (size_t)shop->jobs;
  uint32_t span = 0;
  for (const PairJob *job = order; job < order + shop->jobs; job++) {
    if (node->placed[job->job] || job->job == without) continue;
    span = lanes_max(span, path_through(rails, job->first + job->lag));
    rails = rails_after(rails, job->first, job->second);
  }
  return span;
}

static bool survives(const Shop *shop, const Node *node, int depth, int job, int side, int64_t limit) {
  const uint32_t *times = shop->times + (size_t)job * (size_t)shop->machines;
  uint32_t edge[MAX_MACHINES];
  place(shop, node, job, side, edge);
  const uint32_t *front = side == FRONT ? edge : node->edge[FRONT], *back = side == BACK ? edge : node->edge[BACK];
  for (int k = 0; k < shop->machines; k++)
    if ((int64_t)front[k] + node->work[k] - times[k] + back[k] >= limit) return false;
  for (int pair = 0; pair < shop->pairs_at[depth]; pair++) {
    const int k = shop->pairs[pair].first, l = shop->pairs[pair].second;
    if ((int64_t)front[k] + pair_span(shop, node, pair, (uint32_t)job, node->work[l] - times[l]) + back[l] >= limit)
      return false;
  }
  return true;
}

void reference_expand(const Shop *shop, int64_t limit, Move *family) {
  const int depth = family[FAMILY_DEPTH];
  Move *path = family + FAMILY_PATH, children[2][MAX_JOBS];
  uint32_t count[2] = {0, 0};
  Node node;
  replay(shop, path, depth, &node);
  for (int job = 0; job < shop->jobs; job++) {
    if (node.placed[job] || (shop->twin[job] >= 0 && !node.placed[shop->twin[job]])) continue;
    for (int side = FRONT; side <= (shop->forward ? FRONT : BACK); side++)
      if (survives(shop, &node, depth, job, side, limit)) children[side][count[side]++] = (Move)(2 * job + side);
  }
  const bool last_was_front = !depth || path[depth - 1] % 2 == FRONT;
  const int side = !shop->forward && prefer_back(count[FRONT], count[BACK], last_was_front) ? BACK : FRONT;
  family[FAMILY_CHILDREN] = (Move)count[side];
  memcpy(path + depth, children[side], count[side] * sizeof(Move));
}

void reference_order(const Shop *shop, const Move *path, int *order) {
  for (int d = 0, front = 0, back = shop->jobs; d < shop->jobs; d++)
    order[path[d] % 2 == FRONT ? front++ : --back] = path[d] / 2;
}

bool reference_valid(const Shop *shop, const Move *family) {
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
