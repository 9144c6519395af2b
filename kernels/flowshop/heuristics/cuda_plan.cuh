/* The kernels of one block, which decide for a whole level: its weights, its side and its threshold. */
#ifndef STARSOLVE_HEURISTICS_CUDA_PLAN_CUH
#define STARSOLVE_HEURISTICS_CUDA_PLAN_CUH

#include "kernels/flowshop/heuristics/cuda_level.cuh"

constexpr int PLAN_THREADS = 1024;
constexpr uint32_t SIDE_SAMPLE = 8, LOAD_SAMPLE = WARP, RANK_SAMPLE = 4096;

DEVICE float warp_sum(float value) {
  for (int step = 1; step < WARP; step *= 2) value += __shfl_xor_sync(WHOLE_WARP, value, step);
  return value;
}

/* The i-th of `sample` nodes spread over `count`. */
DEVICE uint32_t spread(uint32_t i, uint32_t sample, uint32_t count) {
  return static_cast<uint32_t>(uint64_t{i} * count / sample);
}

static __global__ void make_root(Store store) {
  Plan &plan = *store.plan;
  const Node root(store, 0, 0);
  for (int k = threadIdx.x; k < store.quads * QUAD; k += blockDim.x) {
    const bool real = k < store.machines;
    const uint32_t front = real ? plan.course.root[FRONT][k] : 0, back = real ? plan.course.root[BACK][k] : 0;
    root.time(FRONT, k) = front;
    root.time(BACK, k) = back;
    root.time(LOAD, k) = real ? front + plan.course.root[WORK][k] + back : 0;
  }
  for (int w = threadIdx.x; w < store.words; w += blockDim.x) root.word(w) = plan.course.jobs[w];
  if (threadIdx.x > 0) return;
  *root.price = 0;
  plan.progress = {-1, BACK, 0, 1, plan.course.limit}; /* as if a level before had chosen the root */
  plan.shortest = ~0ULL;
}

/* Moves on to the children that were chosen, or else loosens the limit. */
DEVICE void settle_level(const Store &store) {
  Progress &progress = store.plan->progress;
  if (!progress.chosen) return limit_relax(&progress.limit, progress.depth);
  progress.depth++;
  progress.count = min(progress.chosen, static_cast<uint32_t>(store.capacity));
  progress.chosen = 0;
}

/* Returns the highest mean load. */
DEVICE float weigh_level(const Store &store) {
  __shared__ float loads[MAX_MACHINES];
  __shared__ Weights weights;
  Plan &plan = *store.plan;
  const int m = store.machines, thread = threadIdx.x;
  const Node node(store, plan.progress.depth, spread(warp_lane(), LOAD_SAMPLE, plan.progress.count));
  for (int k = thread / WARP; k < m; k += PLAN_THREADS / WARP) {
    const float sum = warp_sum(node.time(LOAD, k));
    if (warp_lane() == 0) loads[k] = sum / LOAD_SAMPLE;
  }
  __syncthreads();
  const Guide guide = plan.course.guide;
  const float left = share_left(&plan.course, plan.progress.depth);
  float highest = 0;
  if (thread < m) {
    for (int k = 0; k < m; k++) highest = fmaxf(highest, loads[k]);
    weigh_machine(&guide, left, thread, m, highest - loads[thread], &weights);
  }
  __syncthreads();
  if (thread < NODE_ROWS) scale_row(&guide, left, thread, m, &weights);
  if (thread == WARP) weigh_rest(&guide, left, &plan.weights);
  __syncthreads();
  if (thread < NODE_ROWS * m) plan.weights.rows[thread / m][thread % m] = weights.rows[thread / m][thread % m];
  return highest;
}

template <int SIDE>
DEVICE bool survives(const Store &store, const Node &node, unsigned job) {
  const unsigned jobs[1] = {job};
  float bound[1], starts[1];
  bound_jobs<SIDE>(store, node, jobs, bound, starts);
  return bound[0] <= store.plan->progress.limit.most;
}

