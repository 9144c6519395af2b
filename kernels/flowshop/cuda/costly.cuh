/* Dominance and the two-machine bound, for the children that the one-machine bound has left.
 *
 * A pair's machines are known only at run time, so the node leaves its registers for columns in memory. */
#ifndef STARSOLVE_CUDA_COSTLY_CUH
#define STARSOLVE_CUDA_COSTLY_CUH

#include <type_traits>

#include "kernels/flowshop/cuda/node.cuh"
#include "kernels/flowshop/cuda/seen.cuh"
/* The operators need the lanes. */
#include "kernels/flowshop/bounds/slack.h"
#include "kernels/flowshop/bounds/two_machine.h"

/* Up to this many jobs, what every step of a pair touches stays in shared memory. */
enum { SHARED_JOBS = 64 };

struct Costly {
  const uint32_t *times; /* [job][machine] */
  const MachinePair *pairs;
  const PairJob *pair_jobs;
  const uint16_t *pairs_at;
  SideRule sides;
  int slack_shift;
  Seen seen; /* all zeros without dominance */
};

/* A thread's array, interleaved with those of its warp. */
template <class Time>
struct Column {
  Time *first;
  __device__ Time &operator[](int index) const { return first[index * WARP]; }
  __device__ Column operator+(int offset) const { return {first + offset * WARP}; }
};

template <class Time>
struct Columns {
  Column<Time> edge[2], work; /* the node's, by machine */
  Column<Time> child_edges;   /* [job][side][machine] */
  Column<Time> by_job;        /* [job][the bound on each side, then the longest path through an earlier job] */

  static __host__ __device__ int in_memory(int jobs, int machines) { return 3 * machines + jobs * (2 * machines + 3); }

  __device__ __forceinline__ Columns(const Stacks &stacks, JobSets sets) {
    const int m = stacks.machines;
    const uint32_t warp = (blockIdx.x * blockDim.x + threadIdx.x) / WARP;
    uint32_t *shared = sets.words - warp_lane() + JobSets::size(stacks.set_words) * WARP;
    edge[FRONT] = {reinterpret_cast<Time *>(stacks.spare + (size_t)warp * stacks.spare_rows) + warp_lane()};
    edge[BACK] = edge[FRONT] + m;
    work = edge[BACK] + m;
    child_edges = work + m;
    by_job = stacks.jobs <= SHARED_JOBS ? Column<Time>{reinterpret_cast<Time *>(shared) + warp_lane()}
                                        : child_edges + 2 * m * stacks.jobs;
  }
};

/* Sets `costly` and `spare_rows`, and adds to `scratch_words`, if the shop's method needs them. */
static Fault costly_open(const Shop *shop, DeviceMemory &memory, Stacks &stacks) {
  if (!shop->pair_count) return nullptr;
  const size_t n = shop->jobs, time = shop->wide ? sizeof(uint32_t) : sizeof(uint16_t);
  stacks.spare_rows = rows_for(WARP * time * Columns<uint32_t>::in_memory(shop->jobs, shop->machines));
  if (n <= SHARED_JOBS) stacks.scratch_words += (int)((3 * n * time + 3) / sizeof(uint32_t));
  Costly costly = {};
  costly.sides = shop->sides;
  costly.slack_shift = shop->slack_shift;
  Fault fault = memory.upload(costly.times, shop->times, n * shop->machines);
  if (!fault) fault = memory.upload(costly.pairs, shop->pairs, shop->pair_count);
  if (!fault) fault = memory.upload(costly.pair_jobs, shop->pair_jobs, n * shop->pair_count);
  if (!fault) fault = memory.upload(costly.pairs_at, shop->pairs_at, n + 1);
  if (!fault && shop->dominance) fault = seen_open(shop, memory, costly.seen);
  return fault ? fault : memory.upload(stacks.costly, &costly, 1);
}

