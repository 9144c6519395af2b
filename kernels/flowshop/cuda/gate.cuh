/* The one-machine bound of a thread's own children on one side.
 *
 * The threads of a warp try different jobs. A job's route is followed from both ends at once, one in each half of a
 * Lanes, and the two meet in the middle. */
#ifndef STARSOLVE_CUDA_GATE_CUH
#define STARSOLVE_CUDA_GATE_CUH

#include "kernels/flowshop/cuda/node.cuh"

/* What a job must pass to come next on a side. Number the machines from that side's end, up to `last`.
 *
 * In the side's own half, `free[i]` is when machine i + 1 is free, and `rest[i]` is its work and the other side. The
 * other half runs backwards in time over machine last - i, so there the two swap roles. */
template <class Node>
struct Gate {
  using Lanes = typename Node::Lanes;
  Lanes first, free[Node::MOST], rest[Node::MOST];

  __device__ __forceinline__ Gate(const Stacks &stacks, const Node &node, uint32_t side) {
    const int half = Node::half(stacks);
    const Lanes own = Node::half_of(side);
    const Cell<Lanes> *cells = node.cells;
    /* Masking before adding leaves the two sides' gates no sums in common, for which there are no registers. */
    const Lanes zero = Lanes::of(0, 0);
    first = lanes_select(own, cells[0].near, zero);
#pragma unroll Node::UNROLL
    for (int i = 0; i < half; i++) {
      const Lanes own_work = lanes_select(own, cells[i].work, zero);
      const Lanes next = i + 1 < half ? cells[i + 1].near : cells[i].far.swapped();
      free[i] = lanes_select(own, next, cells[i].near) + cells[i].work - own_work;
      if (i) rest[i - 1] = lanes_select(own, cells[i].far + own_work, cells[i - 1].far);
    }
  }

  /* Whether the child's bound is at most `most`, which both halves hold. */
  __device__ __forceinline__ bool admits(const Stacks &stacks, const JobTimes<Node> &times, Lanes most) const {
    const int half = Node::half(stacks);
    Lanes start = first, bound = most;
#pragma unroll Node::UNROLL
    for (int i = 0; i < half; i += 2) {
      const Lanes one = pass(start, times, i, half);
      bound = i + 1 < half ? lanes_max(bound, one, pass(start, times, i + 1, half)) : lanes_max(bound, one);
    }
    return bound == most;
  }

  /* Moves `start` on by a machine, and returns the bounds there. */
  __device__ __forceinline__ Lanes pass(Lanes &start, const JobTimes<Node> &times, int i, int half) const {
    start = start_on_machine(start, times[i], free[i]);
    return start + (i + 1 < half ? rest[i] : start.swapped());
  }
};

/* Bounds the jobs in the side's `alive` set and removes those that fail, until the survivors, of `weight` each, weigh
 * `enough`. Returns what they weigh. */
template <class Node>
DEVICE int try_jobs(const Stacks &stacks, const Gate<Node> &gate, const uint4 *table, JobSets sets, uint32_t side,
                    uint32_t limit, int weight, int enough) {
  const auto most = Node::Lanes::of(limit - 1, limit - 1);
  int left = enough;
  uint32_t *set = &sets.alive(side, 0);
#pragma unroll 1
  for (int word = 0; word < stacks.set_words; word++, set += JobSets::STEP, table += 32 * Node::job_rows(stacks)) {
    uint32_t pending = *set, kept = pending;
#pragma unroll 1
    for (uint32_t index = highest_bit(pending); pending && left > 0;) {
      const JobTimes<Node> times(stacks, table, index);
      const uint32_t bit = 1U << index;
      pending -= bit;
      index = highest_bit(pending); /* early, as it is slow */
      subtract_either(gate.admits(stacks, times, most), left, weight, kept, bit);
    }
    *set = kept;
    __syncwarp();
  }
  return enough - left;
}

#endif
