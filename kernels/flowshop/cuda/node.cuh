/* A node in one thread's registers, with both sides in each Lanes.
 *
 * The low half of cell i is about machine i, and the high half about its mirror image. `near` holds the front in the
 * low half and the back in the high half, and `far` the reverse. So a job's route passes through `near` upwards,
 * swaps halves, and comes down through `far`, for both sides at once, and reads each of its times once. */
#ifndef STARSOLVE_CUDA_NODE_CUH
#define STARSOLVE_CUDA_NODE_CUH

#include "kernels/flowshop/cuda/stacks.cuh"
/* The operators need the lanes. */
#include "kernels/flowshop/operators.h"

template <class Lanes>
struct Cell {
  Lanes near, far, work;
};

__host__ __device__ constexpr int rows_for(size_t bytes) { return (int)((bytes + sizeof(uint4) - 1) / sizeof(uint4)); }

/* Cell i holds a job's time on machine i, and on its mirror image. */
template <class Lanes>
struct alignas(16) TimeRow {
  Lanes cells[sizeof(uint4) / sizeof(Lanes)];
};

/* [row][job] */
struct TimeTable {
  const uint4 *rows;
  uint32_t jobs;
  template <class Lanes>
  __device__ TimeRow<Lanes> row(uint32_t job, int index) const {
    return *reinterpret_cast<const TimeRow<Lanes> *>(rows + index * jobs + job);
  }
};

/* How a kernel bounds. The costly bounds have their own, as a mere call of them would cost the others registers. */
enum Bounding { BY_THREAD, BY_WARP, WITH_PAIRS };

/* HALF is zero for any number of whole TimeRows, at the price of local memory. */
template <class Lanes_, int HALF, Bounding BOUNDING>
struct alignas(16) Node {
  using Lanes = Lanes_;
  static constexpr bool FIXED = HALF > 0, COSTLY = BOUNDING == WITH_PAIRS;
  static constexpr bool POOLS = BOUNDING == BY_WARP || !FIXED; /* see trials.cuh */
  static constexpr int MOST = FIXED ? HALF : MAX_MACHINES / 2, UNROLL = FIXED ? 64 : 2;
  static constexpr int ROW_CELLS = sizeof(uint4) / sizeof(Lanes);
  /* Larger tables may lie in either memory, which makes reading them a little slower. */
  static constexpr bool SHARED_TIMES = FIXED && HALF <= 5 * ROW_CELLS;

  uint32_t summary;
  Cell<Lanes> cells[MOST];

  /* A mask of the half that holds the side in `near`. */
  DEVICE Lanes half_of(uint32_t side) {
    const uint32_t all = (typename Lanes::Time) ~0U;
    return side == FRONT ? Lanes::of(all, 0) : Lanes::of(0, all);
  }
  DEVICE int half(const Stacks &stacks) { return FIXED ? HALF : stacks.half; }
  DEVICE int rows(const Stacks &stacks) { return rows_for(sizeof(uint32_t) + half(stacks) * sizeof(Cell<Lanes>)); }
  DEVICE int job_rows(const Stacks &stacks) { return rows_for(half(stacks) * sizeof(Lanes)); }

  __device__ __forceinline__ void load(const Stacks &stacks, const uint4 *from, int step) {
#pragma unroll UNROLL
    for (int row = 0; row < rows(stacks); row++) reinterpret_cast<uint4 *>(this)[row] = from[row * step];
  }

  __device__ __forceinline__ void store(const Stacks &stacks, Entry entry) const {
#pragma unroll UNROLL
    for (int row = 0; row < rows(stacks); row++) entry.row(row) = reinterpret_cast<const uint4 *>(this)[row];
  }
};

template <class Node>
DEVICE void place_job(const Stacks &stacks, Node &node, TimeTable table, uint32_t job, uint32_t side) {
  using Lanes = typename Node::Lanes;
  const Lanes placed = Node::half_of(side);
  Lanes left = Lanes::of(0, 0);
#pragma unroll Node::UNROLL
  for (int row = 0; row < Node::job_rows(stacks); row++) {
    const TimeRow<Lanes> times = table.row<Lanes>(job, row);
#pragma unroll
    for (int i = 0; i < Node::ROW_CELLS; i++) {
      if (Node::FIXED && row * Node::ROW_CELLS + i >= Node::MOST) continue;
      Cell<Lanes> &cell = node.cells[row * Node::ROW_CELLS + i];
      left = leave_machine(left, cell.near, times.cells[i]);
      cell.near = lanes_select(placed, left, cell.near);
      cell.work = cell.work - times.cells[i];
    }
  }
  left = left.swapped();
  if (!Node::SHARED_TIMES) asm volatile("" ::: "memory"); /* there are no registers to keep so many times */
#pragma unroll Node::UNROLL
  for (int row = Node::job_rows(stacks) - 1; row >= 0; row--) {
    const TimeRow<Lanes> times = table.row<Lanes>(job, row);
#pragma unroll
    for (int i = Node::ROW_CELLS - 1; i >= 0; i--) {
      if (Node::FIXED && row * Node::ROW_CELLS + i >= Node::MOST) continue;
      Cell<Lanes> &cell = node.cells[row * Node::ROW_CELLS + i];
      left = leave_machine(left, cell.far, times.cells[i]);
      cell.far = lanes_select(placed, cell.far, left);
    }
  }
}

/* The node's own one-machine bound, which is the makespan once every job is placed. */
template <class Node>
DEVICE uint32_t node_bound(const Stacks &stacks, const Node &node) {
  auto bound = Node::Lanes::of(0, 0);
#pragma unroll Node::UNROLL
  for (int i = 0; i < Node::half(stacks); i++)
    bound = lanes_add_max(node.cells[i].near + node.cells[i].work, node.cells[i].far, bound);
  return max(bound.low(), bound.high());
}

#endif
