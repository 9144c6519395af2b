/* The stages on a GPU. A thread has one child, and a warp's threads have the same row of a tile. `Time` is the type
 * that states are stored in; the arithmetic has 32 bits. */
#ifndef STARSOLVE_STAGED_CUDA_KERNELS_CUH
#define STARSOLVE_STAGED_CUDA_KERNELS_CUH

#include "kernels/cuda/dealers.cuh"
#include "kernels/flowshop/staged/layout.h"
/* The operators need the lanes. */
#include "kernels/flowshop/bounds/two_machine.h"
#include "kernels/flowshop/staged/side.h"

namespace staged {

static_assert((int)TILE_NODES == (int)WARP, "a tile's verdicts are ballots");
enum { BRANCH_WARPS = 4, BOUND_WARPS = 8, PRUNE_WARPS = 4 }; /* in a block */

template <class Time>
struct alignas(4 * sizeof(Time)) PackedJob {
  Time job, first, first_and_lag, second;
};

/* The instance and a worker's scratch space, on the card. */
template <class Time>
struct Tables {
  TileLayout layout;
  const Time *times, *root;
  const int16_t *twins;
  const uint16_t *pairs_at; /* NULL without pairs */
  int slack_shift;
  const MachinePair *pairs;
  const PackedJob<Time> *pair_jobs;
  /* Shared memory holds the times, if `times_bytes` is not zero, and then tiles or the first pairs' orders. */
  uint32_t times_bytes;
  int shared_pairs;
  bool shared_tiles;
  uint32_t *candidates; /* for the two-machine bound: 2 * jobs * node + move */
  uint32_t *count;      /* of candidates, and later of survivors */
  DealerWord *dealer;
};

extern __shared__ uint4 shared_memory[];

template <class Type>
DEVICE Type *shared_at(uint32_t bytes) {
  return reinterpret_cast<Type *>(reinterpret_cast<char *>(shared_memory) + bytes);
}

/* By the whole block. */
template <class Type>
DEVICE const Type *share(const Type *table, int count, uint32_t offset) {
  Type *copy = shared_at<Type>(offset);
  for (int i = threadIdx.x; i < count; i += blockDim.x) copy[i] = table[i];
  __syncthreads();
  return copy;
}

template <class Time>
DEVICE const Time *share_times(const Tables<Time> &tables) {
  return tables.times_bytes ? share(tables.times, tables.layout.jobs * tables.layout.machines, 0) : tables.times;
}

/* One node's column of a tile. */
template <class Time>
struct State {
  static constexpr int BITS = 8 * sizeof(Time);
  Time *column;

