/* A core's frontier: a stack of blocks, each with a list of its surviving children, which are made only when their
 * turn comes. A step takes the last LANES children from the top blocks, makes them into a new block, and bounds
 * their children.
 *
 * A block's least depth exceeds that of the block beneath, so there are at most `jobs` of them, and the one at
 * level d lists at most LANES * (jobs - d) children. That holds under any limit. */
#ifndef STARSOLVE_CPU_STACK_H
#define STARSOLVE_CPU_STACK_H

#include <stddef.h>

#include "kernels/flowshop/cpu/costly.h"
#include "kernels/flowshop/cpu/tuner.h"
#ifdef LANES_PICK_CHEAPLY
#include "kernels/flowshop/cpu/by_child.h"
#endif

typedef struct {
  Lanes *block;
  size_t first; /* of its children in the list */
} Level;

typedef struct {
  Tables tables;
  Lanes *memory;
  Level levels[MAX_JOBS + 2]; /* those above `height` hold spare blocks */
  int height;
  uint16_t *list; /* a child is job * LANES + its parent's lane */
  size_t listed;
  Tuner tuner;
  Costly costly;
  Children children;
  Candidates candidates;
#ifdef LANES_PICK_CHEAPLY
  Trials trials[2];
#endif
} Frontier;

static void close_frontier(void *opaque) {
  Frontier *frontier = opaque;
  tables_close(&frontier->tables);
  tuner_close(&frontier->tuner);
  costly_close(&frontier->costly);
  free(frontier->memory);
  free(frontier->list);
  free(frontier);
}

static Fault open_frontier(const void *model, void *stream, void **opened) {
  (void)stream;
  const Shop *shop = model;
  const size_t n = (size_t)shop->jobs;
  Frontier *frontier = aligned_alloc(_Alignof(Frontier), sizeof *frontier);
  if (!frontier) return "out of memory";
  memset(frontier, 0, offsetof(Frontier, children));
  memset(frontier->candidates.jobs, 0, sizeof frontier->candidates.jobs);
  const bool ready = tables_open(&frontier->tables, shop) && costly_open(&frontier->costly, &frontier->tables) &&
                     tuner_open(&frontier->tuner, shop);
  const size_t rows = (size_t)frontier->tables.rows.count;
  frontier->memory = lanes_allocate((n + 1) * rows);
  frontier->list = calloc(n * (n + 1) / 2 * LANES + BIT_LIST_SLACK, sizeof(uint16_t));
  if (!ready || !frontier->memory || !frontier->list) {
    close_frontier(frontier);
    return "out of memory";
  }
  for (size_t level = 0; level <= n; level++) frontier->levels[level].block = frontier->memory + level * rows;
  for (size_t i = 0; i < n; i++) frontier->children.every[i] = (uint16_t)i;
  *opened = frontier;
  return NULL;
}

/* Copies the parents of the children from list position `first` on into `block`, and returns the lowest level
 * that holds one. Two levels nearly always suffice, and take one shuffle a row. */
OPERATOR int gather_parents(const Frontier *frontier, size_t first, Lanes parent, Lanes *restrict block, int *depth) {
  const Rows rows = frontier->tables.rows;
  const Level *levels = frontier->levels;
  int level = frontier->height - 1;
  const Lanes *high = levels[level].block;
  Lanes index = parent;
  if (levels[level].first > first) {
    const Mask in_low = lanes_below(lanes_index(), (uint32_t)(levels[level--].first - first));
    index = lanes_select(in_low, parent, parent + LANES);
  }
  const Lanes *low = levels[level].block;
  *depth = (int)lanes_largest(lanes_max(low[rows.depth], high[rows.depth]));
  for (int row = 0; row < rows.path + *depth; row++) block[row] = lanes_pick(low + row, high + row, index);
  while (levels[level].first > first) {
    const Mask here = lanes_below(lanes_index(), (uint32_t)(levels[level--].first - first));
    low = levels[level].block;
    const int low_depth = (int)lanes_largest(low[rows.depth]);
    for (int row = 0; row < rows.path + low_depth; row++)
      block[row] = lanes_select(here, lanes_pick(low + row, low + row, parent), block[row]);
    *depth = low_depth > *depth ? low_depth : *depth;
  }
  return level;
}

/* Pops up to LANES children, and returns them as the block above the new top. Unused lanes hold no job. */
static Lanes *branch(Frontier *frontier, Mask *live) {
  const Tables *tables = &frontier->tables;
  const Rows rows = tables->rows;
  const size_t count = frontier->listed < LANES ? frontier->listed : LANES, first = frontier->listed - count;
  *live = lanes_below(lanes_index(), (uint32_t)count);
  const Lanes child = lanes_select(*live, lanes_widen(frontier->list + first), (Lanes){0}), job = child / LANES;

  Level *levels = frontier->levels;
  Lanes *block = levels[frontier->height].block;
  int deepest = 0;
  const int lowest = gather_parents(frontier, first, child % LANES, block, &deepest);
  const int height = lowest + (levels[lowest].first < first);
  levels[frontier->height].block = levels[height].block;
  levels[height] = (Level){block, first};
  frontier->height = height;
  frontier->listed = first;

  block_place(tables, block, job, *live);
  const Lanes depth = lanes_select(*live, block[rows.depth], lanes_all(~0U)), move = job * 2 + block[rows.side];
  for (uint32_t pending = mask_bits(*live); pending; deepest--) {
    const Mask here = lanes_equal(depth, lanes_all((uint32_t)deepest));
    if (deepest < tables->shop->jobs) block[rows.path + deepest] = lanes_select(here, move, block[rows.path + deepest]);
    pending &= ~mask_bits(here);
  }
  block[rows.depth] = depth + 1;
  if (count < LANES)
    for (int w = 0; w < tables->set_words; w++)
      block[rows.jobs + w] = lanes_select(*live, block[rows.jobs + w], (Lanes){0});
  return block;
}

OPERATOR uint16_t *list_survivors(Frontier *frontier, Lanes *block, Lanes most, uint16_t *end) {
  const Tables *tables = &frontier->tables;
  const bool sifted = frontier->tuner.sifts;
  find_latest(tables, block, most, &frontier->candidates);
  if (sifted) sift_block(tables, frontier->tuner.sifters, block, &frontier->candidates);
#ifdef LANES_PICK_CHEAPLY
  if (sifted && tables->lister.compresses)
    return expand_by_child(tables, block, &frontier->candidates, frontier->trials, end);
#endif
  bound_by_job(tables, block, &frontier->candidates, sifted, &frontier->children);
  if (tables->shop->pair_count) bound_costly(tables, block, &frontier->children, &frontier->costly, most);
  return prune_by_job(tables, block, &frontier->children, end);
}

/* Pushes the block above the top with its surviving children, if it has any. */
static void expand(Frontier *frontier, Lanes *block, Lanes most) {
  uint16_t *const start = frontier->list + frontier->listed, *end = list_survivors(frontier, block, most, start);
  frontier->listed += (size_t)(end - start);
  frontier->height += end > start;
}

#endif
