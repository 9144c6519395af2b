#include "flowshop/plan_pilot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/flowshop/reference.h"

/* Tuning takes about ten trees on a core, and saves about a fifth of the search. So it uses a small tree, and a large
 * one then confirms the weights. Only a search that takes even a GPU seconds repays tuning on the large one. */
static const double SMALL_NODES = 1.2e4, SEARCH_PER_RUNG_NODE = 100, LONG_SEARCH_NODES = 1e10, CLEAR_GAIN = 0.98;
/* The rate at which trees grow itself rises with the limit, by a factor of 0.9 to 2.6 on the way. */
static const double QUICKENING = 1.3, LEAST_TELLING_NODES = 2000, RUNG_GROWTH = 3;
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

/* Infinite if the tree has more than `most` nodes. */
static double count_nodes(Trial *trial, int64_t limit, double most) {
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
  double nodes = 1;
  Slice slice = {0};
  while (!trial->fault && !slice.empty && nodes <= most) {
    slice = (Slice){.interrupt = &(const int){0}, .limit = limit, .goal = GOAL_COUNT};
    trial->fault = kernel->explore(trial->frontier, &slice);
    nodes += (double)slice.nodes;
  }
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

/* False if the search under `limit` looks too short to repay tuning. */
static bool climb(Pilot *pilot, Trial *trial, int64_t limit, Lesson *lesson) {
  /* Nothing interrupts the tuning, so this is large enough. */
  const double large = fmax(3e4, fmin(1e5, 1e8 / (trial->shop.jobs * trial->shop.machines)));
  *lesson = (Lesson){0};
  if (!pilot->count) pilot->rungs[pilot->count++] = (Rung){trial->shop.root_bound, 1};
  for (int at = 1; at < pilot->count || (!pilot->topped && add_rung(pilot, trial)); at++) {
    const Rung *rung = &pilot->rungs[at];
    if (rung->limit >= limit || rung->nodes > RUNG_GROWTH * RUNG_GROWTH * large) break;
    if (rung->nodes < LEAST_TELLING_NODES) continue;
    /* Two rungs together smooth the growth. */
    const double rate = at > 1 ? (growth(rung) + growth(rung - 1)) / 2 : growth(rung);
    const double times = exp(QUICKENING * rate * (double)(limit - rung->limit));
    if (times < SEARCH_PER_RUNG_NODE && !lesson->tuning) break;
    if (rung->nodes < SMALL_NODES) continue;
    if (!lesson->tuning || times * rung->nodes >= LONG_SEARCH_NODES) lesson->tuning = at;
    lesson->confirming = at;
    if (rung->nodes >= large || times < SEARCH_PER_RUNG_NODE) break;
  }
  return lesson->tuning < lesson->confirming || (lesson->tuning && pilot->rungs[lesson->tuning].nodes >= large);
}

/* Walks downhill along a few directions, and takes only clear gains. */
static void tune(Trial *trial, Rung rung) {
  static const int directions[][2] = {{1, 1}, {-1, -1}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}};
  int at[2] = {WEIGHT_COUNT / 2, WEIGHT_COUNT / 2};
  for (size_t i = 0; i < sizeof directions / sizeof directions[0]; i++) {
    for (bool moved = false;; moved = true) {
      const int next[2] = {at[0] + directions[i][0], at[1] + directions[i][1]};
      if (next[0] < 0 || next[1] < 0 || next[0] >= WEIGHT_COUNT || next[1] >= WEIGHT_COUNT) break;
      for (int side = FRONT; side <= BACK; side++) trial->shop.front_weight[side] = WEIGHTS[next[side]];
      const double nodes = count_nodes(trial, rung.limit, CLEAR_GAIN * rung.nodes);
      if (isinf(nodes)) {
        i |= moved; /* the opposite direction leads back */
        break;
      }
      rung.nodes = nodes;
      memcpy(at, next, sizeof at);
    }
  }
  for (int side = FRONT; side <= BACK; side++) trial->shop.front_weight[side] = WEIGHTS[at[side]];
}

static void learn(Pilot *pilot, Trial *trial, Lesson lesson) {
  const uint32_t *weights = trial->shop.front_weight;
  const Rung large = pilot->rungs[lesson.confirming];
  tune(trial, pilot->rungs[lesson.tuning]);
  const bool confirmed = lesson.tuning == lesson.confirming ||
                         (weights[FRONT] == EVEN_WEIGHT && weights[BACK] == EVEN_WEIGHT) ||
                         isfinite(count_nodes(trial, large.limit, CLEAR_GAIN * large.nodes));
  for (int side = FRONT; side <= BACK; side++) pilot->weights[side] = confirmed ? weights[side] : EVEN_WEIGHT;
  pilot->learnt = lesson;
}

Fault pilot_choose(Pilot *pilot, Shop *shop, const FrontierKernel *const kernels[2], int64_t limit) {
  shop->front_weight[FRONT] = shop->front_weight[BACK] = EVEN_WEIGHT;
  /* Below 14 jobs no tree is large enough. */
  if (shop->forward || shop->pair_count || shop->inserting || shop->jobs < 14 ||
      shop->jobs * shop->machines > MOST_CELLS)
    return NULL;
  Trial trial = {.shop = *shop, .kernels = kernels};
  shop_use_twins(&trial.shop, true);
  Lesson lesson;
  if (climb(pilot, &trial, limit, &lesson)) {
    if (memcmp(&lesson, &pilot->learnt, sizeof lesson) != 0) learn(pilot, &trial, lesson);
    memcpy(shop->front_weight, pilot->weights, sizeof pilot->weights);
  }
  close_frontier(&trial);
  return trial.fault;
}
