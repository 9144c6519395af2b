#include "kernels/flowshop/shop.h"

#include <stdlib.h>
#include <string.h>

#include "kernels/lanes/scalar.h"
/* The operators need the lanes. */
#include "kernels/flowshop/two_machine.h"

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

Shop *shop_create(const starsolve_flowshop *instance, uint32_t horizon) {
  Shop *shop = calloc(1, sizeof *shop);
  if (!shop) return NULL;
  shop->jobs = instance->jobs;
  shop->machines = instance->machines;
  shop->times = instance->times;
  shop->horizon = horizon;
  find_root(shop);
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
 * front by at most one job's route. The GPU holds that difference with a sign. A pair's path may be longer than
 * that, but is part of some schedule. */
bool shop_needs_wide(const Shop *shop, int64_t limit) {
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

bool shop_add_pairs(Shop *shop) {
  const size_t n = (size_t)shop->jobs, m = (size_t)shop->machines, count = m * (m - 1) / 2;
  if (!count) return true;
  uint64_t *keys = malloc(count * sizeof *keys);
  shop->pairs = malloc(count * sizeof *shop->pairs);
  shop->pair_jobs = malloc(count * n * sizeof *shop->pair_jobs);
  if (keys && shop->pairs && shop->pair_jobs) {
    for (int k = 0; k < shop->machines; k++)
      for (int l = k + 1; l < shop->machines; l++)
        keys[shop->pair_count++] =
            (uint64_t)order_pair(shop, (MachinePair){k, l}, shop->pair_jobs) << 32 | (uint64_t)(k << 16 | l);
    qsort(keys, count, sizeof *keys, compare_keys);
    for (size_t i = 0; i < count; i++) {
      shop->pairs[i] = (MachinePair){(uint16_t)(keys[i] >> 16), (uint16_t)keys[i]};
      order_pair(shop, shop->pairs[i], shop->pair_jobs + i * n);
    }
    for (size_t depth = 0; depth <= n; depth++) shop->pairs_at[depth] = (uint16_t)count;
  }
  free(keys);
  return shop->pair_count > 0;
}