/* Whether the node has a child on each side that may be chosen. */
DEVICE bool is_open(const Stacks &stacks, JobSets sets) {
  uint32_t front = 0, back = stacks.forward;
  for (int word = 0; word < stacks.set_words; word++) {
    front |= sets.alive(FRONT, word);
    back |= sets.alive(BACK, word);
  }
  return front && back;
}

/* Gives each child its front or back, and its one-machine bound. */
template <class Time>
DEVICE void place_children(const Stacks &stacks, const Columns<Time> &columns, JobSets sets, const int side) {
  const int m = stacks.machines;
  for (int word = 0; word < stacks.set_words; word++)
    for (uint32_t bits = sets.alive(side, word); bits; bits &= bits - 1) {
      const int job = word * 32 + __ffs(bits) - 1;
      const uint32_t *__restrict__ times = stacks.costly->times + job * m;
      uint32_t left = 0, bound = 0;
      for (int i = 0; i < m; i++) {
        const int k = side == FRONT ? i : m - 1 - i;
        left = leave_machine<uint32_t>(left, columns.edge[side][k], __ldg(times + k));
        bound = lanes_add_max(left, columns.work[k] - __ldg(times + k) + columns.edge[!side][k], bound);
        columns.child_edges[(2 * job + side) * m + k] = (Time)left;
      }
      columns.by_job[3 * job + side] = (Time)bound;
    }
}

/* A thread's sets during one pair. With one word of jobs they stay in registers. */
template <bool ONE_WORD>
struct Membership {
  JobSets sets;
  uint32_t unscheduled, alive[2];

  __device__ __forceinline__ explicit Membership(JobSets of)
      : sets(of), unscheduled(of.unscheduled(0)), alive{of.alive(FRONT, 0), of.alive(BACK, 0)} {}
  __device__ bool has(uint32_t job) const {
    return (ONE_WORD ? unscheduled : sets.unscheduled(job / 32)) >> job % 32 & 1;
  }
  __device__ bool keeps(int side, uint32_t job) const {
    return (ONE_WORD ? alive[side] : sets.alive(side, job / 32)) >> job % 32 & 1;
  }
};

DEVICE PairJob load_pair_job(const PairJob *job) {
  const uint4 words = __ldg(reinterpret_cast<const uint4 *>(job));
  return {words.x, words.y, words.z, words.w};
}

template <bool ONE_WORD, class Time>
DEVICE void bound_pair(const Stacks &stacks, const Columns<Time> &columns, MachinePair pair, const PairJob *order,
                       uint32_t limit, JobSets sets) {
  const int n = stacks.jobs, m = stacks.machines, k = pair.first, l = pair.second;
  const Membership<ONE_WORD> node(sets);
  const uint32_t other_side[2] = {columns.edge[BACK][l], columns.edge[FRONT][k]};
  uint32_t rails = columns.work[l], longest = 0;
#pragma unroll 4
  for (int at = 0; at < n; at++) {
    const PairJob job = load_pair_job(order + at);
    if (!node.has(job.job)) continue;
    columns.by_job[3 * job.job + 2] = (Time)longest;
    longest = lanes_max(longest, path_through(rails, job.first + job.lag));
    rails = rails_after(rails, job.first, job.second);
  }
  longest = 0;
  for (int at = n - 1; at >= 0; at--) {
    const PairJob job = load_pair_job(order + at);
    if (!node.has(job.job)) continue;
#pragma unroll
    for (int side = FRONT; side <= BACK; side++) {
      if (!node.keeps(side, job.job)) continue;
      const uint32_t span = span_without<uint32_t>(columns.by_job[3 * job.job + 2], longest, job.first, job.second);
      const uint32_t bound =
          columns.child_edges[(2 * job.job + side) * m + (side == FRONT ? k : l)] + span + other_side[side];
      if (bound >= limit) sets.alive(side, job.job / 32) ^= 1U << job.job % 32;
      if (bound > columns.by_job[3 * job.job + side]) columns.by_job[3 * job.job + side] = (Time)bound;
    }
    rails = rails_after(rails, job.second, job.first); /* a step back */
    longest = lanes_max(longest, path_through(rails, job.first + job.lag));
  }
}

