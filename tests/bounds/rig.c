#include "tests/bounds/rig.h"

#include <stdlib.h>

#include "kernels/flowshop/insertion/tree.h"
#include "kernels/flowshop/reference.h"

Shop *rigged_shop(const starsolve_flowshop *instance, Technique technique, bool twins) {
  Shop *shop = shop_create(instance, (uint32_t)starsolve_flowshop_horizon(instance));
  if (!shop) abort();
  if (technique == INSERTING ? !insertion_fits(shop) : shop->machines < 2) {
    shop_free(shop);
    return NULL;
  }
  shop_use_twins(shop, twins);
  shop->inserting = technique == INSERTING;
  shop->dominance = technique >= DOMINANCE;
  shop->forward = technique == PAIRS_FORWARD || technique == DOMINANCE_FORWARD;
  if (technique == DOMINANCE_AT_FRONT) shop->sides = SIDES_FRONT;
  if (technique == PAIRS_AT_BACK || technique == DOMINANCE_AT_BACK) shop->sides = SIDES_BACK;
  if (shop->inserting)
    insertion_set_shares(shop);
  else if (!(technique == ALL_PAIRS || technique == PAIRS_FORWARD ? shop_add_pairs : shop_add_outer_pairs)(shop))
    abort();
  /* Few pairs leave dominance more to do. */
  for (int depth = 0; depth <= shop->jobs && (technique == PAIRS_BY_DEPTH || shop->dominance); depth++)
    shop->pairs_at[depth] = (uint16_t)(shop->dominance ? 1 : 1 + depth * 5 % shop->pair_count);
  return shop;
}

static void walk(const Shop *shop, int64_t limit, uint64_t most, Move *path, int depth, Count *count) {
  if (depth == shop->jobs) {
    count->solutions++;
    return;
  }
  Brood brood;
  count->nodes++;
  reference_children(shop, limit, path, depth, NULL, &brood);
  for (int i = 0; i < brood.count && count->nodes <= most; i++) {
    path[depth] = brood.moves[i];
    walk(shop, limit, most, path, depth + 1, count);
  }
}

Count walk_reference(const Shop *shop, int64_t limit, uint64_t most) {
  Move path[MAX_JOBS] = {0};
  Count count = {0};
  walk(shop, limit, most, path, 0, &count);
  return count;
}

int64_t checked_makespan(const Shop *shop, const int *order) {
  const starsolve_flowshop instance = {shop->jobs, shop->machines, shop->times};
  starsolve_error error = {""};
  int64_t makespan = 0;
  const starsolve_code code = starsolve_flowshop_check(&instance, order, &makespan, NULL, &error);
  require(code == STARSOLVE_OK, "%s", error.message);
  return makespan;
}
