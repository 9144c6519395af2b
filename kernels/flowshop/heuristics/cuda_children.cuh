/* The kernels that cover a level, one node a thread.
 *
 * Children are never stored with their ranks, or sorted. A sample of the nodes fills a histogram, which gives a
 * threshold; all nodes then name their children under it, and only those are made. So the width is approximate. */
#ifndef STARSOLVE_HEURISTICS_CUDA_CHILDREN_CUH
#define STARSOLVE_HEURISTICS_CUDA_CHILDREN_CUH

#include "kernels/flowshop/heuristics/cuda_plan.cuh"

constexpr int WARPS = 4, THREADS = WARPS * WARP;
constexpr int TILE = 8;         /* jobs in flight */
constexpr int BATCH_WORDS = 16; /* of a set, whose jobs are listed at once */

/* A warp's shared memory. */
struct Desk {
  uint16_t jobs[BATCH_WORDS * 32];
  uint16_t chosen[2 * TILE * WARP]; /* lane << JOB_BITS | job */
};

/* Lists the jobs that some lane has yet to place, so that all lanes can try the same job and share its times. */
DEVICE int list_jobs(const Node &node, int first_word, int end_word, Desk &desk) {
  int count = 0;
  __syncwarp();
  for (int w = first_word; w < end_word; w++) {
    const uint32_t bits = warp_union(node.word(w));
    if (bits >> warp_lane() & 1) desk.jobs[count + warp_rank(bits)] = w * 32 + warp_lane();
    count += __popc(bits);
  }
  __syncwarp();
  return count;
}

/* One atomic for a warp's children keeps relatives together, and so the reads that make them. */
DEVICE void name_children(const Store &store, const Desk &desk, uint32_t count, uint32_t first_node) {
  Progress &progress = store.plan->progress;
  uint32_t first = store.capacity;
  /* The count must not wrap, however wrong the sample was. */
  if (warp_lane() == 0 && *static_cast<volatile uint32_t *>(&progress.chosen) < store.capacity)
    first = atomicAdd(&progress.chosen, count);
  first = __shfl_sync(WHOLE_WARP, first, 0);
  __syncwarp();
  for (uint32_t i = warp_lane(); i < count && first + i < store.capacity; i += WARP) {
    const size_t at = progress.depth * store.capacity + first + i;
    store.parents[at] = first_node + (desk.chosen[i] >> JOB_BITS);
    store.placed[at] = desk.chosen[i] & JOB_MASK;
  }
  __syncwarp();
}

DEVICE uint32_t hash_child(uint32_t index, unsigned job) {
  const uint32_t mixed = (index * 2053 + job) * 0x9e3779b1U;
  return (mixed ^ mixed >> 15) * 0x85ebca6bU;
}

/* Ranks a warp's nodes' children among some words of jobs. A sample counts them; otherwise the best are named. */
template <int SIDE, bool SAMPLING>
DEVICE void rank_words(const Store &store, uint32_t index, bool real, int first_word, int end_word, Desk &desk) {
  Plan &plan = *store.plan;
  const Node node(store, plan.progress.depth, real ? index : 0);
  const float shared = shared_rank(store, node, SIDE) - plan.typical_rank;
  const float most = plan.progress.limit.most, bound_weight = plan.weights.bound,
              mean_time = plan.course.guide.mean_time;
  const uint32_t last_bucket = plan.last_bucket, chance = plan.chance;
  const int count = list_jobs(node, first_word, end_word, desk);
  uint32_t chosen = 0;
  for (int first = 0; first < count; first += TILE) {
    unsigned jobs[TILE];
    float bounds[TILE], starts[TILE];
#pragma unroll
    for (int j = 0; j < TILE; j++) jobs[j] = desk.jobs[min(first + j, count - 1)];
    bound_jobs<SIDE>(store, node, jobs, bounds, starts);
#pragma unroll
    for (int j = 0; j < TILE; j++) {
      const float rank = shared + starts[j] + bound_weight * bounds[j] + plan.job_ranks[jobs[j]];
      const uint32_t bucket = bucket_of(rank, mean_time);
      const bool hopeful = real && first + j < count && bounds[j] <= most && (SAMPLING || bucket <= last_bucket) &&
                           node.may_place(plan.course, jobs[j]);
      if (SAMPLING) {
        if (hopeful) atomicAdd(&plan.histogram[bucket], 1);
        continue;
      }
      const bool keep = hopeful && (bucket < last_bucket || hash_child(index, jobs[j]) < chance);
      const unsigned ballot = __ballot_sync(WHOLE_WARP, keep);
      if (keep) desk.chosen[chosen + warp_rank(ballot)] = warp_lane() << JOB_BITS | jobs[j];
      chosen += __popc(ballot);
    }
    if (chosen > TILE * WARP || (chosen && first + TILE >= count)) {
      name_children(store, desk, chosen, index - warp_lane());
      chosen = 0;
    }
  }
}

