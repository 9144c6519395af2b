#include "kernels/flowshop/shop.h"

#include <stdlib.h>
#include <string.h>

#include "kernels/lanes/scalar.h"
/* The operators need the lanes. */
#include "kernels/flowshop/bounds/two_machine.h"

static void find_root(Shop *shop) {
  const int m = shop->machines;
  for (int k = 0; k < m; k++) shop->head[k] = shop->tail[k] = UINT32_MAX;
  for (int job = 0; job < shop->jobs; job++) {
    const uint32_t *times = shop->times + (size_t)job * (size_t)m;
    uint32_t before = 0, after = 0;
    for (int k = 0, l = m - 1; k < m; before += times[k++], after += times[l--]) {
      if (before < shop->head[k]) shop->head[k] = before;
      if (after < shop->tail[l]) shop->tail[l] = after;
      shop->work[k] += times[k];
    }
    shop->longest_job = lanes_max(shop->longest_job, before);
  }
  shop->root_bound = shop->longest_job;
  for (int k = 0; k < m; k++)
    shop->root_bound = lanes_max(shop->root_bound, shop->head[k] + shop->work[k] + shop->tail[k]);
}

/* Makes the mean time less than 32 units. */
static int choose_slack_shift(const Shop *shop) {
  uint64_t total = 0;
  for (int k = 0; k < shop->machines; k++) total += shop->work[k];
  int shift = 0;
  while (total >> shift >= 32 * (uint64_t)shop->jobs * (uint64_t)shop->machines) shift++;
  return shift;
}

Shop *shop_create(const starsolve_flowshop *instance, uint32_t horizon) {
  Shop *shop = calloc(1, sizeof *shop);
  if (!shop) return NULL;
  shop->jobs = instance->jobs;
  shop->machines = instance->machines;
  shop->times = instance->times;
  shop->horizon = horizon;
  shop->front_weight[FRONT] = shop->front_weight[BACK] = EVEN_WEIGHT;
  find_root(shop);
  shop->slack_shift = choose_slack_shift(shop);
  memset(shop->twin, -1, sizeof shop->twin);
  return shop;
}

void shop_free(Shop *shop) {
  if (!shop) return;
  free(shop->pairs);
  free(shop->pair_jobs);
  free(shop);
}

/* Sound on both sides together: the k-th job of a kind to be placed, wherever that is, is the k-th of that kind. */
bool shop_use_twins(Shop *shop, bool use) {
  const size_t m = (size_t)shop->machines;
  const bool had_twins = shop->has_twins;
  if (use == shop->twins_sought) return false;
  shop->twins_sought = use;
  shop->has_twins = false;
  for (int job = 0; job < shop->jobs; job++) {
    const uint32_t *times = shop->times + (size_t)job * m;
    int twin = use ? job - 1 : -1;
    while (twin >= 0 && memcmp(times, shop->times + (size_t)twin * m, m * sizeof *times) != 0) twin--;
    shop->twin[job] = (int16_t)twin;
    shop->has_twins |= twin >= 0;
  }
  return shop->has_twins != had_twins;
}

/* A kept node has front + work + back under the limit on every machine, and a child's start passes its parent's
 * front by at most one job's route, which must leave a sieve's scale a spare bit. A pair's path may be longer than
 * that, but is part of some schedule. Dominance and the insertion tree say why they need twice the horizon. */
bool shop_needs_wide(const Shop *shop, int64_t limit) {
  if (shop->dominance || shop->inserting) return shop->horizon > INT16_MAX;
  const int64_t largest = shop->pair_count ? (int64_t)shop->horizon + 1 : limit + shop->longest_job;
  return (largest > UINT16_MAX && shop->horizon >= UINT16_MAX) || shop->longest_job > INT16_MAX;
}

