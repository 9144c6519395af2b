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

/* HALF is zero for any number of machines, at the price of local memory. */
template <class Lanes_, int HALF>
struct alignas(16) Node {
  using Lanes = Lanes_;
  static constexpr bool FIXED = HALF > 0;
  static constexpr int MOST = FIXED ? HALF : MAX_MACHINES / 2, UNROLL = FIXED ? 64 : 1;
  static constexpr uint32_t SIGN = 1U << (4 * sizeof(Lanes) - 1);

  uint32_t summary;
  Cell<Lanes> cells[MOST];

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
  const uint32_t all = 2 * Node::SIGN - 1;
  const Lanes placed = side == FRONT ? Lanes::of(all, 0) : Lanes::of(0, all);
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

/* The latest starts plus the sign bit. Taking a start from one leaves that bit set exactly if the start is in time.
 * That moves half of each test from the busy integer unit to the multiplier, and three tests merge in one step. */
template <class Node>
struct Deadlines {
  using Lanes = typename Node::Lanes;
  Lanes near[Node::MOST], far[Node::MOST];

  __device__ __forceinline__ Deadlines(const Stacks &stacks, const Node &node, uint32_t limit) {
    const Lanes sign = Lanes::of(Node::SIGN, Node::SIGN), cap = Lanes::of(Node::SIGN - 1, Node::SIGN - 1);
#pragma unroll Node::UNROLL
    for (int i = 0; i < Node::half(stacks); i++) {
      const Cell<Lanes> &cell = node.cells[i];
      /* No job waits longer than its own route takes, so the cap changes no test. */
      const Lanes wait = lanes_min(latest_start(Lanes::of(limit - 1, limit - 1), cell.work + cell.near, cell.far), cap);
      near[i] = cell.near + wait + sign;
      far[i] = cell.far + wait + sign;
    }
  }
};

/* Returns the sign bit in the high half if the job may come next at the front, and in the low half for the back. */
template <class Node>
DEVICE auto try_job(const Stacks &stacks, const Node &node, const Deadlines<Node> &deadlines,
                    const JobTimes<Node> &times) {
  using Lanes = typename Node::Lanes;
  const int half = Node::half(stacks);
  const uint32_t all = 2 * Node::SIGN - 1;
  Lanes start = node.cells[0].near, in_time = Lanes::of(all, all);
#pragma unroll Node::UNROLL
  for (int i = 1; i < half; i++) {
    start = start_on_machine(start, times[i - 1], node.cells[i].near);
    in_time = in_time & lanes_multiply_add(start, stacks.minus_one, deadlines.near[i]);
  }
  start = lanes_max((start + times[half - 1]).swapped(), node.cells[half - 1].far);
  in_time = in_time.swapped() & lanes_multiply_add(start, stacks.minus_one, deadlines.far[half - 1]);
#pragma unroll Node::UNROLL
  for (int i = half - 2; i >= 0; i--) {
    start = start_on_machine(start, times[i + 1], node.cells[i].far);
    in_time = in_time & lanes_multiply_add(start, stacks.minus_one, deadlines.far[i]);
  }
  return in_time;
}

#endif
