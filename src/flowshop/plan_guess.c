/* Moves a few random jobs to their best places, over and over, and keeps the result unless it is clearly worse. */
#include "flowshop/plan_guess.h"

#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "kernels/lanes/scalar.h"
/* The operators need the lanes. */
#include "kernels/flowshop/operators.h"

/* Inserts order[length] at its best place among the jobs before it, and returns the makespan (Taillard, 1990). */
static uint32_t insert_last(const Shop *shop, int *order, int length, uint32_t *backs, uint64_t *seed) {
  const int m = shop->machines, job = order[length];
  uint32_t front[MAX_MACHINES] = {0}, *back = backs + (size_t)length * (size_t)m;
  memset(back, 0, (size_t)m * sizeof *back);
  for (int at = length - 1; at >= 0; at--) {
    const uint32_t *times = shop_times(shop, order[at]);
    uint32_t left = 0;
    back -= m;
    for (int k = m - 1; k >= 0; k--) back[k] = left = leave_machine(left, back[m + k], times[k]);
  }
  uint64_t best = UINT64_MAX; /* the makespan, then a random tie-break */
  int place = 0;
  for (int at = 0; at <= length; at++, back += m) {
    const uint32_t *own = shop_times(shop, job), *times = shop_times(shop, order[at]);
    uint32_t own_left = 0, left = 0, makespan = 0;
    for (int k = 0; k < m; k++) {
      own_left = leave_machine(own_left, front[k], own[k]);
      makespan = lanes_add_max(own_left, back[k], makespan);
      front[k] = left = leave_machine(left, front[k], times[k]);
    }
    const uint64_t key = (uint64_t)makespan << 32 | random_next(seed) >> 32;
    if (key >= best) continue;
    best = key;
    place = at;
  }
  memmove(order + place + 1, order + place, (size_t)(length - place) * sizeof *order);
  order[place] = job;
  return (uint32_t)(best >> 32);
}

int64_t plan_guess(const Shop *shop) {
  enum { CELLS = 8000000, MOVED = 4 };
  const int n = shop->jobs;
  const size_t bytes = (size_t)n * sizeof(int);
  uint32_t *backs = malloc((size_t)n * (size_t)shop->machines * sizeof *backs);
  if (!backs) return -1;
  int order[MAX_JOBS], kept[MAX_JOBS];
  for (int job = 0; job < n; job++) kept[job] = job;
  uint64_t seed = 1;
  int64_t best = shop->horizon, current = best;
  for (int cells = 0; cells < CELLS; cells += MOVED * n * shop->machines + 100) {
    const int stay = n - 1 - random_below(&seed, n < MOVED ? n : MOVED);
    memcpy(order, kept, bytes);
    for (int length = n; length > stay; length--) {
      const int at = random_below(&seed, length), job = order[at];
      memmove(order + at, order + at + 1, (size_t)(length - 1 - at) * sizeof *order);
      order[length - 1] = job;
    }
    uint32_t makespan = 0;
    for (int length = stay; length < n; length++) makespan = insert_last(shop, order, length, backs, &seed);
    if (makespan > current + random_below(&seed, 3 << shop->slack_shift)) continue;
    memcpy(kept, order, bytes);
    current = makespan;
    best = current < best ? current : best;
  }
  free(backs);
  return best;
}