template <bool SAMPLING>
static __global__ void __launch_bounds__(THREADS) rank_children(Store store) {
  __shared__ Desk desks[WARPS];
  const Plan &plan = *store.plan;
  if (has_ended(plan)) return;
  const uint32_t count = plan.progress.count, nodes = SAMPLING ? min(count, RANK_SAMPLE) : count;
  if (SAMPLING && uint64_t{count} * (plan.course.levels - plan.progress.depth) <= plan.course.width) return;
  /* Where nodes are too few to fill the card, several warps share their jobs. */
  const uint32_t groups = (nodes + WARP - 1) / WARP, warps = gridDim.x * WARPS;
  const int part_words = min(BATCH_WORDS, static_cast<int>((groups * store.words + warps - 1) / warps));
  const uint32_t parts = (store.words + part_words - 1) / part_words;
  for (uint32_t item = blockIdx.x * WARPS + threadIdx.x / WARP; item < groups * parts; item += warps) {
    const uint32_t i = item / parts * WARP + warp_lane(), index = SAMPLING ? spread(i, nodes, count) : i;
    const int first_word = item % parts * part_words, end_word = min(first_word + part_words, store.words);
    if (plan.progress.side == FRONT)
      rank_words<FRONT, SAMPLING>(store, index, i < nodes, first_word, end_word, desks[threadIdx.x / WARP]);
    else
      rank_words<BACK, SAMPLING>(store, index, i < nodes, first_word, end_word, desks[threadIdx.x / WARP]);
  }
}

/* Returns the child's bound. */
template <int SIDE>
DEVICE float place_job(const Store &store, const Node &parent, unsigned job, const Node &child) {
  float left = 0, bound = 0;
  for (int turn = 0; turn < store.quads; turn++) {
    const int q = in_turn<SIDE>(turn, store.quads);
    const Quad times = store.times[job * store.quads + q], other = parent.quad(!SIDE, q);
    Quad own = parent.quad(SIDE, q), load = parent.quad(LOAD, q);
#pragma unroll
    for (int i = 0; i < QUAD; i++) {
      const int k = in_turn<SIDE>(i, QUAD);
      if (q * QUAD + k >= store.machines) continue;
      load.at[k] += lanes_excess(left, own.at[k]);
      own.at[k] = left = leave_machine(left, own.at[k], times.at[k]);
      bound = lanes_max(bound, load.at[k]);
    }
    child.quad(SIDE, q) = own;
    child.quad(!SIDE, q) = other;
    child.quad(LOAD, q) = load;
  }
  return bound;
}

static __global__ void __launch_bounds__(THREADS) make_children(Store store) {
  Plan &plan = *store.plan;
  if (has_ended(plan)) return;
  const int depth = plan.progress.depth, side = plan.progress.side;
  const uint32_t count = min(plan.progress.chosen, static_cast<uint32_t>(store.capacity));
  unsigned long long shortest = ~0ULL;
  for (uint32_t index = blockIdx.x * THREADS + threadIdx.x; index < count; index += gridDim.x * THREADS) {
    const size_t at = depth * store.capacity + index;
    const Node parent(store, depth, store.parents[at]), child(store, depth + 1, index);
    const unsigned job = store.placed[at];
    const float bound =
        side == FRONT ? place_job<FRONT>(store, parent, job, child) : place_job<BACK>(store, parent, job, child);
    for (unsigned w = 0; w < static_cast<unsigned>(store.words); w++)
      child.word(w) = parent.word(w) & ~(w == job / 32 ? 1U << job % 32 : 0);
    *child.price = *parent.price + plan.course.prices[side][job];
    shortest = min(shortest, static_cast<unsigned long long>(bound) << 32 | index);
  }
  if (depth == plan.course.levels - 1 && shortest < plan.shortest) atomicMin(&plan.shortest, shortest);
}

#endif
