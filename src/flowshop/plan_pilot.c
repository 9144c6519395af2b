#include "flowshop/plan_pilot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/flowshop/reference.h"

/* Tuning takes about ten pilot trees on a core, and saves a fifth of a search that a GPU runs 400 times as fast. The
 * forecast is often twice too high. Another rung costs much less, and its forecast is better. */
static const double SEARCH_PER_PILOT_NODE = 40000, SEARCH_PER_RUNG_NODE = 8000;
static const double LEAST_TELLING_NODES = 2000, RUNG_GROWTH = 3;
enum { MOST_CELLS = 10000 };

/* Steps of a fourth of a doubling. */
static const uint32_t WEIGHTS[] = {6, 7, 8, 10, 11, 13, EVEN_WEIGHT, 19, 23, 27, 32, 38, 45};
enum { WEIGHT_COUNT = sizeof WEIGHTS / sizeof WEIGHTS[0] };

typedef struct {
  Shop shop;
  const FrontierKernel *const *kernels;
  Fault fault;
} Trial;

/* Infinite if the tree has more than `most` nodes. */
static double count_nodes(Trial *trial, int64_t limit, double most) {
  Shop *shop = &trial->shop;
  Move root[FAMILY_PATH + MAX_JOBS] = {0};
  reference_expand(shop, limit, root);
  if (!root[FAMILY_CHILDREN]) return 1;
  shop->wide = shop_needs_wide(shop, limit);
  const FrontierKernel *kernel = trial->kernels[shop->wide];
  void *frontier = NULL;
  uint32_t taken = 0;
  if (!trial->fault) trial->fault = kernel->open(shop, NULL, &frontier);
  if (!trial->fault) trial->fault = kernel->absorb(frontier, &(Families){root, 1, 1}, &taken);
  double nodes = 1;
  Slice slice = {0};
  while (!trial->fault && !slice.empty && nodes <= most) {
    slice = (Slice){.interrupt = &(const int){0}, .limit = limit, .goal = GOAL_COUNT};
    trial->fault = kernel->explore(frontier, &slice);
    nodes += (double)slice.nodes;
  }
  if (frontier) kernel->close(frontier);
  return trial->fault || nodes > most ? INFINITY : nodes;
}

/* The logarithm of the growth for each unit of the limit, up to a rung. */
static double growth(const Rung *rung) {
  return log(rung->nodes / rung[-1].nodes) / (double)(rung->limit - rung[-1].limit);
}

/* False if there is no higher rung that is small enough. */
static bool add_rung(Pilot *pilot, Trial *trial) {
  const Rung *last = &pilot->rungs[pilot->count - 1];
  double step = pilot->count > 1 ? 2 * (double)(last->limit - last[-1].limit) : 1;
  if (pilot->count > 1 && growth(last) > 0) step = fmin(step, log(RUNG_GROWTH) / growth(last));
  int64_t limit = last->limit + (int64_t)fmax(1, round(step));
  for (; limit > last->limit && pilot->count < PILOT_RUNGS; limit = (last->limit + limit) / 2) {
    if (limit > trial->shop.horizon) continue;
    const double nodes = count_nodes(trial, limit, 3 * RUNG_GROWTH * last->nodes + LEAST_TELLING_NODES);
    if (isinf(nodes)) continue;
    pilot->rungs[pilot->count++] = (Rung){limit, nodes};
    return true;
  }
  pilot->topped = true;
  return false;
}

/* The rung to tune on, or NULL if the search under `limit` looks too short to repay that. */
static const Rung *climb(Pilot *pilot, Trial *trial, int64_t limit) {
  const double enough = fmax(3e4, fmin(1.5e5, 1.5e8 / (trial->shop.jobs * trial->shop.machines)));
  /* Up to some 30 jobs trees grow at a steady rate. With more, the rate itself rises with the limit. */
  const double quickening = fmax(1, fmin(1.7, trial->shop.jobs / 30.0));
  if (!pilot->count) pilot->rungs[pilot->count++] = (Rung){trial->shop.root_bound, 1};
  for (int at = 1; at < pilot->count || (!pilot->topped && add_rung(pilot, trial)); at++) {
    const Rung *rung = &pilot->rungs[at];
    if (rung->limit >= limit) break;
    if (rung->nodes < LEAST_TELLING_NODES) continue;
    /* Two rungs together smooth the growth. */
    const double rate = at > 1 ? (growth(rung) + growth(rung - 1)) / 2 : growth(rung);
    const double times = exp(quickening * rate * (double)(limit - rung->limit));
    if (rung->nodes >= enough && times < SEARCH_PER_PILOT_NODE) break;
    /* Nothing interrupts the tuning, so a rung that came out far too large gives way to the one below. */
    if (rung->nodes >= enough) return rung->nodes > RUNG_GROWTH * enough ? rung - 1 : rung;
    if (times < SEARCH_PER_RUNG_NODE) break;
  }
  return NULL;
}

/* Walks downhill along a few directions, and takes only clear gains. */
static void tune(Pilot *pilot, Trial *trial, Rung rung) {
  static const int directions[][2] = {{1, 1}, {-1, -1}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}};
  int at[2] = {WEIGHT_COUNT / 2, WEIGHT_COUNT / 2};
  for (size_t i = 0; i < sizeof directions / sizeof directions[0]; i++) {
    for (;;) {
      const int next[2] = {at[0] + directions[i][0], at[1] + directions[i][1]};
      if (next[0] < 0 || next[1] < 0 || next[0] >= WEIGHT_COUNT || next[1] >= WEIGHT_COUNT) break;
      for (int side = FRONT; side <= BACK; side++) trial->shop.front_weight[side] = WEIGHTS[next[side]];
      const double nodes = count_nodes(trial, rung.limit, 0.98 * rung.nodes);
      if (isinf(nodes)) break;
      rung.nodes = nodes;
      memcpy(at, next, sizeof at);
    }
  }
  for (int side = FRONT; side <= BACK; side++) pilot->weights[side] = WEIGHTS[at[side]];
  pilot->tuned = true;
}

Fault pilot_choose(Pilot *pilot, Shop *shop, const FrontierKernel *const kernels[2], int64_t limit) {
  shop->front_weight[FRONT] = shop->front_weight[BACK] = EVEN_WEIGHT;
  /* Below 14 jobs no tree is large enough. */
  if (shop->forward || shop->pair_count || shop->inserting || shop->jobs < 14 ||
      shop->jobs * shop->machines > MOST_CELLS)
    return NULL;
  Trial trial = {*shop, kernels, NULL};
  shop_use_twins(&trial.shop, true);
  const Rung *rung = climb(pilot, &trial, limit);
  if (rung && !pilot->tuned) tune(pilot, &trial, *rung);
  if (rung) memcpy(shop->front_weight, pilot->weights, sizeof pilot->weights);
  return trial.fault;
}
