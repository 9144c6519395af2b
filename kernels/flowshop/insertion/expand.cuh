/* Expands a batch of the insertion tree's nodes, all of one depth. A group of threads takes a node, and each thread
 * one of its loose jobs. A node is stored as its path alone. */
#ifndef STARSOLVE_INSERTION_EXPAND_CUH
#define STARSOLVE_INSERTION_EXPAND_CUH

#include "kernels/flowshop/insertion/tree.h"
#include "kernels/lanes/cuda.cuh"
/* The operators need the lanes. */
#include "kernels/flowshop/bounds/large_jobs.h"
#include "kernels/flowshop/bounds/slack.h"
#include "kernels/flowshop/operators.h"

enum { EXPAND_THREADS = 128, LEAST_GROUP = 8 };

struct Tally {
  uint32_t children; /* those that found no room too */
  uint32_t best;     /* makespan, when improving */
};

struct Batch {
  int jobs, machines, slack_shift;
  uint32_t head[INSERTION_MACHINES], tail[INSERTION_MACHINES];
  const uint32_t *times, *share;
  const int16_t *twin;
  Tally *tally;

  int depth, group; /* a power of two, up to WARP */
  uint32_t limit, count, room;
  bool only_improving; /* of the children, which are complete */
  const Move *parents;
  Move *children;
};

struct GroupNode {
  Move path[INSERTION_JOBS];
  uint8_t order[INSERTION_JOBS], place[INSERTION_JOBS]; /* by position, and by job */
};

/* One way to branch. */
struct Option {
  uint32_t key; /* the load, then the job */
  uint64_t gaps;
};

/* Returns the loose jobs. */
DEVICE uint64_t load_node(const Batch &batch, uint32_t index, int rank, GroupNode &node) {
  for (int d = rank; d < batch.depth; d += batch.group) node.path[d] = batch.parents[(size_t)index * batch.depth + d];
  __syncwarp();
  for (int d = rank; d < batch.depth; d += batch.group) {
    int at = insertion_gap(node.path[d]);
    for (int later = d + 1; later < batch.depth; later++) at += insertion_gap(node.path[later]) <= at;
    node.order[at] = (uint8_t)insertion_job(node.path[d]);
    node.place[insertion_job(node.path[d])] = (uint8_t)at;
  }
  uint64_t loose = ~0ULL >> (64 - batch.jobs);
  for (int d = 0; d < batch.depth; d++) loose ^= 1ULL << insertion_job(node.path[d]);
  __syncwarp();
  return loose;
}

/* Machines are padded up to M with ones that take no time and have no head or tail. Their toll is all the shares, so
 * a path that crosses on one is no longer than one that ends on the last real machine, which is free. */
template <class Time, int M>
DEVICE Option bound_job(const Batch &batch, const uint32_t (*times)[M], const GroupNode &node, uint64_t others, int job,
                        int first_gap) {
  uint32_t shares = 0, tolls[M] = {}, crossing[M], own[M];
  Time behind[INSERTION_JOBS][M];
  for (; others; others &= others - 1) {
    const int other = __ffsll(others) - 1;
    const uint32_t share = batch.share[other];
    shares += share;
#pragma unroll
    for (int k = 0; k < M; k++) tolls[k] += shortfall(share, times[other][k]);
  }
#pragma unroll
  for (int k = 0; k < M; k++) crossing[k] = first_crossing(shares, tolls[k], batch.tail[k]);
  for (int gap = batch.depth; gap >= 0; gap--) {
    const uint32_t *fixed = times[gap ? node.order[gap - 1] : 0];
    uint32_t descending = 0;
#pragma unroll
    for (int k = M - 1; k >= 0; k--) {
      const uint32_t before = crossing[k];
      behind[gap][k] = (Time)meeting_half(before, tolls[k]);
      crossing[k] = next_crossing(before, descending, tolls[k], fixed[k]);
      descending = leave_machine(descending, before, fixed[k]);
    }
  }
#pragma unroll
  for (int k = 0; k < M; k++) {
    crossing[k] = first_crossing(shares, tolls[k], batch.head[k]);
    own[k] = times[job][k];
  }
  Option option = {};
  for (int gap = 0; gap <= batch.depth; gap++) {
    const uint32_t *fixed = times[gap < batch.depth ? node.order[gap] : 0];
    uint32_t descending = 0, down_own = 0, longest = 0;
#pragma unroll
    for (int k = 0; k < M; k++) {
      const uint32_t before = crossing[k];
      longest = lanes_add_max(next_crossing(before, down_own, tolls[k], own[k]), (uint32_t)behind[gap][k], longest);
      down_own = leave_machine(down_own, before, own[k]);
      crossing[k] = next_crossing(before, descending, tolls[k], fixed[k]);
      descending = leave_machine(descending, before, fixed[k]);
    }
    const uint32_t bound = lanes_excess(longest, shares);
    if (gap < first_gap || bound >= batch.limit) continue;
    option.key = add_load(option.key, batch.limit - bound, batch.slack_shift);
    if (batch.only_improving && atomicMin(&batch.tally->best, bound) <= bound) continue;
    option.gaps |= 1ULL << gap;
  }
  option.key = option.key * INSERTION_JOBS + job;
  return option;
}

template <class Time, int M>
__global__ void __launch_bounds__(EXPAND_THREADS) expand_batch(const __grid_constant__ Batch batch) {
  __shared__ __align__(16) uint32_t times[INSERTION_JOBS][M];
  __shared__ GroupNode nodes[EXPAND_THREADS / LEAST_GROUP];
  for (int cell = threadIdx.x; cell < batch.jobs * M; cell += EXPAND_THREADS)
    times[cell / M][cell % M] = cell % M < batch.machines ? batch.times[cell / M * batch.machines + cell % M] : 0;
  __syncthreads();

  const uint32_t index = (blockIdx.x * EXPAND_THREADS + threadIdx.x) / batch.group;
  const int rank = threadIdx.x % batch.group;
  GroupNode &node = nodes[threadIdx.x / batch.group];
  const uint64_t loose = load_node(batch, min(index, batch.count - 1), rank, node);
  Option best = {~0U, 0};
  uint64_t pending = index < batch.count ? loose : 0;
  for (int skip = rank;; skip = batch.group) {
    for (; skip && pending; skip--) pending &= pending - 1;
    if (!pending) break;
    const int job = __ffsll(pending) - 1, twin = batch.twin[job];
    if (twin >= 0 && loose >> twin & 1) continue;
    const Option option =
        bound_job<Time, M>(batch, times, node, loose ^ 1ULL << job, job, twin < 0 ? 0 : node.place[twin] + 1);
    if (option.key < best.key) best = option;
  }
  for (int step = 1; step < batch.group; step *= 2) {
    const Option other = {__shfl_xor_sync(WHOLE_WARP, best.key, step), __shfl_xor_sync(WHOLE_WARP, best.gaps, step)};
    if (other.key < best.key) best = other;
  }

  uint32_t slot = rank == 0 && best.gaps ? atomicAdd(&batch.tally->children, __popcll(best.gaps)) : 0;
  slot = __shfl_sync(WHOLE_WARP, slot, 0, batch.group);
  for (uint64_t gaps = best.gaps; gaps && slot < batch.room; gaps &= gaps - 1, slot++) {
    const Move move = insertion_move(best.key % INSERTION_JOBS, __ffsll(gaps) - 1);
    for (int d = rank; d <= batch.depth; d += batch.group)
      batch.children[(size_t)slot * (batch.depth + 1) + d] = d < batch.depth ? node.path[d] : move;
  }
}

#endif
