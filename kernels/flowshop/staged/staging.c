#include "kernels/flowshop/staged/staging.h"

#include <string.h>

#include "config.h"
#include "kernels/flowshop/reference.h"
#include "kernels/lanes/scalar.h"
/* The operators need the lanes. */
#include "kernels/flowshop/staged/side.h"

VARIANT_TABLE(StagedKernel, flowshop_stages);

/* Begins the node's own family, and returns where its children go. */
static Move *begin_family(const Move *parent, uint32_t child, Move *family) {
  const size_t end = FAMILY_PATH + (size_t)parent[FAMILY_DEPTH];
  memcpy(family, parent, end * sizeof(Move));
  family[FAMILY_DEPTH]++;
  family[end] = parent[end + child];
  return family + end + 1;
}

/* Few children survive, so this visits the set bits and has no use for vectors. */
static uint32_t prune_tile(const TileLayout *layout, const Batch *batch, uint32_t tile, Move *families) {
  const int n = layout->jobs, sides = layout->sides;
  const size_t stride = FAMILY_PATH + (size_t)n;
  const uint32_t *verdicts = (const uint32_t *)batch->verdicts + (size_t)tile * (size_t)layout->verdict_words;
  uint32_t counts[2][TILE_NODES] = {{0}}, fertile = UINT32_MAX;
  for (int side = 0; side < sides; side++) {
    uint32_t any = 0;
    for (int job = 0; job < n; job++) {
      any |= verdicts[side * n + job];
      for (uint32_t bits = verdicts[side * n + job]; bits; bits &= bits - 1) counts[side][__builtin_ctz(bits)]++;
    }
    fertile &= any; /* a side without children is always the one chosen */
  }

  Move *next[TILE_NODES] = {NULL};
  uint32_t chosen[2] = {0, 0}, kept = 0;
  for (; fertile; fertile &= fertile - 1) {
    const int node = __builtin_ctz(fertile);
    const Origin origin = batch->origins[tile * TILE_NODES + (uint32_t)node];
    Move *family = families + kept++ * stride;
    next[node] = begin_family(batch->families + origin.family * stride, origin.child, family);
    const uint32_t *loads = verdicts + layout->loads + node;
    const int side = keeps_back(layout, counts[FRONT][node], counts[BACK][node], loads, next[node][-1]) ? BACK : FRONT;
    family[FAMILY_CHILDREN] = (Move)counts[side][node];
    chosen[side] |= 1U << node;
  }
  for (int side = 0; side < sides; side++)
    for (int job = 0; job < n; job++)
      for (uint32_t bits = verdicts[side * n + job] & chosen[side]; bits; bits &= bits - 1)
        *next[__builtin_ctz(bits)]++ = (Move)(2 * job + side);
  return kept;
}

void flowshop_prune(const TileLayout *layout, const Batch *batch) {
  uint32_t count = 0;
  for (uint32_t tile = 0; tile < tiles_for(batch->nodes); tile++)
    count += prune_tile(layout, batch, tile, batch->survivors + count * (FAMILY_PATH + (size_t)layout->jobs));
  *batch->survivor_count = count;
}

static int64_t makespan(const void *model, const Move *path) {
  const Shop *shop = model;
  const int m = shop->machines;
  int order[MAX_JOBS];
  uint32_t ends[MAX_MACHINES] = {0}, left = 0;
  reference_order(shop, path, order);
  for (int i = 0; i < shop->jobs; i++) {
    left = 0;
    for (int k = 0; k < m; k++) ends[k] = left = leave_machine(left, ends[k], shop_times(shop, order[i])[k]);
  }
  return left;
}

static size_t state_bytes(const Shop *shop, int bits) {
  return (size_t)tile_layout(shop, bits).rows * TILE_NODES * (size_t)bits / 8;
}

void flowshop_stage(const Shop *shop, Isa isa, Staging *staging) {
  staging->kernels[DEVICE_CPU] = flowshop_stages[isa][shop->wide];
#ifdef STARSOLVE_CUDA
  staging->kernels[DEVICE_CUDA] = &flowshop_cuda_stages;
#endif
  staging->state_bytes = state_bytes(shop, shop->wide ? 32 : 16);
  staging->most_state_bytes = state_bytes(shop, 32);
  staging->verdict_bytes = (size_t)tile_layout(shop, 32).verdict_words * sizeof(uint32_t);
  staging->cost = makespan;
}
