/* Optima, counts and lists of small shops against brute force, with every method and kernel. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/random.h"
#include "tests/search/shops.h"

enum { MOST_JOBS = 8, MOST_ORDERS = 40320 };

typedef struct {
  const starsolve_flowshop *shop;
  int64_t makespan;
  uint64_t count;
  bool seen[MOST_ORDERS];
} List;

static void note_solution(const int *order, void *user) {
  List *list = user;
  int64_t makespan = 0;
  starsolve_error error;
  require(!starsolve_flowshop_check(list->shop, order, &makespan, NULL, &error) && makespan == list->makespan,
          "a listed order is not optimal");
  int rank = 0;
  for (int i = 0; i < list->shop->jobs; i++) {
    rank *= list->shop->jobs - i;
    for (int j = i + 1; j < list->shop->jobs; j++) rank += order[j] < order[i];
  }
  require(!list->seen[rank], "an order was listed twice");
  list->seen[rank] = true;
  list->count++;
}

static void check_shop(const starsolve_flowshop *shop, int trial, uint64_t *seed) {
  const Optimum optimum = brute_force(shop);
  const starsolve_flowshop_method method = {
      .bound = (starsolve_bound)random_below(seed, 3),
      .branch = random_below(seed, 4) ? STARSOLVE_BRANCH_DYNAMIC : STARSOLVE_BRANCH_FORWARD};
  const int64_t belows[] = {STARSOLVE_NONE, optimum.makespan, optimum.makespan + 1, 2 * optimum.makespan + 9,
                            optimum.makespan / 2};
  for (size_t i = 0; i < sizeof belows / sizeof belows[0]; i++) {
    List list = {.shop = shop, .makespan = optimum.makespan};
    starsolve_options options = starsolve_default_options();
    options.below = belows[i];
    options.all = random_below(seed, 2);
    options.on_solution = options.all && random_below(seed, 2) ? note_solution : NULL;
    options.user = &list;
    starsolve_result result = must_solve(shop, method, options);
    require_variant(&result);
    const bool exists = optimum.makespan < options.below;
    require(result.status == (exists ? STARSOLVE_OPTIMAL : STARSOLVE_NONE_BELOW) &&
                result.cost == (exists ? optimum.makespan : STARSOLVE_NONE) &&
                result.lower_bound == (exists ? optimum.makespan : options.below),
            "trial %d, limit %zu: got %" PRId64 " for %" PRId64, trial, i, result.cost, optimum.makespan);
    if (exists && options.all) {
      require(strtoull(result.solutions, NULL, 10) == optimum.count, "trial %d: counted %s of %" PRIu64, trial,
              result.solutions, optimum.count);
      require(!options.on_solution || list.count == optimum.count, "trial %d: the list is incomplete", trial);
    }
    starsolve_result_free(&result);
  }
}

/* An argument sets the number of trials. */
int main(int argc, char **argv) {
  static const int machines[] = {1, 2, 3, 4, 5, 7, 9, 12, 16, 20, 23, 37, 60, 67};
  const long trials = argc > 1 ? strtol(argv[1], NULL, 10) : 400;
  uint64_t seed = 1;
  for (int trial = 0; trial < trials; trial++) {
    const int jobs = 1 + random_below(&seed, MOST_JOBS),
              m = machines[random_below(&seed, sizeof machines / sizeof machines[0])];
    const starsolve_flowshop shop = random_shop(jobs, m, (TimesKind)(trial % TIMES_KINDS), &seed);
    choose_variant(random_below(&seed, 6));
    check_shop(&shop, trial, &seed);
    free((void *)shop.times);
  }
  starsolve_error error;
  return starsolve_shutdown(&error);
}