template <class Time>
DEVICE uint32_t weigh_side(const Stacks &stacks, const Columns<Time> &columns, uint32_t limit, JobSets sets, int side) {
  uint32_t load = 0;
  for (int word = 0; word < stacks.set_words; word++)
    for (uint32_t bits = sets.alive(side, word); bits; bits &= bits - 1) {
      const uint32_t bound = columns.by_job[3 * (word * 32 + __ffs(bits) - 1) + side];
      load = add_load(load, lanes_excess(limit, bound), stacks.costly->slack_shift);
    }
  return side_weight(load, stacks.costly->sides, side);
}

/* Out of line, as it is the same for every number of machines and must not burden the one-machine kernel. */
template <class Time>
static __device__ __noinline__ uint32_t bound_columns(const Stacks &stacks, uint32_t depth, uint32_t limit,
                                                      JobSets sets, uint32_t last_side) {
  const Costly &costly = *stacks.costly;
  const Columns<Time> columns(stacks, sets);
  bool open = is_open(stacks, sets);
  if (open && costly.seen.first) open = !seen_drops(stacks, costly.seen, sets, columns.edge[FRONT], columns.edge[BACK]);
  for (int word = 0; word < stacks.set_words; word++) {
    if (!open) sets.alive(FRONT, word) = 0;
    if (!open || stacks.forward) sets.alive(BACK, word) = 0;
  }
  __syncwarp();
  place_children(stacks, columns, sets, FRONT);
  place_children(stacks, columns, sets, BACK);
  const MachinePair *pairs = costly.pairs;
  const PairJob *order = costly.pair_jobs;
  const int pair_count = costly.pairs_at[depth];
  for (int pair = 0; __any_sync(WHOLE_WARP, open && pair < pair_count); pair++, order += stacks.jobs) {
    if (!open || pair >= pair_count) continue;
    if (stacks.set_words == 1)
      bound_pair<true>(stacks, columns, pairs[pair], order, limit, sets);
    else
      bound_pair<false>(stacks, columns, pairs[pair], order, limit, sets);
    open = is_open(stacks, sets);
  }
  if (stacks.forward) return last_side;
  const bool at_back = prefer_back(weigh_side(stacks, columns, limit, sets, FRONT),
                                   weigh_side(stacks, columns, limit, sets, BACK), last_side ^ 1);
  for (int word = 0; word < stacks.set_words; word++) sets.alive(!at_back, word) = sets.alive(at_back, word);
  return !at_back;
}

/* Clears bits of sets.alive, and gives both sides the chosen side's children. Returns a last move's side with which
 * the tie goes to that one. The whole warp calls it. */
template <class Node>
DEVICE uint32_t bound_costly(const Stacks &stacks, const Node &node, uint32_t depth, uint32_t limit, JobSets sets,
                             uint32_t last_side) {
  using Time = std::conditional_t<std::is_same_v<typename Node::Lanes, Wide>, uint32_t, uint16_t>;
  const Columns<Time> columns(stacks, sets);
  const auto store = [&](int k, uint32_t front, uint32_t back, uint32_t work) {
    if (k >= stacks.machines) return;
    columns.edge[FRONT][k] = (Time)front;
    columns.edge[BACK][k] = (Time)back;
    columns.work[k] = (Time)work;
  };
#pragma unroll Node::UNROLL
  for (int i = 0; i < Node::half(stacks); i++) {
    const auto &cell = node.cells[i];
    store(i, cell.near.low(), cell.far.low(), cell.work.low());
    store(2 * Node::half(stacks) - 1 - i, cell.far.high(), cell.near.high(), cell.work.high());
  }
  return bound_columns<Time>(stacks, depth, limit, sets, last_side);
}

#endif
