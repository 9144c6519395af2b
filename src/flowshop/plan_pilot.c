#include "flowshop/plan_pilot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/flowshop/reference.h"
#include "search/pacing.h"

/* Tuning takes about five trees on a core. Ten times the nodes would save only a few percent more of the search. */
static const double TUNING_NODES = 1e4, SEARCH_PER_RUNG_NODE = 40;
/* A smaller gain seldom lasts as the tree grows. Trees at a clear loss are not counted to the end. */
static const double CLEAR_GAIN = 0.85, CLEAR_LOSS = 1.5;
/* The rate at which trees grow itself rises with the limit, by a factor of 0.8 to 3 on the way. */
static const double QUICKENING = 1.3, LEAST_TELLING_NODES = 2000, RUNG_GROWTH = 2.5;
enum { MOST_CELLS = 10000 };

/* Steps of a fourth of a doubling. */
static const uint32_t WEIGHTS[] = {6, 7, 8, 10, 11, 13, EVEN_WEIGHT, 19, 23, 27, 32, 38, 45};
enum { WEIGHT_COUNT = sizeof WEIGHTS / sizeof WEIGHTS[0] };

typedef struct {
  Shop shop;
  const FrontierKernel *const *kernels;
  void *frontier; /* stays open from tree to tree, so that its sieves do */
  Fault fault;
} Trial;

static void close_frontier(Trial *trial) {
  if (trial->frontier) trial->kernels[trial->shop.wide]->close(trial->frontier);
  trial->frontier = NULL;
}

/* Zero if the tree has more than `most` nodes. */
static uint64_t count_nodes(Trial *trial, int64_t limit, double most) {
  Shop *shop = &trial->shop;
  Move root[FAMILY_PATH + MAX_JOBS] = {0};
  reference_expand(shop, limit, root);
  if (!root[FAMILY_CHILDREN]) return 1;
  if (shop->wide != shop_needs_wide(shop, limit)) close_frontier(trial);
  shop->wide = shop_needs_wide(shop, limit);
  const FrontierKernel *kernel = trial->kernels[shop->wide];
  uint32_t taken = 0;
  if (!trial->fault && !trial->frontier) trial->fault = kernel->open(shop, NULL, &trial->frontier);
  if (!trial->fault) trial->fault = kernel->absorb(trial->frontier, &(Families){root, 1, 1}, &taken);
  uint64_t nodes = 1;
  Slice slice = {0};
  while (!trial->fault && !slice.empty && (double)nodes <= most) {
    slice = (Slice){.interrupt = &(const int){0}, .limit = limit, .goal = GOAL_COUNT};
    trial->fault = kernel->explore(trial->frontier, &slice);
    nodes += slice.nodes;
  }
  return trial->fault || (double)nodes > most ? 0 : nodes;
}

/* False if there is no higher rung that is small enough. */
static bool add_rung(Pilot *pilot, Trial *trial) {
  const Round *last = &pilot->rungs[pilot->count - 1];
  int64_t limit = last->limit + pacing_step(pilot->count > 1 ? last[-1] : (Round){0}, *last, RUNG_GROWTH);
  for (; limit > last->limit && pilot->count < PILOT_RUNGS; limit = (last->limit + limit) / 2) {
    if (limit > trial->shop.horizon) continue;
    const uint64_t nodes = count_nodes(trial, limit, 2 * RUNG_GROWTH * (double)last->nodes + LEAST_TELLING_NODES);
    if (!nodes) continue;
    pilot->rungs[pilot->count++] = (Round){limit, nodes};
    return true;
  }
  pilot->topped = true;
  return false;
}

/* The rung to tune on, or zero if the search under `limit` looks too short to repay that. */
static int climb(Pilot *pilot, Trial *trial, int64_t limit) {
  if (!pilot->count) pilot->rungs[pilot->count++] = (Round){trial->shop.root_bound, 1};
  for (int at = 1; at < pilot->count || (!pilot->topped && add_rung(pilot, trial)); at++) {
    const Round rung = pilot->rungs[at];
    if (rung.limit >= limit) break;
    if ((double)rung.nodes < LEAST_TELLING_NODES) continue;
    /* Two steps together smooth the growth. */
    const double rate = pacing_growth_rate(pilot->rungs[at > 1 ? at - 2 : 0], rung);
    if (QUICKENING * rate * (double)(limit - rung.limit) < log(SEARCH_PER_RUNG_NODE)) break;
    if ((double)rung.nodes >= TUNING_NODES) return at;
  }
  return 0;
}

/* Walks downhill with equal weights, while the gain is clear. The optimum drifts with the size of the tree and its
 * sides are steep, so the answer is half a step on, towards the better neighbour. Of the two such pairs, that which
 * changes ends more often is nearly always the better. */
static void tune(Trial *trial, Round rung, uint32_t *weights) {
  double nodes[WEIGHT_COUNT] = {0};
  int at = WEIGHT_COUNT / 2, beside = at;
  nodes[at] = (double)rung.nodes;
  do {
    at = beside;
    double least = CLEAR_LOSS * nodes[at];
    for (int next = at + 1; next >= at - 1; next -= 2) {
      if (next < 0 || next >= WEIGHT_COUNT) continue;
      trial->shop.front_weight[FRONT] = trial->shop.front_weight[BACK] = WEIGHTS[next];
      if (nodes[next] == 0) nodes[next] = (double)count_nodes(trial, rung.limit, least);
      if (nodes[next] == 0 || nodes[next] >= least) continue;
      least = nodes[next];
      beside = next;
    }
  } while (nodes[beside] < CLEAR_GAIN * nodes[at]);
  weights[FRONT] = WEIGHTS[at > beside ? at : beside];
  weights[BACK] = WEIGHTS[at > beside ? beside : at];
}

Fault pilot_choose(Pilot *pilot, Shop *shop, const FrontierKernel *const kernels[2], int64_t limit) {
  shop->front_weight[FRONT] = shop->front_weight[BACK] = EVEN_WEIGHT;
  /* Below 14 jobs no tree is large enough. */
  if (shop->forward || shop->pair_count || shop->inserting || shop->jobs < 14 ||
      shop->jobs * shop->machines > MOST_CELLS)
    return NULL;
  Trial trial = {.shop = *shop, .kernels = kernels};
  shop_use_twins(&trial.shop, true);
  const int rung = climb(pilot, &trial, limit);
  if (rung) {
    if (!pilot->weights[FRONT]) tune(&trial, pilot->rungs[rung], pilot->weights);
    memcpy(shop->front_weight, pilot->weights, sizeof pilot->weights);
  }
  close_frontier(&trial);
  return trial.fault;
}
