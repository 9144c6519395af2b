/* Dominance and the two-machine bound, for the children that the one-machine bound has left.
 *
 * A pair's machines are known only at run time, so the node leaves its registers for columns in memory. */
#ifndef STARSOLVE_CUDA_COSTLY_CUH
#define STARSOLVE_CUDA_COSTLY_CUH

#include "kernels/flowshop/cuda/node.cuh"
#include "kernels/flowshop/cuda/seen.cuh"
/* The operators need the lanes. */
#include "kernels/flowshop/bounds/slack.h"
#include "kernels/flowshop/bounds/two_machine.h"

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

/* A side's children are numbered from 0, so that neighbouring threads use the same rows whatever their jobs. */
template <class Time>
struct Columns {
  enum { CHILD_JOB, CHILD_BOUND, CHILD_EDGE };
  Column<Time> node; /* its front, back and work, by machine */
  int jobs, machines;

  static __host__ __device__ int size(int n, int m) { return 3 * m + n + 2 * n * (CHILD_EDGE + m); }

  __device__ __forceinline__ explicit Columns(const Stacks &stacks) : jobs(stacks.jobs), machines(stacks.machines) {
    const uint32_t warp = (blockIdx.x * blockDim.x + threadIdx.x) / WARP;
    node = {reinterpret_cast<Time *>(stacks.spare + (size_t)warp * stacks.spare_rows) + warp_lane()};
  }
  __device__ Column<Time> edge(int side) const { return node + side * machines; }
  __device__ Column<Time> work() const { return node + 2 * machines; }
  __device__ Column<Time> spans() const { return node + 3 * machines; } /* by job */
  __device__ Column<Time> child(int side, int index) const {
    return spans() + (jobs + (side * jobs + index) * (CHILD_EDGE + machines));
  }
};

/* Of shared memory for each thread. They follow the sets, where the gate was. */
static int costly_words(const Shop *shop) {
  const size_t time = shop->wide ? sizeof(uint32_t) : sizeof(uint16_t);
  return shop->pair_count && shop->jobs <= WARP ? (int)((sizeof(PairJob) + shop->jobs * time + 3) / sizeof(uint32_t))
                                                : 0;
}

