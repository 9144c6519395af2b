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

/* HALF is zero for any number of machines, at the price of local memory. The costly bounds have kernels of their
 * own, as a mere call of them would cost the others registers. */
template <class Lanes_, int HALF, bool COSTLY_>
struct alignas(16) Node {
  using Lanes = Lanes_;
  static constexpr bool FIXED = HALF > 0, COSTLY = COSTLY_;
  static constexpr int MOST = FIXED ? HALF : MAX_MACHINES / 2, UNROLL = FIXED ? 64 : 1;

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

/* One job's times, in registers where the machines are fixed. */
template <class Node>
struct alignas(16) JobTimes {
  using Lanes = typename Node::Lanes;
  Lanes held[Node::FIXED ? Node::MOST : 1];
  const Lanes *stored;

  __device__ __forceinline__ JobTimes(const Stacks &stacks, const uint4 *table, uint32_t job) {
    stored = static_cast<const Lanes *>(__builtin_assume_aligned(table + job * Node::job_rows(stacks), sizeof(uint4)));
    if constexpr (Node::FIXED) {
#pragma unroll
      for (int i = 0; i < Node::MOST; i++) held[i] = stored[i];
    }
  }
  __device__ __forceinline__ Lanes operator[](int i) const { return Node::FIXED ? held[i] : stored[i]; }
};

template <class Node>
DEVICE void place_job(const Stacks &stacks, Node &node, const uint4 *table, uint32_t job, uint32_t side) {
  using Lanes = typename Node::Lanes;
  const JobTimes<Node> times(stacks, table, job);
  const Lanes placed = Node::half_of(side);
  Lanes left = Lanes::of(0, 0);
#pragma unroll Node::UNROLL
  for (int i = 0; i < Node::half(stacks); i++) {
    Cell<Lanes> &cell = node.cells[i];
    left = leave_machine(left, cell.near, times[i]);
    cell.near = lanes_select(placed, left, cell.near);
    cell.work = cell.work - times[i];
  }
  left = left.swapped();
#pragma unroll Node::UNROLL
  for (int i = Node::half(stacks) - 1; i >= 0; i--) {
    Cell<Lanes> &cell = node.cells[i];
    left = leave_machine(left, cell.far, times[i]);
    cell.far = lanes_select(placed, cell.far, left);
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
