/* The entries of a stack for each warp, for any problem. An entry is a parent with its surviving children.
 *
 * A problem's `Stacks` has `warps`, `heights`, `control` and `path_row`, and finds a `stack`, an `entry` and a `move`.
 * Its `Warp` has the `stack` and its `height`. */
#ifndef STARSOLVE_CUDA_ENTRIES_CUH
#define STARSOLVE_CUDA_ENTRIES_CUH

#include "kernels/frontier.h"
#include "kernels/lanes/cuda.cuh"

/* What warps share during a slice. */
template <class Limit>
struct SharedWords {
  unsigned long long nodes, solutions;
  Limit limit;
  uint32_t busy;     /* stacks that are not empty */
  uint32_t reported; /* solutions stored, or families cut */
  uint32_t faulty;   /* the problem's own code broke a rule */
};

/* Of an empty stack that another warp is filling. */
constexpr uint32_t HEIGHT_CLAIMED = ~0U;

enum { MOVES_PER_ROW = sizeof(uint4) / sizeof(Move) };

/* An entry is rows of 16 bytes, which end with its path. Rows of WARP neighbouring entries lie together, so that a
 * warp's accesses coalesce. */
struct Entry {
  uint4 *first;
  __device__ uint4 &row(int index) const { return first[index * WARP]; }
  __device__ uint32_t &summary() const { return first->x; }
  __device__ Move &move(int path_row, uint32_t depth) const {
    return reinterpret_cast<Move *>(&row(path_row + depth / MOVES_PER_ROW))[depth % MOVES_PER_ROW];
  }
};

DEVICE Entry entry_at(uint4 *stack, int rows, uint32_t index) {
  return {stack + index / WARP * WARP * rows + index % WARP};
}

/* An entry's first word. Its children are the lowest `children` of its survivors. */
DEVICE uint32_t summarise(uint32_t depth, uint32_t side, uint32_t children) {
  return depth << 17 | side << 16 | children;
}
DEVICE uint32_t depth_of(uint32_t summary) { return summary >> 17; }
DEVICE uint32_t side_of(uint32_t summary) { return summary >> 16 & 1; }
DEVICE uint32_t children_of(uint32_t summary) { return summary & 0xffffU; }

/* Copies rows for the `active` lanes. The whole warp calls it, and one lane's target may be another's source. */
DEVICE void copy_rows(Entry from, Entry to, int first, int end, bool active) {
  enum { BATCH = 4 };
  for (int row = first; __any_sync(WHOLE_WARP, active && row < end); row += BATCH) {
    uint4 values[BATCH] = {};
#pragma unroll
    for (int i = 0; i < BATCH; i++)
      if (active && row + i < end) values[i] = from.row(row + i);
    __syncwarp();
#pragma unroll
    for (int i = 0; i < BATCH; i++)
      if (active && row + i < end) to.row(row + i) = values[i];
  }
}

template <class Stacks>
DEVICE int path_end(const Stacks &stacks, uint32_t depth) {
  return stacks.path_row + (depth + MOVES_PER_ROW - 1) / MOVES_PER_ROW;
}

template <class Stacks>
DEVICE void copy_entry(const Stacks &stacks, Entry from, Entry to, bool active) {
  copy_rows(from, to, 0, active ? path_end(stacks, depth_of(from.summary())) : 0, active);
  __syncwarp();
}

struct Pick {
  Entry parent;
  uint32_t rank; /* among the parent's children, from the last */
  bool live;     /* other lanes repeat the last child */
};

/* Takes up to `width` children. Lowers the height past the parents that have no child left. Those stay readable until
 * the push. */
template <bool BRIEF_SUM = false, class Stacks, class Warp>
DEVICE Pick pop_children(const Stacks &stacks, Warp &warp, uint32_t width = WARP) {
  const uint32_t lane = warp_lane(), top = warp.height - 1;
  const uint32_t count = lane <= top ? children_of(stacks.entry(warp.stack, top - lane).summary()) : 0;
  const uint32_t end = warp_running_sum<BRIEF_SUM>(count), first = end - count;
  const uint32_t total = min(__shfl_sync(WHOLE_WARP, end, WARP - 1), width), child = min(lane, total - 1);
  const uint32_t firsts = warp_union(count && first < WARP ? 1U << first : 0) & ((2U << child) - 1);
  warp.height -= __popc(__ballot_sync(WHOLE_WARP, count && end <= width));
  return {stacks.entry(warp.stack, top + 1 - __popc(firsts)), child - (31 - __clz(firsts)), lane < total};
}

DEVICE uint32_t nth_bit(uint32_t bits, uint32_t n) {
  uint32_t at = 0;
#pragma unroll
  for (uint32_t width = 16; width; width /= 2) {
    const uint32_t below = __popc(bits >> at & ((1U << width) - 1));
    if (n >= below) n -= below, at += width;
  }
  return at;
}

#endif