  DEVICE State of(const TileLayout &layout, const Batch &batch, uint32_t node) {
    return {static_cast<Time *>(batch.states) + (size_t)(node / WARP) * layout.rows * WARP + node % WARP};
  }
  __device__ Time &row(int index) const { return column[index * WARP]; }
  __device__ uint32_t operator[](int index) const { return row(index); }
  __device__ bool has(const TileLayout &layout, int job) const {
    return row(layout.set + job / BITS) >> job % BITS & 1;
  }
};

DEVICE int machine_at(int side, int machines, int i) { return side == FRONT ? i : machines - 1 - i; }

DEVICE uint32_t *verdicts_of(const TileLayout &layout, const Batch &batch, uint32_t tile) {
  return static_cast<uint32_t *>(batch.verdicts) + (size_t)tile * layout.verdict_words;
}

DEVICE const Move *family_of(const TileLayout &layout, const Batch &batch, uint32_t index) {
  return batch.families + (size_t)index * (FAMILY_PATH + layout.jobs);
}

/* Room in a list for each lane in `ballot`. Returns where it begins. */
DEVICE uint32_t warp_append(uint32_t *count, unsigned ballot) {
  return __shfl_sync(WHOLE_WARP, warp_lane() ? 0 : atomicAdd(count, __popc(ballot)), 0);
}

template <class Time>
DEVICE void place(const TileLayout &layout, const Time *times, State<Time> state, Move move) {
  const int m = layout.machines, job = move / 2, side = move % 2;
  uint32_t left = 0;
  for (int i = 0; i < m; i++) {
    const int k = machine_at(side, m, i);
    const uint32_t time = times[job * m + k];
    left = leave_machine(left, state[side * m + k], time);
    state.row(side * m + k) = (Time)left;
    state.row(layout.work + k) -= (Time)time;
  }
  state.row(layout.set + job / state.BITS) ^= (Time)(1U << job % state.BITS);
}

template <class Time>
__global__ void __launch_bounds__(BRANCH_WARPS *WARP) branch(const Tables<Time> tables, const Batch batch) {
  const TileLayout &layout = tables.layout;
  const Time *times = share_times(tables);
  const uint32_t node = blockIdx.x * blockDim.x + threadIdx.x;
  if (node - warp_lane() >= batch.nodes) return;
  const State<Time> stored = State<Time>::of(layout, batch, node);
  State<Time> state = stored;
  if (tables.shared_tiles)
    state.column = shared_at<Time>(tables.times_bytes) + threadIdx.x / WARP * layout.rows * WARP + warp_lane();
  for (int row = 0; row < layout.rows; row++) state.row(row) = node < batch.nodes ? tables.root[row] : 0;
  if (node < batch.nodes) {
    const Origin origin = batch.origins[node];
    const Move *family = family_of(layout, batch, origin.family);
    const uint32_t depth = family[FAMILY_DEPTH];
    for (uint32_t d = 0; d <= depth; d++)
      place(layout, times, state, family[FAMILY_PATH + (d < depth ? d : depth + origin.child)]);
    state.row(layout.depth) = (Time)(depth + 1);
  }
  __syncwarp(); /* so that a row is one write */
  for (int row = 0; tables.shared_tiles && row < layout.rows; row++) stored.row(row) = state.row(row);
}

template <class Time>
DEVICE bool passes_one_machine(const TileLayout &layout, const Time *times, State<Time> state, int side,
                               uint32_t most) {
  const int m = layout.machines;
  uint32_t start = 0, time = 0;
  bool passes = true;
  for (int i = 0; i < m; i++) {
    const int k = machine_at(side, m, i);
    start = start_on_machine(start, time, state[side * m + k]);
    passes &= start <= latest_start(most, state[layout.work + k], state[(1 - side) * m + k]);
    time = times[k];
  }
  return passes;
}

/* A warp tries one move on a tile's nodes. With pairs, it also lists the children that pass, so that the costly bound
 * starts with full warps. */
template <class Time>
__global__ void __launch_bounds__(BOUND_WARPS *WARP) bound_one_machine(const Tables<Time> tables, const Batch batch) {
  const TileLayout &layout = tables.layout;
  const Time *times = share_times(tables);
  const uint32_t n = layout.jobs, moves = layout.sides * n;
  StaticBlocks dealer(nullptr, (batch.nodes + WARP - 1) / WARP * moves);
  for (uint32_t item; dealer.next(item);) {
    const uint32_t tile = item / moves, node = tile * WARP + warp_lane();
    const int side = item % moves / n, job = item % moves % n, twin = tables.twins[job];
    const State<Time> state = State<Time>::of(layout, batch, node);
    const bool alive = state.has(layout, job) && (twin < 0 || !state.has(layout, twin)) &&
                       passes_one_machine(layout, times + job * layout.machines, state, side, batch.limit - 1);
    const unsigned ballot = __ballot_sync(WHOLE_WARP, alive);
    uint32_t *verdicts = verdicts_of(layout, batch, tile);
    if (!warp_lane()) verdicts[side * n + job] = ballot;
    if (layout.has_loads && !job) verdicts[layout.loads + side * WARP + warp_lane()] = 0;
    if (!tables.pairs_at || !ballot) continue;
    const uint32_t first = warp_append(tables.count, ballot);
    if (alive) tables.candidates[first + warp_rank(ballot)] = 2 * (n * node + job) + side;
  }
}

template <class Time, class Unscheduled>
DEVICE uint32_t pair_span(const PackedJob<Time> *order, int jobs, uint32_t rails, Unscheduled unscheduled) {
  uint32_t span = 0;
#pragma unroll 4
  for (int at = 0; at < jobs; at++) {
    const PackedJob<Time> job = order[at];
    if (!unscheduled(job.job)) continue;
    span = lanes_max(span, path_through<uint32_t>(rails, job.first_and_lag));
    rails = rails_after<uint32_t>(rails, job.first, job.second);
  }
  return span;
}

/* Stops at the first pair that brings the child's bound to the limit. */
template <class Time>
DEVICE uint32_t bound_by_pairs(const Tables<Time> &tables, const Time *times, State<Time> state, int job, int side,
                               uint32_t limit) {
  const TileLayout &layout = tables.layout;
  const int n = layout.jobs, m = layout.machines;
  uint32_t edge[MAX_MACHINES], left = 0, set = 0, bound = 0;
  for (int i = 0; i < m; i++) {
    const int k = machine_at(side, m, i);
    edge[k] = left = leave_machine<uint32_t>(left, state[side * m + k], times[k]);
    bound = lanes_add_max(left, state[layout.work + k] - times[k] + state[(1 - side) * m + k], bound);
  }
  const bool small = n <= 32; /* the set fits a register */
  for (int row = layout.set; small && row < layout.rows; row++) set |= state[row] << (row - layout.set) * state.BITS;
  if (small) set ^= 1U << job;

  const PackedJob<Time> *shared = shared_at<PackedJob<Time>>(tables.times_bytes);
  for (int pair = 0, pairs = tables.pairs_at[state[layout.depth]]; pair < pairs && bound < limit; pair++) {
    const int k = tables.pairs[pair].first, l = tables.pairs[pair].second;
    const uint32_t rails = state[layout.work + l] - times[l];
    const uint32_t ends = side == FRONT ? edge[k] + state[m + l] : state[k] + edge[l];
    const PackedJob<Time> *order = (pair < tables.shared_pairs ? shared : tables.pair_jobs) + (size_t)pair * n;
    const uint32_t span =
        small ? pair_span(order, n, rails, [&](int other) { return set >> other & 1; })
              : pair_span(order, n, rails, [&](int other) { return other != job && state.has(layout, other); });
    bound = lanes_add_max(ends, span, bound);
  }
  return bound;
}

/* An item is a candidate for each lane, and costs from one pair to all of them. */
template <class Time, class Dealer>
__global__ void __launch_bounds__(BOUND_WARPS *WARP) bound_two_machine(const Tables<Time> tables, const Batch batch) {
  const TileLayout &layout = tables.layout;
  const uint32_t n = layout.jobs, count = *tables.count, limit = (uint32_t)batch.limit;
  const Time *times = share_times(tables);
  share(tables.pair_jobs, tables.shared_pairs * n, tables.times_bytes);
  Dealer dealer(tables.dealer, (count + WARP - 1) / WARP);
  for (uint32_t item; dealer.next(item); __syncwarp()) {
    if (item * WARP + warp_lane() >= count) continue;
    const uint32_t candidate = tables.candidates[item * WARP + warp_lane()];
    const uint32_t node = candidate / 2 / n, job = candidate / 2 % n, side = candidate % 2;
    const State<Time> state = State<Time>::of(layout, batch, node);
    const uint32_t bound = bound_by_pairs(tables, times + job * layout.machines, state, job, side, limit);
    uint32_t *verdicts = verdicts_of(layout, batch, node / WARP);
    if (bound >= limit)
      atomicAnd(&verdicts[side * n + job], ~(1U << node % WARP));
    else if (layout.has_loads)
      atomicAdd(&verdicts[layout.loads + side * WARP + node % WARP], add_load(0U, limit - bound, tables.slack_shift));
  }
}

/* By the whole warp, so that the writes are coalesced. `verdicts` are those of the chosen side. */
DEVICE void write_family(const Move *parent, uint32_t child, const uint32_t *verdicts, int jobs, int side,
                         unsigned node, Move *family) {
  const uint32_t depth = parent[FAMILY_DEPTH] + 1;
  for (uint32_t d = warp_lane(); d < depth; d += WARP)
    family[FAMILY_PATH + d] = parent[FAMILY_PATH + d + (d + 1 == depth ? child : 0)];
  uint32_t children = 0;
  for (int first = 0; first < jobs; first += WARP) {
    const int job = first + warp_lane();
    const bool alive = job < jobs && verdicts[job] >> node & 1;
    const unsigned ballot = __ballot_sync(WHOLE_WARP, alive);
    if (alive) family[FAMILY_PATH + depth + children + warp_rank(ballot)] = (Move)(2 * job + side);
    children += __popc(ballot);
  }
  if (warp_lane() < FAMILY_PATH) family[warp_lane()] = (Move)(warp_lane() == FAMILY_DEPTH ? depth : children);
}

/* Each thread chooses its node's side. The families that have children are then packed together. */
static __global__ void __launch_bounds__(PRUNE_WARPS *WARP)
    prune(const TileLayout layout, const Batch batch, uint32_t *count) {
  const int n = layout.jobs;
  const uint32_t node = blockIdx.x * blockDim.x + threadIdx.x;
  if (node - warp_lane() >= batch.nodes) return;
  const uint32_t *verdicts = verdicts_of(layout, batch, node / WARP);
  const Origin origin = batch.origins[min(node, batch.nodes - 1)];
  const Move *parent = family_of(layout, batch, origin.family);
  const Move last = parent[FAMILY_PATH + parent[FAMILY_DEPTH] + origin.child];
  uint32_t front = 0, back = 0;
  for (int job = 0; job < n; job++) {
    front += verdicts[job] >> warp_lane() & 1;
    if (layout.sides == 2) back += verdicts[n + job] >> warp_lane() & 1;
  }
  const int side = keeps_back(&layout, front, back, verdicts + layout.loads + warp_lane(), last) ? BACK : FRONT;
  unsigned fertile = __ballot_sync(WHOLE_WARP, front && (back || layout.sides == 1));
  for (size_t slot = warp_append(count, fertile); fertile; fertile &= fertile - 1, slot++) {
    const int lane = __ffs((int)fertile) - 1, its_side = __shfl_sync(WHOLE_WARP, side, lane);
    const uint32_t family = __shfl_sync(WHOLE_WARP, origin.family, lane);
    const uint32_t child = __shfl_sync(WHOLE_WARP, origin.child, lane);
    write_family(family_of(layout, batch, family), child, verdicts + its_side * n, n, its_side, lane,
                 batch.survivors + slot * (FAMILY_PATH + n));
  }
}

}  // namespace staged

#endif
