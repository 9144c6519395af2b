/* A batch of flow-shop nodes, as CPUs and GPUs both store it.
 *
 * A tile's states are rows of TILE_NODES times, of the shop's lane width, so that a vector or a warp reads a row at
 * once. Its verdicts are a word for each side and job, with a bit for each node that keeps that child, and then,
 * if it decides the side, the load (bounds/slack.h) of each side and node. Places past the batch's last node have no
 * unscheduled job. */
#ifndef STARSOLVE_STAGED_LAYOUT_H
#define STARSOLVE_STAGED_LAYOUT_H

#include "kernels/flowshop/shop.h"
#include "kernels/staged.h"

typedef struct {
  int jobs, machines, sides;
  /* The first rows of the work, the depth and the set of unscheduled jobs. The front and the back come before them,
   * at side * machines. */
  int work, depth, set, rows;
  int loads, verdict_words; /* where the loads begin among a tile's verdicts, and where they end */
  bool has_loads;
  SideRule rule;
  uint32_t front_weight[2];
} TileLayout;

static inline TileLayout tile_layout(const Shop *shop, int bits) {
  const int n = shop->jobs, m = shop->machines, sides = shop->forward ? 1 : 2;
  const int set = 3 * m + 1, rows = set + (n + bits - 1) / bits;
  const bool has_loads = sides == 2 && shop->pair_count > 0;
  const int words = sides * n + (has_loads ? 2 * TILE_NODES : 0);
  const TileLayout layout = {n,     m,         sides,       2 * m,
                             3 * m, set,       rows,        sides * n,
                             words, has_loads, shop->sides, {shop->front_weight[FRONT], shop->front_weight[BACK]}};
  return layout;
}

/* The root's value in a row. */
static inline uint32_t tile_root(const Shop *shop, int bits, int row) {
  const TileLayout layout = tile_layout(shop, bits);
  const uint32_t *const times[] = {shop->head, shop->tail, shop->work};
  if (row < layout.depth) return times[row / layout.machines][row % layout.machines];
  if (row == layout.depth) return 0;
  const int left = layout.jobs - (row - layout.set) * bits;
  return UINT32_MAX >> (32 - (left < bits ? left : bits));
}

#endif
