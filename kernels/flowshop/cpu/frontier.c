/* A core's frontier: a stack of blocks, each with a list of its surviving children, which are made only when their
 * turn comes. A step takes the last LANES children from the top blocks, makes them into a new block, and bounds
 * their children.
 *
 * A block's least depth exceeds that of the block beneath, so there are at most `jobs` of them, and the one at
 * level d lists at most LANES * (jobs - d) children. That holds under any limit. */
#include <stddef.h>

#include "base/clock.h"
#include "kernels/flowshop/cpu/costly.h"
#include "kernels/lanes/variants.h"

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
  Costly costly;
  Children children;
} Frontier;

static void close_frontier(void *opaque) {
  Frontier *frontier = opaque;
  tables_close(&frontier->tables);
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
  const bool ready = tables_open(&frontier->tables, shop) && costly_open(&frontier->costly, &frontier->tables);
  const size_t rows = (size_t)frontier->tables.rows.count;
  frontier->memory = lanes_allocate((n + 1) * rows);
  frontier->list = calloc(n * (n + 1) / 2 * LANES + BIT_LIST_SLACK, sizeof(uint16_t));
  if (!ready || !frontier->memory || !frontier->list) {
    close_frontier(frontier);
    return "out of memory";
  }
  for (size_t level = 0; level <= n; level++) frontier->levels[level].block = frontier->memory + level * rows;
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
OPERATOR Lanes *branch(Frontier *frontier, Mask *live) {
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

/* Returns the lanes that branch at the back. */
OPERATOR uint32_t choose_sides(const Tables *tables, const Children *children, Lanes *block) {
  Lanes front = {0}, back = {0};
  for (int i = 0; i < children->count; i++) {
    front = lanes_select(children->alive[FRONT][i], front + 1, front);
    back = lanes_select(children->alive[BACK][i], back + 1, back);
  }
  const uint32_t *weights = tables->shop->front_weight;
  const Lanes last = block[tables->rows.side];
  front *= lanes_select(lanes_share_bits(last, last), lanes_all(weights[BACK]), lanes_all(weights[FRONT]));
  const Lanes preference = tables->shop->forward ? (Lanes){0} : prefer_back(front, back * EVEN_WEIGHT, last ^ 1);
  const Mask at_back = lanes_share_bits(preference, preference);
  block[tables->rows.side] = lanes_select(at_back, lanes_all(BACK), lanes_all(FRONT));
  return mask_bits(at_back);
}

OPERATOR void prune(Frontier *frontier, Lanes *block) {
  const Children *children = &frontier->children;
  const uint32_t at_back = choose_sides(&frontier->tables, children, block);
  uint16_t *const start = frontier->list + frontier->listed, *end = start;
  for (int i = 0, count = children->count; i < count; i++) {
    const uint32_t parents =
        (mask_bits(children->alive[BACK][i]) & at_back) | (mask_bits(children->alive[FRONT][i]) & ~at_back);
    end = list_bits(&frontier->tables.lister, end, parents, LANES, children->jobs[i] * (unsigned)LANES);
  }
  frontier->listed += (size_t)(end - start);
  frontier->height += end > start;
}

static void take_solutions(const Tables *tables, const Lanes *block, uint32_t lanes, Slice *slice) {
  for (; lanes; lanes &= lanes - 1) {
    const int lane = __builtin_ctz(lanes);
    const uint32_t makespan = block_makespan(tables, block, lane);
    if (makespan >= slice->limit) continue;
    slice->solutions++;
    if (slice->goal == GOAL_COUNT) continue;
    if (slice->goal == GOAL_IMPROVE) slice->limit = makespan;
    Move path[MAX_JOBS];
    block_path(tables, block, lane, path);
    slice->report(slice->context, path, makespan);
  }
}

static Fault explore(void *opaque, Slice *slice) {
  enum { CELLS_PER_CLOCK_READ = 20000 };
  Frontier *frontier = opaque;
  const Tables *tables = &frontier->tables;
  const int cells_per_job = tables->machines + 4 * tables->shop->pair_count + 8;
  const double end = clock_seconds() + slice->seconds;
  do {
    for (long cells = 0; frontier->listed && cells < CELLS_PER_CLOCK_READ;) {
      Mask live;
      Lanes *block = branch(frontier, &live);
      const uint32_t complete =
          mask_bits(lanes_equal(block[tables->rows.depth], lanes_all((uint32_t)tables->shop->jobs)));
      if (complete) take_solutions(tables, block, complete, slice);
      slice->nodes += (uint64_t)__builtin_popcount(mask_bits(live) & ~complete);
      const Lanes most = lanes_all((uint32_t)slice->limit - 1);
      bound_one_machine(tables, block, &frontier->children, most);
      if (tables->shop->pair_count) bound_costly(tables, block, &frontier->children, &frontier->costly, most);
      prune(frontier, block);
      cells += (long)(frontier->children.count + 1) * cells_per_job;
    }
  } while (frontier->listed && !slice_interrupted(slice) && clock_seconds() < end);
  slice->empty = !frontier->listed;
  return NULL;
}

/* Replays one family in each lane of the bottom block. */
static Fault absorb(void *opaque, const Families *families, uint32_t *taken) {
  Frontier *frontier = opaque;
  const Tables *tables = &frontier->tables;
  const Rows rows = tables->rows;
  const size_t stride = shop_stride(tables->shop);
  *taken = families->count < LANES ? families->count : LANES;
  const Move *first = families->moves + (families->count - *taken) * stride;
  Lanes *block = frontier->levels[0].block, depth = {0}, side = {0};
  frontier->levels[0].first = frontier->listed = 0;
  frontier->height = 1;
  for (uint32_t lane = 0; lane < *taken; lane++) {
    const Move *family = first + lane * stride, *children = family + FAMILY_PATH + family[FAMILY_DEPTH];
    depth[lane] = family[FAMILY_DEPTH];
    side[lane] = children[0] % 2;
    for (int i = 0; i < family[FAMILY_CHILDREN]; i++)
      frontier->list[frontier->listed++] = (uint16_t)(children[i] / 2U * LANES + lane);
  }
  block_set_root(tables, block);
  for (uint32_t d = 0; d < lanes_largest(depth); d++) {
    Lanes move = {0};
    for (uint32_t lane = 0; lane < *taken; lane++)
      if (d < depth[lane]) move[lane] = first[lane * stride + FAMILY_PATH + d];
    block[rows.path + (int)d] = move;
    block[rows.side] = move % 2;
    block_place(tables, block, move / 2, lanes_at_most(lanes_all(d + 1), depth));
  }
  block[rows.side] = side;
  block[rows.depth] = depth;
  return NULL;
}

/* Adds a listed child to its parent's family, and returns false if there is no room. */
static bool give_child(const Tables *tables, const Lanes *block, int child, Move **family_of, Families *families) {
  const int lane = child % LANES;
  Move *family = family_of[lane];
  if (!family) {
    if (families->count == families->capacity) return false;
    family = family_of[lane] = families->moves + (size_t)families->count++ * shop_stride(tables->shop);
    family[FAMILY_DEPTH] = (Move)block[tables->rows.depth][lane];
    family[FAMILY_CHILDREN] = 0;
    block_path(tables, block, lane, family + FAMILY_PATH);
  }
  family[FAMILY_PATH + family[FAMILY_DEPTH] + family[FAMILY_CHILDREN]++] =
      (Move)(child / LANES * 2 + (int)block[tables->rows.side][lane]);
  return true;
}

/* Gives from the bottom, and closes the gaps. A part share is every second child of the lowest blocks. */
static Fault cut(void *opaque, Share share, Families *families, bool *empty) {
  Frontier *frontier = opaque;
  Level *levels = frontier->levels;
  size_t kept = 0;
  int height = 0;
  families->count = 0;
  for (int level = 0; level < frontier->height; level++) {
    const Level old = levels[level];
    const size_t end = level + 1 < frontier->height ? levels[level + 1].first : frontier->listed, first = kept;
    Move *family_of[LANES] = {NULL};
    for (size_t at = old.first; at < end; at++) {
      const bool wanted = share == SHARE_ALL || (at % 2 == 1 && old.first < LANES);
      if (!wanted || !give_child(&frontier->tables, old.block, frontier->list[at], family_of, families))
        frontier->list[kept++] = frontier->list[at];
    }
    if (kept == first) continue;
    levels[level].block = levels[height].block;
    levels[height++] = (Level){old.block, first};
  }
  frontier->height = height;
  frontier->listed = kept;
  *empty = !kept;
  return NULL;
}

const FrontierKernel VARIANT(flowshop_frontier) = {open_frontier, absorb, explore, cut, close_frontier};
