/* Usage: sieves [NODES]
 * Trees large enough that every kernel chooses sieves must equal those of the staged pipeline, which has none. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/flowshop/sieve.h"
#include "tests/search/shops.h"

static void check_levels(const Shop *shop, int side, Stretch stretch, int bits, int levels) {
  uint8_t job_levels[MAX_JOBS];
  const SieveScale scale = sieve_scale(shop, side, stretch, bits, levels, job_levels);
  require((uint64_t)scale.span * scale.factor >> bits == 0, "a level overflows %d bits", bits);
  for (int job = 0; job < shop->jobs; job++) {
    int64_t over = -(int64_t)scale.base;
    for (int k = stretch.from; k < stretch.to; k++) over += shop_times(shop, job)[side ? shop->machines - 1 - k : k];
    const uint64_t level = (uint64_t)(over < scale.span ? over : scale.span) * scale.factor * (uint32_t)levels >> bits;
    require(over >= 0 && job_levels[job] <= level, "job %d does not pass a room of its own size", job);
  }
}

/* Raises `options->below` until the tree has about `wanted` nodes, and returns their number. */
static uint64_t grow_tree(const starsolve_flowshop *instance, starsolve_flowshop_method method, uint64_t wanted,
                          starsolve_options *options) {
  starsolve_options trial = *options;
  trial.time_limit = 1; /* some trees grow without end within a step */
  uint64_t nodes = 1;
  for (int64_t step = 1; step && nodes < wanted;) {
    trial.below = options->below + step;
    starsolve_result result = must_solve(instance, method, trial);
    const bool fits = result.status == STARSOLVE_NONE_BELOW && result.nodes < 8 * wanted;
    step = !fits ? step / 4 : result.nodes < 2 * nodes ? step + (step + 1) / 2 : step;
    if (fits) nodes = result.nodes, options->below = trial.below;
    starsolve_result_free(&result);
  }
  return nodes;
}

static uint64_t check_shop(const starsolve_flowshop *instance, starsolve_branch branch, uint64_t wanted) {
  Shop *shop = shop_create(instance, (uint32_t)starsolve_flowshop_horizon(instance));
  if (!shop) abort();
  for (int to = 1; to < shop->machines; to++)
    check_levels(shop, to % 2, (Stretch){to / 3, to}, shop->longest_job > INT16_MAX ? 32 : 16, 16 << to % 3);
  starsolve_flowshop_method method = {.bound = STARSOLVE_BOUND_ONE_MACHINE, .branch = branch};
  starsolve_options options = starsolve_default_options();
  options.below = shop->root_bound;
  choose_variant(4);
  const uint64_t nodes = grow_tree(instance, method, wanted, &options);
  for (int variant = 0; variant <= 6; variant++) {
    choose_variant(variant < 6 ? variant : 4);
    if (variant == 6) method.pipeline = STARSOLVE_PIPELINE_STAGED;
    starsolve_result result = must_solve(instance, method, options);
    require(result.status == STARSOLVE_NONE_BELOW && result.nodes == nodes, "%dx%d, %s: %" PRIu64 " nodes for %" PRIu64,
            shop->jobs, shop->machines, result.kernel, result.nodes, nodes);
    starsolve_result_free(&result);
  }
  shop_free(shop);
  return nodes;
}

int main(int argc, char **argv) {
  static const struct {
    int jobs, machines;
    TimesKind kind;
    starsolve_branch branch;
  } shapes[] = {
      {32, 15, TIMES_UNIFORM, STARSOLVE_BRANCH_DYNAMIC},      {45, 19, TIMES_UNIFORM, STARSOLVE_BRANCH_DYNAMIC},
      {40, 13, TIMES_NEAR_16_BITS, STARSOLVE_BRANCH_DYNAMIC}, {65, 20, TIMES_HUGE, STARSOLVE_BRANCH_DYNAMIC},
      {70, 9, TIMES_BY_JOB, STARSOLVE_BRANCH_DYNAMIC},        {50, 20, TIMES_SPARSE, STARSOLVE_BRANCH_DYNAMIC},
      {130, 29, TIMES_UNIFORM, STARSOLVE_BRANCH_DYNAMIC},     {270, 40, TIMES_UNIFORM, STARSOLVE_BRANCH_DYNAMIC},
      {22, 45, TIMES_UNIFORM, STARSOLVE_BRANCH_DYNAMIC},      {60, 57, TIMES_UNIFORM, STARSOLVE_BRANCH_DYNAMIC},
      {90, 67, TIMES_UNIFORM, STARSOLVE_BRANCH_DYNAMIC},      {36, 9, TIMES_BY_JOB, STARSOLVE_BRANCH_FORWARD}};
  enum { SHAPES = sizeof shapes / sizeof shapes[0] };
  const uint64_t wanted = argc > 1 ? strtoull(argv[1], NULL, 10) : 50000;
  uint64_t seed = 7;
  int sizeable = 0;
  for (int i = 0; i < SHAPES; i++) {
    const starsolve_flowshop shop = random_shop(shapes[i].jobs, shapes[i].machines, shapes[i].kind, &seed);
    const size_t two_jobs = 2 * (size_t)shop.machines;
    if (i % 3 == 1)
      memcpy((uint32_t *)shop.times + 9 * two_jobs, shop.times, two_jobs * sizeof *shop.times); /* twins */
    const uint64_t nodes = shop.jobs * shop.machines > 2000 ? wanted / 3 : wanted;
    sizeable += check_shop(&shop, shapes[i].branch, nodes) >= nodes;
    free((void *)shop.times);
  }
  require(sizeable >= SHAPES * 2 / 3, "only %d trees were large enough to tell anything", sizeable);
  starsolve_error error;
  return starsolve_shutdown(&error);
}