/* Sets `costly` and `spare_rows`, if the shop's method needs them. */
static Fault costly_open(const Shop *shop, DeviceMemory &memory, Stacks &stacks) {
  if (!shop->pair_count) return nullptr;
  const size_t n = shop->jobs, time = shop->wide ? sizeof(uint32_t) : sizeof(uint16_t);
  stacks.spare_rows = rows_for(WARP * time * Columns<uint32_t>::size(shop->jobs, shop->machines));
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
DEVICE bool has_children(const Stacks &stacks, JobSets sets) {
  uint32_t front = 0, back = stacks.forward;
  for (int word = 0; word < stacks.set_words; word++) {
    front |= sets.alive(FRONT, word);
    back |= sets.alive(BACK, word);
  }
  return front && back;
}

/* Gives each child its front or back, and its one-machine bound. Returns their number. */
template <class Time>
DEVICE int place_children(const Stacks &stacks, const Columns<Time> &columns, JobSets sets, const int side) {
  const int m = stacks.machines;
  const uint32_t *all_times = stacks.costly->times;
  int count = 0;
  for (int word = 0; word < stacks.set_words; word++)
    for (uint32_t bits = sets.alive(side, word); bits; bits &= bits - 1) {
      const int job = word * 32 + __ffs(bits) - 1;
      const Column<Time> child = columns.child(side, count++);
      uint32_t left = 0, bound = 0;
#pragma unroll 4
      for (int i = 0; i < m; i++) {
        const int k = side == FRONT ? i : m - 1 - i;
        const uint32_t time = __ldg(all_times + job * m + k);
        left = leave_machine<uint32_t>(left, columns.edge(side)[k], time);
        bound = lanes_add_max(left, columns.work()[k] - time + columns.edge(!side)[k], bound);
        child[columns.CHILD_EDGE + k] = (Time)left;
      }
      child[columns.CHILD_JOB] = (Time)job;
      child[columns.CHILD_BOUND] = (Time)bound;
    }
  return count;
}

/* The pair's span without each job in turn. The loops have no branch, so that their loads overlap. */
template <class Time, class Member>
DEVICE void find_spans(const uint4 *order, int count, uint32_t rails, Member is_member, Column<Time> spans) {
  uint32_t longest = 0;
#pragma unroll 4
  for (int at = 0; at < count; at++) {
    const uint4 words = order[at];
    const PairJob job = {words.x, words.y, words.z, words.w};
    const bool member = is_member(job.job);
    spans[job.job] = (Time)longest;
    longest = member ? lanes_max(longest, path_through(rails, job.first + job.lag)) : longest;
    rails = member ? rails_after(rails, job.first, job.second) : rails;
  }
  longest = 0;
#pragma unroll 4
  for (int at = count - 1; at >= 0; at--) {
    const uint4 words = order[at];
    const PairJob job = {words.x, words.y, words.z, words.w};
    const bool member = is_member(job.job);
    spans[job.job] = (Time)span_without<uint32_t>(spans[job.job], longest, job.first, job.second);
    rails = member ? rails_after(rails, job.second, job.first) : rails; /* a step back */
    longest = member ? lanes_max(longest, path_through(rails, job.first + job.lag)) : longest;
  }
}

/* Raises the bounds of a side's children by a pair, of which `near` is the machine on that side and `beyond` the other
 * side's time on the other machine. Returns whether any child survives. */
template <class Time>
DEVICE bool raise_bounds(const Columns<Time> &columns, int side, int count, Column<Time> spans, int near,
                         uint32_t beyond, uint32_t limit) {
  enum { BATCH = 4 }; /* loads in flight */
  bool any = false;
  for (int first = 0; first < count; first += BATCH) {
    uint32_t job[BATCH], edge[BATCH], bound[BATCH];
#pragma unroll
    for (int i = 0; i < BATCH; i++) {
      const Column<Time> child = columns.child(side, min(first + i, count - 1));
      job[i] = child[columns.CHILD_JOB];
      bound[i] = child[columns.CHILD_BOUND];
      edge[i] = child[columns.CHILD_EDGE + near];
    }
#pragma unroll
    for (int i = 0; i < BATCH; i++) {
      const uint32_t raised = edge[i] + spans[job[i]] + beyond;
      if (raised > bound[i]) columns.child(side, min(first + i, count - 1))[columns.CHILD_BOUND] = (Time)raised;
      any |= max(raised, bound[i]) < limit;
    }
  }
  return any;
}

/* With at most WARP jobs, the spans stay in shared memory, and so does the part of a pair's order that any thread
 * needs. Stops as soon as no thread has children left to lose. */
template <bool FEW_JOBS, class Time>
DEVICE void bound_pairs(const Stacks &stacks, const Columns<Time> &columns, JobSets sets, const int (&children)[2],
                        int pair_count, uint32_t limit) {
  const int n = stacks.jobs;
  const MachinePair *pairs = stacks.costly->pairs;
  const uint4 *order = reinterpret_cast<const uint4 *>(stacks.costly->pair_jobs);
  uint4 *shared = reinterpret_cast<uint4 *>(sets.words - warp_lane() + JobSets::size(stacks.set_words) * WARP);
  __builtin_assume(__isShared(shared));
  const Column<Time> spans =
      FEW_JOBS ? Column<Time>{reinterpret_cast<Time *>(shared + WARP) + warp_lane()} : columns.spans();
  const uint32_t first_word = sets.unscheduled(0);
  const auto is_member = [=](uint32_t job) {
    return (FEW_JOBS ? first_word : sets.unscheduled(job / 32)) >> job % 32 & 1;
  };
  for (int pair = 0; __any_sync(WHOLE_WARP, pair < pair_count); pair++, order += n) {
    const int k = __ldg(&pairs[pair].first), l = __ldg(&pairs[pair].second);
    const uint32_t rails = columns.work()[l], front = columns.edge(FRONT)[k], back = columns.edge(BACK)[l];
    int count = n;
    if constexpr (FEW_JOBS) {
      const uint4 job = __ldg(order + min((int)warp_lane(), n - 1));
      const bool needed = warp_union(pair < pair_count ? first_word : 0) >> job.x & 1 && (int)warp_lane() < n;
      const uint32_t kept = __ballot_sync(WHOLE_WARP, needed);
      if (needed) shared[warp_rank(kept)] = job;
      count = __popc(kept);
      __syncwarp();
    }
    find_spans(FEW_JOBS ? shared : order, count, rails, is_member, spans);
    if (pair < pair_count && !(raise_bounds(columns, FRONT, children[FRONT], spans, k, back, limit) &&
                               (stacks.forward || raise_bounds(columns, BACK, children[BACK], spans, l, front, limit))))
      pair_count = 0;
    __syncwarp();
  }
}

/* Clears the bits of the side's children that have reached the limit, and returns the side's weight. */
template <class Time>
DEVICE uint32_t settle_side(const Costly &costly, const Columns<Time> &columns, JobSets sets, int side, int count,
                            uint32_t limit) {
  uint32_t load = 0;
  for (int index = 0; index < count; index++) {
    const Column<Time> child = columns.child(side, index);
    const uint32_t job = child[columns.CHILD_JOB], slack = lanes_excess<uint32_t>(limit, child[columns.CHILD_BOUND]);
    if (!slack) sets.alive(side, job / 32) ^= 1U << job % 32;
    load = add_load(load, slack, costly.slack_shift);
  }
  return side_weight(load, costly.sides, side);
}

/* Out of line, as it is the same for every number of machines and must not burden the one-machine kernel. */
template <class Time>
static __device__ __noinline__ uint32_t bound_columns(const Stacks &stacks, uint32_t depth, uint32_t limit,
                                                      JobSets sets, uint32_t last_side, bool open) {
  const Costly &costly = *stacks.costly;
  const Columns<Time> columns(stacks);
  __builtin_assume(__isGlobal(columns.node.first));
  open = open && has_children(stacks, sets);
  if (open && costly.seen.first) open = !seen_drops(stacks, costly.seen, sets, columns.edge(FRONT), columns.edge(BACK));
  for (int word = 0; word < stacks.set_words; word++) {
    if (!open) sets.alive(FRONT, word) = 0;
    if (!open || stacks.forward) sets.alive(BACK, word) = 0;
  }
  __syncwarp();
  const int children[2] = {place_children(stacks, columns, sets, FRONT), place_children(stacks, columns, sets, BACK)};
  const int pair_count = open ? costly.pairs_at[depth] : 0;
  if (stacks.jobs <= WARP)
    bound_pairs<true>(stacks, columns, sets, children, pair_count, limit);
  else
    bound_pairs<false>(stacks, columns, sets, children, pair_count, limit);
  const uint32_t front = settle_side(costly, columns, sets, FRONT, children[FRONT], limit);
  const bool at_back =
      !stacks.forward &&
      prefer_back(front, settle_side(costly, columns, sets, BACK, children[BACK], limit), last_side ^ 1);
  return summarise(depth, at_back, sets.count_alive(at_back, stacks.set_words));
}

/* Clears bits of sets.alive, and returns the node's summary. The sets mean nothing unless the node may be `open`. The
 * whole warp calls it. */
template <class Node>
DEVICE uint32_t bound_costly(const Stacks &stacks, const Node &node, uint32_t depth, uint32_t limit, JobSets sets,
                             uint32_t last_side, bool open) {
  using Time = typename Node::Lanes::Time;
  const Columns<Time> columns(stacks);
  const auto store = [&](int k, uint32_t front, uint32_t back, uint32_t work) {
    if (k >= stacks.machines) return;
    columns.edge(FRONT)[k] = (Time)front;
    columns.edge(BACK)[k] = (Time)back;
    columns.work()[k] = (Time)work;
  };
#pragma unroll Node::UNROLL
  for (int i = 0; i < Node::half(stacks); i++) {
    const auto &cell = node.cells[i];
    store(i, cell.near.low(), cell.far.low(), cell.work.low());
    store(2 * Node::half(stacks) - 1 - i, cell.far.high(), cell.near.high(), cell.work.high());
  }
  return bound_columns<Time>(stacks, depth, limit, sets, last_side, open);
}

#endif
