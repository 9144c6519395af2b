/* The one-machine bound of a node's children on one side.
 *
 * A job's route is followed from both ends at once, one in each half of a Lanes, and the two meet in the middle. */
#ifndef STARSOLVE_CUDA_GATE_CUH
#define STARSOLVE_CUDA_GATE_CUH

#include "kernels/flowshop/cuda/node.cuh"

/* What a job must pass to come next on a side. Number the machines from that side's end, up to `last`.
 *
 * In the side's own half, `free(i)` is when machine i + 1 is free, and `rest(i)` is its work and the other side. The
 * other half runs backwards in time over machine last - i, so there the two swap roles.
 *
 * This gate's slots lie in shared memory, where the sieve can pick among them and other threads can read them. */
struct Gate {
  enum { FIRST };
  static __host__ __device__ int free(int i) { return 2 * i + 1; }
  static __host__ __device__ int rest(int i) { return 2 * i + 2; }
  /* Of each thread. The last cell has no `rest`. */
  static __host__ __device__ int size(int half, size_t lanes_bytes) {
    return 2 * half * (int)(lanes_bytes / sizeof(uint32_t));
  }
  /* Where a half of a slot lies, in bytes. */
  static uint32_t offset(size_t lanes_bytes, int slot, int side) {
    const int row = WARP * sizeof(uint32_t);
    return lanes_bytes == sizeof(Narrow) ? slot * row + side * sizeof(uint16_t) : (2 * slot + side) * row;
  }

  DEVICE Gate after(const Stacks &stacks, JobSets sets) {
    return {sets.words + JobSets::size(stacks.set_words) * WARP};
  }

  uint32_t *words;

  __device__ void put(int slot, Narrow lanes) const { words[slot * WARP] = lanes.word; }
  __device__ void put(int slot, Wide lanes) const {
    words[2 * slot * WARP] = lanes.first;
    words[(2 * slot + 1) * WARP] = lanes.second;
  }
  template <class Lanes>
  __device__ Lanes get(int slot) const {
    if constexpr (sizeof(Lanes) == sizeof(Narrow))
      return {words[slot * WARP]};
    else
      return {words[2 * slot * WARP], words[(2 * slot + 1) * WARP]};
  }
};

/* The same slots in registers. */
template <class Node>
struct HeldGate {
  typename Node::Lanes slots[2 * Node::MOST];
  __device__ void put(int slot, typename Node::Lanes lanes) { slots[slot] = lanes; }
  template <class Lanes>
  __device__ Lanes get(int slot) const {
    return slots[slot];
  }
};

template <class Node, class AnyGate>
DEVICE void set_gate(const Stacks &stacks, const Node &node, uint32_t side, AnyGate &gate) {
  using Lanes = typename Node::Lanes;
  const int half = Node::half(stacks);
  const Lanes own = Node::half_of(side);
  const Cell<Lanes> *cells = node.cells;
  gate.put(Gate::FIRST, lanes_select(own, cells[0].near, Lanes::of(0, 0)));
#pragma unroll Node::UNROLL
  for (int i = 0; i < half; i++) {
    const Lanes next = i + 1 < half ? cells[i + 1].near : cells[i].far.swapped();
    gate.put(Gate::free(i), lanes_select(own, next, cells[i].near + cells[i].work));
    if (i) gate.put(Gate::rest(i - 1), lanes_select(own, cells[i].far + cells[i].work, cells[i - 1].far));
  }
}

/* Whether each job's child has a bound under the limit. The jobs share the reading of the gate. */
template <class Node, class AnyGate, int JOBS>
DEVICE void admit(const Stacks &stacks, const AnyGate &gate, TimeTable table, const uint32_t (&jobs)[JOBS],
                  uint32_t limit, bool (&admitted)[JOBS]) {
  using Lanes = typename Node::Lanes;
  const int half = Node::half(stacks);
  const Lanes most = Lanes::of(limit - 1, limit - 1);
  Lanes start[JOBS], bound[JOBS];
#pragma unroll
  for (int j = 0; j < JOBS; j++) start[j] = gate.template get<Lanes>(Gate::FIRST), bound[j] = most;
#pragma unroll Node::UNROLL
  for (int row = 0; row < Node::job_rows(stacks); row++) {
    TimeRow<Lanes> times[JOBS];
#pragma unroll
    for (int j = 0; j < JOBS; j++) times[j] = table.row<Lanes>(jobs[j], row);
#pragma unroll
    for (int cell = 0, i = row * Node::ROW_CELLS; cell < Node::ROW_CELLS; cell++, i++) {
      if (Node::FIXED && i >= half) break;
      const bool middle = (Node::FIXED || cell + 1 == Node::ROW_CELLS) && i + 1 == half;
      const Lanes free = gate.template get<Lanes>(Gate::free(i)),
                  rest = middle ? most : gate.template get<Lanes>(Gate::rest(i));
#pragma unroll
      for (int j = 0; j < JOBS; j++) {
        start[j] = start_on_machine(start[j], times[j].cells[cell], free);
        bound[j] = lanes_add_max(start[j], middle ? start[j].swapped() : rest, bound[j]);
      }
    }
  }
#pragma unroll
  for (int j = 0; j < JOBS; j++) admitted[j] = bound[j] == most;
}

#endif