static int compare_johnson(const void *left, const void *right) {
  const PairJob *a = left, *b = right;
  const bool a_early = a->first < a->second, b_early = b->first < b->second;
  if (a_early != b_early) return a_early ? -1 : 1;
  const int64_t order = a_early ? ((int64_t)a->first + a->lag) - ((int64_t)b->first + b->lag)
                                : ((int64_t)b->second + b->lag) - ((int64_t)a->second + a->lag);
  return order ? (order > 0) - (order < 0) : (a->job > b->job) - (a->job < b->job);
}

/* Fills `order`, and returns the pair's bound at the root. */
static uint32_t order_pair(const Shop *shop, MachinePair pair, PairJob *order) {
  for (int job = 0; job < shop->jobs; job++) {
    const uint32_t *times = shop->times + (size_t)job * (size_t)shop->machines;
    order[job] = (PairJob){(uint32_t)job, times[pair.first], 0, times[pair.second]};
    for (int k = pair.first + 1; k < pair.second; k++) order[job].lag += times[k];
  }
  qsort(order, (size_t)shop->jobs, sizeof *order, compare_johnson);
  uint32_t rails = shop->work[pair.second], span = 0;
  for (const PairJob *job = order; job < order + shop->jobs; job++) {
    span = lanes_max(span, path_through(rails, job->first + job->lag));
    rails = rails_after(rails, job->first, job->second);
  }
  return shop->head[pair.first] + span + shop->tail[pair.second];
}

static int compare_keys(const void *left, const void *right) {
  const uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
  return (a < b) - (a > b);
}

static bool resize_pairs(Shop *shop, size_t count) {
  free(shop->pairs);
  free(shop->pair_jobs);
  shop->pairs = count ? malloc(count * sizeof *shop->pairs) : NULL;
  shop->pair_jobs = count ? malloc(count * (size_t)shop->jobs * sizeof *shop->pair_jobs) : NULL;
  shop->pair_count = shop->pairs && shop->pair_jobs ? (int)count : 0;
  for (int depth = 0; depth <= shop->jobs; depth++) shop->pairs_at[depth] = (uint16_t)shop->pair_count;
  return (size_t)shop->pair_count == count;
}

static bool list_pairs(Shop *shop, bool every) {
  const size_t n = (size_t)shop->jobs, m = (size_t)shop->machines;
  if (m < 2) return true;
  const size_t count = every ? m * (m - 1) / 2 : 2 * m - 3;
  uint64_t *keys = malloc(count * sizeof *keys), *key = keys;
  const bool ready = keys && resize_pairs(shop, count);
  if (ready) {
    for (int k = 0; k < shop->machines; k++)
      for (int l = every || k == 0 ? k + 1 : shop->machines - 1; k < l && l < shop->machines; l++)
        *key++ = (uint64_t)order_pair(shop, (MachinePair){k, l}, shop->pair_jobs) << 32 | (uint64_t)(k << 16 | l);
    qsort(keys, count, sizeof *keys, compare_keys);
    shop->root_bound = lanes_max(shop->root_bound, (uint32_t)(keys[0] >> 32));
    for (size_t i = 0; i < count; i++) {
      shop->pairs[i] = (MachinePair){(uint16_t)(keys[i] >> 16), (uint16_t)keys[i]};
      order_pair(shop, shop->pairs[i], shop->pair_jobs + i * n);
    }
  }
  free(keys);
  return ready;
}

bool shop_add_pairs(Shop *shop) { return list_pairs(shop, true); }

bool shop_add_outer_pairs(Shop *shop) { return list_pairs(shop, false); }

bool shop_copy_pairs(Shop *shop, const Shop *source, const int *chosen, int count) {
  const size_t n = (size_t)shop->jobs;
  if (!resize_pairs(shop, (size_t)count)) return false;
  for (size_t i = 0; i < (size_t)count; i++) {
    shop->pairs[i] = source->pairs[chosen[i]];
    memcpy(shop->pair_jobs + i * n, source->pair_jobs + (size_t)chosen[i] * n, n * sizeof *shop->pair_jobs);
  }
  return true;
}
