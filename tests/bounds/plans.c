/* `auto` through the whole solver: what it chooses, that it agrees with the two-machine bound, and that it resumes. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/random.h"
#include "tests/bounds/rig.h"

static const starsolve_flowshop_method AUTO = {0}, TWO_MACHINE = {.bound = STARSOLVE_BOUND_TWO_MACHINE};

/* Each job is one of `products`, whose times lie around a size of its own. */
static starsolve_flowshop real_shop(int jobs, int machines, int products, uint64_t seed) {
  uint32_t *times = calloc((size_t)jobs * (size_t)machines, sizeof *times);
  if (!times) abort();
  for (int job = 0; job < jobs; job++) {
    const int size = random_below(&seed, 50), model = job < products ? job : random_below(&seed, products);
    for (int k = 0; k < machines; k++)
      times[job * machines + k] =
          job < products ? (uint32_t)(1 + size + random_below(&seed, 40)) : times[model * machines + k];
  }
  return (starsolve_flowshop){jobs, machines, times};
}

/* Stops and continues until the end. */
static starsolve_result solve_in_pieces(const starsolve_flowshop *shop, starsolve_options options) {
  char folder[] = "/tmp/starsolve-plans-XXXXXX", file[64];
  require(mkdtemp(folder), "no temporary folder");
  (void)snprintf(file, sizeof file, "%s/checkpoint", folder);
  options.checkpoint = file;
  options.time_limit = 0.002;
  starsolve_result result = must_solve(shop, AUTO, options);
  while (result.status == STARSOLVE_STOPPED) {
    starsolve_result_free(&result);
    options.time_limit *= 1.5;
    result = must_solve(shop, AUTO, options);
  }
  (void)unlink(file); /* a finished run may have removed it */
  (void)rmdir(folder);
  return result;
}

static void check_proof(const starsolve_flowshop *shop, int64_t optimum, const char *words) {
  starsolve_options options = starsolve_default_options();
  options.below = optimum;
  starsolve_result whole = must_solve(shop, AUTO, options), pieces = solve_in_pieces(shop, options);
  require(strstr(whole.method, words), "the method was '%s', without '%s'", whole.method, words);
  require(whole.status == STARSOLVE_NONE_BELOW && pieces.status == STARSOLVE_NONE_BELOW, "%s: no proof", words);
  require(strstr(whole.method, "dominance") || whole.nodes == pieces.nodes,
          "%s: %" PRIu64 " nodes, and %" PRIu64 " in pieces", words, whole.nodes, pieces.nodes);
  starsolve_result_free(&whole);
  starsolve_result_free(&pieces);
  options.below++;
  pieces = solve_in_pieces(shop, options);
  require(pieces.status == STARSOLVE_OPTIMAL && pieces.cost == optimum, "%s: the optimum was lost in pieces", words);
  starsolve_result_free(&pieces);
}

static void check_shop(starsolve_flowshop shop, const char *words) {
  starsolve_options options = starsolve_default_options();
  options.all = true;
  starsolve_result ours = must_solve(&shop, AUTO, options), plain = must_solve(&shop, TWO_MACHINE, options);
  require(ours.cost == plain.cost && strcmp(ours.solutions, plain.solutions) == 0,
          "%s: %s of %" PRId64 ", for %s of %" PRId64, words, ours.solutions, ours.cost, plain.solutions, plain.cost);
  require(!strstr(ours.method, "dominance") && !strstr(plain.method, "dominance"), "a count used dominance");
  check_proof(&shop, ours.cost, words);
  starsolve_result_free(&ours);
  starsolve_result_free(&plain);
  free((void *)shop.times);
}

/* Checks the first instance of a kind, from the given seed on, whose proof uses the method. */
static void check_method(int jobs, int machines, int products, uint64_t first_seed, const char *words) {
  for (uint64_t seed = first_seed; seed < first_seed + 50; seed++) {
    const starsolve_flowshop shop = real_shop(jobs, machines, products, seed);
    starsolve_options options = starsolve_default_options();
    starsolve_result result = must_solve(&shop, AUTO, options);
    options.below = result.cost;
    starsolve_result_free(&result);
    result = must_solve(&shop, AUTO, options);
    const bool found = strstr(result.method, words) && result.nodes > 5000;
    starsolve_result_free(&result);
    if (found) {
      check_shop(shop, words);
      return;
    }
    free((void *)shop.times);
  }
  require(false, "no instance was solved with '%s'", words);
}

int main(void) {
  uint64_t seed = 8;
  check_shop(random_shop(20, 10, TIMES_UNIFORM, &seed), "one-machine");
  check_method(16, 12, 16, 8, "insertion");
  check_method(16, 12, 16, 8, "pairs from depth");
  check_method(26, 10, 5, 1, "dominance");
  starsolve_error error;
  return starsolve_shutdown(&error);
}