DEVICE int choose_side(const Store &store) {
  __shared__ uint32_t children[2];
  const Plan &plan = *store.plan;
  if (threadIdx.x < 2) children[threadIdx.x] = 0;
  __syncthreads();
  const uint32_t sample = min(SIDE_SAMPLE, plan.progress.count);
  for (uint32_t i = threadIdx.x; i < sample * store.jobs; i += PLAN_THREADS) {
    const Node node(store, plan.progress.depth, spread(i % sample, sample, plan.progress.count));
    const unsigned job = i / sample;
    if (!node.may_place(plan.course, job)) continue;
    if (survives<FRONT>(store, node, job)) atomicAdd(&children[FRONT], 1);
    if (survives<BACK>(store, node, job)) atomicAdd(&children[BACK], 1);
  }
  const uint32_t last_was_front = plan.progress.side == FRONT;
  __syncthreads();
  return prefer_back(children[FRONT], children[BACK], last_was_front) ? BACK : FRONT;
}

static __global__ void __launch_bounds__(PLAN_THREADS) plan_level(Store store) {
  Plan &plan = *store.plan;
  if (threadIdx.x == 0 && !has_ended(plan)) settle_level(store);
  __syncthreads();
  if (has_ended(plan)) return;
  const float highest_load = weigh_level(store);
  const int side = choose_side(store);
  const Weights &weights = plan.weights;
  for (int job = threadIdx.x; job < store.jobs; job += PLAN_THREADS) {
    const float *times = store.times[job * store.quads].at;
    float rank = weights.price * plan.course.prices[side][job];
    for (int k = 0; k < store.machines; k++) rank += (weights.rows[side][k] - weights.rows[WORK][k]) * times[k];
    plan.job_ranks[job] = rank;
  }
  if (threadIdx.x > 0) return;
  const Node node(store, plan.progress.depth, 0);
  float rank = shared_rank(store, node, side) + weights.bound * highest_load;
  for (int k = 0; k < store.machines; k++) rank += weights.rows[side][k] * node.time(side, k);
  plan.typical_rank = rank;
  plan.progress.side = plan.sides[plan.progress.depth] = side;
}

/* Buckets rise with the rank. On each side of zero there are 256 to an octave, over 16 octaves from a quarter of the
 * mean time. The first of them are as wide as the next, so the finest are a thousandth of that time. */
DEVICE uint32_t bucket_of(float rank, float mean_time) {
  const uint32_t step = (__float_as_uint(1 + fabsf(rank) * __fdividef(4, mean_time)) - __float_as_uint(1)) >> 15;
  return rank < 0 ? BUCKETS / 2 - 1 - min(step, BUCKETS / 2 - 1) : BUCKETS / 2 + min(step, BUCKETS / 2 - 1);
}

/* Sets the threshold that would keep the sample's share of the width, and empties the histogram. */
static __global__ void __launch_bounds__(PLAN_THREADS) cut_level(Store store) {
  constexpr uint32_t EACH = BUCKETS / PLAN_THREADS;
  __shared__ uint32_t warp_totals[PLAN_THREADS / WARP];
  Plan &plan = *store.plan;
  if (has_ended(plan)) return;
  uint32_t counts[EACH], own = 0;
#pragma unroll
  for (uint32_t i = 0; i < EACH; i++) {
    own += counts[i] = plan.histogram[threadIdx.x * EACH + i];
    plan.histogram[threadIdx.x * EACH + i] = 0;
  }
  uint32_t before = warp_running_sum(own);
  if (warp_lane() == WARP - 1) warp_totals[threadIdx.x / WARP] = before;
  if (threadIdx.x == 0) plan.last_bucket = BUCKETS;
  __syncthreads();
  before -= own;
  for (uint32_t warp = 0; warp < threadIdx.x / WARP; warp++) before += warp_totals[warp];
  const uint32_t count = plan.progress.count;
  const uint32_t quota = max(1U, static_cast<uint32_t>(uint64_t{plan.course.width} * min(count, RANK_SAMPLE) / count));
#pragma unroll
  for (uint32_t i = 0; i < EACH; before += counts[i++]) {
    if (before > quota || before + counts[i] <= quota) continue;
    plan.last_bucket = threadIdx.x * EACH + i;
    plan.chance = static_cast<uint32_t>((uint64_t{quota - before} << 32) / counts[i]);
  }
}

static __global__ void trace_shortest(Store store) {
  Plan &plan = *store.plan;
  uint32_t index = static_cast<uint32_t>(plan.shortest);
  for (int depth = plan.course.levels - 1; depth >= 0; depth--) {
    const size_t at = depth * store.capacity + index;
    plan.outcome.moves[depth] = 2 * store.placed[at] + plan.sides[depth];
    index = store.parents[at];
  }
  plan.outcome.strict_levels = plan.progress.limit.strict_levels;
}

#endif
