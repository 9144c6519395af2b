/* What the search asks of a core's stack: slices of work, and families in and out. */
#include "base/clock.h"
#include "kernels/flowshop/cpu/stack.h"
#include "kernels/lanes/variants.h"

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
      expand(frontier, block, lanes_all((uint32_t)slice->limit - 1));
      cells += (long)(tables->shop->jobs + 1 - (int)block[tables->rows.depth][0]) * cells_per_job;
      if (--frontier->tuner.wait > 0) continue;
      if (!tuner_note(&frontier->tuner, tables, block, __builtin_popcount(mask_bits(live)), slice->limit))
        return "out of memory";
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
