/* Under a limit that no schedule meets, every kernel must visit exactly the reference's tree. */
#include <inttypes.h>
#include <stdlib.h>

#include "kernels/flowshop/reference.h"
#include "tests/search/shops.h"

typedef struct {
  const Shop *shop;
  int64_t limit;
  uint64_t nodes, most;
} Walk;

/* False if the tree holds a schedule, or is too large. */
static bool walk_tree(Walk *walk, const Move *parent, int child) {
  const int depth = parent ? parent[FAMILY_DEPTH] + 1 : 0;
  if (depth == walk->shop->jobs || ++walk->nodes > walk->most) return false;
  Move *family = calloc(shop_stride(walk->shop), sizeof *family);
  if (!family) abort();
  family[FAMILY_DEPTH] = (Move)depth;
  for (int d = 0; d < depth; d++) family[FAMILY_PATH + d] = parent[FAMILY_PATH + d + (d + 1 == depth ? child : 0)];
  reference_expand(walk->shop, walk->limit, family);
  bool fits = true;
  for (int i = 0; fits && i < family[FAMILY_CHILDREN]; i++) fits = walk_tree(walk, family, i);
  free(family);
  return fits;
}

/* The highest limit whose tree is quick to walk. */
static Walk largest_tree(const Shop *shop) {
  const uint64_t most = 30000000 / (uint64_t)(shop->jobs * (shop->machines + shop->pair_count * shop->jobs / 8) + 1000);
  Walk best = {shop, shop->root_bound, 1, most};
  for (int64_t high = shop->horizon; high - best.limit > 1 + high / 20000;) {
    Walk walk = {shop, (best.limit + high) / 2, 0, most};
    if (walk_tree(&walk, NULL, 0))
      best = walk;
    else
      high = walk.limit;
  }
  return best;
}

static uint64_t check_shop(const starsolve_flowshop *instance, starsolve_flowshop_method method) {
  Shop *shop = shop_create(instance, (uint32_t)starsolve_flowshop_horizon(instance));
  if (!shop || (method.bound == STARSOLVE_BOUND_TWO_MACHINE && !shop_add_pairs(shop))) abort();
  shop->forward = method.branch == STARSOLVE_BRANCH_FORWARD;
  shop_use_twins(shop, true);
  const Walk walk = largest_tree(shop);
  starsolve_options options = starsolve_default_options();
  options.below = walk.limit;
  for (int variant = 0; variant < 6; variant++) {
    choose_variant(variant);
    starsolve_result result = must_solve(instance, method, options);
    require_variant(&result);
    require(result.status == STARSOLVE_NONE_BELOW && result.nodes == walk.nodes,
            "%dx%d, %s, %s: %" PRIu64 " nodes for %" PRIu64, shop->jobs, shop->machines, result.method, result.kernel,
            result.nodes, walk.nodes);
    starsolve_result_free(&result);
  }
  shop_free(shop);
  return walk.nodes;
}

int main(void) {
  static const struct {
    int jobs, machines;
    TimesKind kind;
  } shapes[] = {
      {14, 4, TIMES_BY_JOB},    {16, 7, TIMES_BY_JOB},        {20, 10, TIMES_HUGE},     {18, 12, TIMES_REPEATED},
      {31, 15, TIMES_UNIFORM},  {32, 20, TIMES_SPARSE},       {33, 19, TIMES_TIED},     {40, 9, TIMES_NEAR_16_BITS},
      {64, 20, TIMES_UNIFORM},  {65, 30, TIMES_UNIFORM},      {70, 8, TIMES_REPEATED},  {130, 40, TIMES_UNIFORM},
      {300, 60, TIMES_UNIFORM}, {25, 61, TIMES_NEAR_16_BITS}, {12, 200, TIMES_UNIFORM}, {1100, 150, TIMES_UNIFORM}};
  enum { SHAPES = sizeof shapes / sizeof shapes[0] };
  uint64_t seed = 2;
  int sizeable = 0;
  for (int i = 0; i < SHAPES; i++) {
    const starsolve_flowshop shop = random_shop(shapes[i].jobs, shapes[i].machines, shapes[i].kind, &seed);
    sizeable += check_shop(&shop, (starsolve_flowshop_method){.bound = STARSOLVE_BOUND_ONE_MACHINE}) > 50;
    const starsolve_branch branch = i % 2 ? STARSOLVE_BRANCH_FORWARD : STARSOLVE_BRANCH_DYNAMIC;
    if (shop.jobs * shop.machines < 700)
      check_shop(&shop, (starsolve_flowshop_method){.bound = STARSOLVE_BOUND_TWO_MACHINE, .branch = branch});
    free((void *)shop.times);
  }
  require(sizeable >= SHAPES * 3 / 4, "only %d trees were large enough to tell anything", sizeable);
  starsolve_error error;
  return starsolve_shutdown(&error);
}
