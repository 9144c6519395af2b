/* The stages on a CPU, compiled for each instruction set and lane width. */
#include "kernels/flowshop/staged/cpu_bound.h"
#include "kernels/flowshop/staged/cpu_branch.h"
#include "kernels/flowshop/staged/staging.h"

static void close_workspace(void *workspace) {
  Workspace *space = workspace;
  free(space->moves);
  free(space->edges);
  free(space->paths);
  free(space->bounds);
  free(space->root);
  free(space->by_job);
  free(space);
}

static Fault open_workspace(const void *model, uint32_t most_nodes, void *stream, void **workspace) {
  (void)most_nodes, (void)stream;
  const Shop *shop = model;
  const size_t n = (size_t)shop->jobs, m = (size_t)shop->machines;
  Workspace *space = aligned_alloc(_Alignof(Workspace), sizeof *space);
  if (!space) return "out of memory";
  space->shop = shop;
  space->layout = tile_layout(shop, LANE_BITS);
  space->moves = lanes_allocate(n);
  space->edges = lanes_allocate(shop->pair_count ? 2 * n * m : 0);
  space->paths = lanes_allocate(2 * n);
  space->bounds = lanes_allocate(2 * n);
  space->root = calloc((size_t)space->layout.rows, sizeof *space->root);
  space->by_job = calloc(n * m, sizeof *space->by_job);
  if (!space->moves || !space->edges || !space->paths || !space->bounds || !space->root || !space->by_job) {
    close_workspace(space);
    return "out of memory";
  }
  memset(space->moves, 0, n * sizeof(Lanes));
  for (int row = 0; row < space->layout.rows; row++) space->root[row] = splat_word(tile_root(shop, LANE_BITS, row));
  for (size_t i = 0; i < n * m; i++) space->by_job[i] = splat_word(shop->times[i]);
  *workspace = space;
  return NULL;
}

/* Whole tiles, as a GPU may read them next. */
static Fault branch(void *workspace, const Batch *batch) {
  for (uint32_t strip = 0; strip < tiles_for(batch->nodes) * STRIPS; strip++) branch_strip(workspace, batch, strip);
  return NULL;
}

static Fault bound(void *workspace, const Batch *batch) {
  Workspace *space = workspace;
  memset(batch->verdicts, 0, (size_t)tiles_for(batch->nodes) * (size_t)space->layout.verdict_words * sizeof(uint32_t));
  for (uint32_t strip = 0; strip * LANES < batch->nodes; strip++) bound_strip(space, batch, strip);
  return NULL;
}

static Fault prune(void *workspace, const Batch *batch) {
  flowshop_prune(&((const Workspace *)workspace)->layout, batch);
  return NULL;
}

const StagedKernel VARIANT(flowshop_stages) = {open_workspace, {branch, bound, prune}, close_workspace};
