/* On random nodes, every bound is at most the best makespan below it, and a complete order's bound is its makespan. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "kernels/flowshop/insertion/tree.h"
#include "kernels/flowshop/reference.h"
#include "tests/bounds/rig.h"

enum { JOBS = 7 };

/* Tries every way to go on, with no bound: the first loose job in each gap, or each job at the front. */
static int64_t best_completion(const Shop *shop, Move *path, int depth) {
  if (depth == shop->jobs) {
    int order[JOBS];
    reference_order(shop, path, order);
    return checked_makespan(shop, order);
  }
  unsigned placed = 0;
  for (int d = 0; d < depth; d++) placed |= 1U << (shop->inserting ? insertion_job(path[d]) : path[d] / 2);
  int64_t best = INT64_MAX;
  for (int i = 0; i < (shop->inserting ? depth + 1 : shop->jobs); i++) {
    if (!shop->inserting && placed >> i & 1) continue;
    path[depth] = shop->inserting ? insertion_move(__builtin_ctz(~placed), i) : (Move)(2 * i + FRONT);
    const int64_t makespan = best_completion(shop, path, depth + 1);
    best = makespan < best ? makespan : best;
  }
  return best;
}

/* All children on one side, or those of a random loose job. */
static void random_brood(Shop *shop, const Move *path, int depth, uint64_t *seed, Brood *brood) {
  if (!shop->inserting) {
    shop->sides = random_below(seed, 2) ? SIDES_FRONT : SIDES_BACK;
    reference_children(shop, INT64_MAX, path, depth, NULL, brood);
    require(brood->count == shop->jobs - depth, "a child is missing under no limit");
    return;
  }
  Partial node;
  partial_replay(shop, path, depth, &node);
  int job = random_below(seed, shop->jobs);
  while (!(node.loose >> job & 1)) job = (job + 1) % shop->jobs;
  uint32_t bounds[JOBS];
  partial_bounds(shop, &node, job, bounds);
  brood->count = 0;
  for (int gap = 0; gap <= depth; gap++) brood_add(brood, insertion_move(job, gap), bounds[gap]);
}

/* Returns how many bounds were exact with two jobs or more still to place. */
static int check_dive(Shop *shop, uint64_t *seed) {
  Move path[JOBS] = {0};
  Brood brood;
  int exact = 0;
  for (int depth = 0; depth < shop->jobs; depth++) {
    random_brood(shop, path, depth, seed, &brood);
    for (int i = 0; i < brood.count; i++) {
      path[depth] = brood.moves[i];
      const int64_t best = best_completion(shop, path, depth + 1);
      require(depth + 1 < shop->jobs ? brood.bounds[i] <= best : brood.bounds[i] == best,
              "a bound of %" PRIu32 " at depth %d, where the best is %" PRId64, brood.bounds[i], depth + 1, best);
      require(shop->root_bound <= best, "the root's bound is too high");
      exact += depth + 2 < shop->jobs && brood.bounds[i] == best;
    }
    path[depth] = brood.moves[random_below(seed, brood.count)];
  }
  return exact;
}

int main(void) {
  uint64_t seed = 4;
  int exact[2] = {0, 0};
  for (int trial = 0; trial < 400; trial++) {
    const starsolve_flowshop instance = random_shop(JOBS - trial % 3, 2 + trial % 11, trial % TIMES_KINDS, &seed);
    for (int inserting = 0; inserting < 2; inserting++) {
      Shop *shop = rigged_shop(&instance, inserting ? INSERTING : ALL_PAIRS, false);
      exact[inserting] += check_dive(shop, &seed);
      /* The bound must hold whatever the shares are. */
      for (int job = 0; inserting && job < shop->jobs; job++)
        shop->share[job] = shop_times(shop, job)[random_below(&seed, shop->machines)];
      if (inserting) check_dive(shop, &seed);
      shop_free(shop);
    }
    free((void *)instance.times);
  }
  require(exact[0] > 400 && exact[1] > 400, "the bounds are rarely exact: %d and %d times", exact[0], exact[1]);
  return 0;
}
