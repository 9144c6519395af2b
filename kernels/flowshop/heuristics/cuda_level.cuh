/* A beam's state on a GPU. Kernels take each decision from here, so the host can queue many levels unseen.
 *
 * Times are floats: exact up to 2^24, and close enough for a heuristic beyond. */
#ifndef STARSOLVE_HEURISTICS_CUDA_LEVEL_CUH
#define STARSOLVE_HEURISTICS_CUDA_LEVEL_CUH

#include "kernels/lanes/cuda.cuh"

DEVICE float lanes_max(float a, float b) { return fmaxf(a, b); }
DEVICE float lanes_add_max(float a, float b, float c) { return fmaxf(a + b, c); }

extern "C" {
#include "kernels/flowshop/heuristics/beam.h"
}
#include "kernels/flowshop/operators.h"

/* The third row holds the load, front + work + back, so that bounding a side's children reads only two rows. */
constexpr int LOAD = WORK;
constexpr int QUAD = 4;
constexpr uint32_t BUCKETS = 8192;

/* Four machines. Those that pad the last quad hold zeros, and change nothing. */
struct alignas(16) Quad {
  float at[QUAD];
};

struct Progress {
  int depth, side;
  uint32_t count;  /* nodes */
  uint32_t chosen; /* children, even those beyond the room */
  Limit limit;
};

struct Plan {
  Progress progress;
  Course course;
  alignas(16) Weights weights;
  float job_ranks[MAX_JOBS]; /* what a job adds to a rank, beyond the weighted times at which it starts */
  float typical_rank;        /* taken from every rank, so that buckets are finest where it matters */
  uint32_t histogram[BUCKETS];
  /* A child is chosen if its bucket is before the last, or is the last and its name's hash is under the chance. */
  uint32_t last_bucket, chance;
  unsigned long long shortest; /* among complete nodes: makespan << 32 | index */
  uint8_t sides[MAX_JOBS];
  Outcome outcome;
};

/* Arrays by node, of `capacity` each. Even and odd depths take turns in the first three. */
struct Store {
  Quad *rows;        /* [parity][row][quad][node] */
  uint32_t *sets;    /* [parity][word][node] */
  float *prices;     /* [parity][node] */
  uint32_t *parents; /* [depth][child] */
  uint16_t *placed;  /* [depth][child] */
  const Quad *times; /* [job][quad] */
  Plan *plan;
  size_t capacity;
  int jobs, machines, quads, words;
};

/* One node of one depth. */
struct Node {
  Quad *rows;
  uint32_t *set;
  float *price;
  size_t capacity;
  int quads;

  __device__ Node(const Store &store, int depth, uint32_t index)
      : rows(store.rows + depth % 2 * NODE_ROWS * store.quads * store.capacity + index),
        set(store.sets + depth % 2 * store.words * store.capacity + index),
        price(store.prices + depth % 2 * store.capacity + index),
        capacity(store.capacity),
        quads(store.quads) {}
  __device__ Quad &quad(int row, int q) const { return rows[(row * quads + q) * capacity]; }
  __device__ float &time(int row, int k) const { return quad(row, k / QUAD).at[k % QUAD]; }
  __device__ uint32_t &word(int w) const { return set[w * capacity]; }
  __device__ bool has(unsigned job) const { return word(job / 32) >> job % 32 & 1; }
  __device__ bool may_place(const Course &course, unsigned job) const {
    return has(job) && (course.twin[job] == job || !has(course.twin[job]));
  }
};

DEVICE bool has_ended(const Plan &plan) { return plan.progress.depth == plan.course.levels; }

/* The i-th of `count` things, in the order in which a side meets them. */
template <int SIDE>
DEVICE int in_turn(int i, int count) {
  return SIDE == FRONT ? i : count - 1 - i;
}

/* For each job placed next on a side: the child's bound, and the weighted sum of the job's starts. */
template <int SIDE, int JOBS>
DEVICE void bound_jobs(const Store &store, const Node &node, const unsigned (&jobs)[JOBS], float (&bounds)[JOBS],
                       float (&starts)[JOBS]) {
  const Quad *weights = reinterpret_cast<const Quad *>(store.plan->weights.rows[SIDE]);
  float left[JOBS];
#pragma unroll
  for (int j = 0; j < JOBS; j++) left[j] = bounds[j] = starts[j] = 0;
  for (int turn = 0; turn < store.quads; turn++) {
    const int q = in_turn<SIDE>(turn, store.quads);
    const Quad own = node.quad(SIDE, q), load = node.quad(LOAD, q), weight = weights[q];
#pragma unroll
    for (int j = 0; j < JOBS; j++) {
      const Quad times = store.times[jobs[j] * store.quads + q];
#pragma unroll
      for (int i = 0; i < QUAD; i++) {
        const int k = in_turn<SIDE>(i, QUAD);
        const float start = lanes_max(left[j], own.at[k]);
        bounds[j] = lanes_add_max(start, load.at[k] - own.at[k], bounds[j]);
        starts[j] = fmaf(start, weight.at[k], starts[j]);
        left[j] = leave_machine(left[j], own.at[k], times.at[k]);
      }
    }
  }
}

/* The part of its children's ranks that a node's other side, work and price make. */
DEVICE float shared_rank(const Store &store, const Node &node, int side) {
  const Weights &weights = store.plan->weights;
  float rank = weights.price * *node.price;
  for (int q = 0; q < store.quads; q++) {
    const Quad own = node.quad(side, q), other = node.quad(!side, q), load = node.quad(LOAD, q);
    const Quad other_weight = reinterpret_cast<const Quad *>(weights.rows[!side])[q];
    const Quad work_weight = reinterpret_cast<const Quad *>(weights.rows[WORK])[q];
#pragma unroll
    for (int k = 0; k < QUAD; k++)
      rank += other_weight.at[k] * other.at[k] + work_weight.at[k] * (load.at[k] - own.at[k] - other.at[k]);
  }
  return rank;
}

#endif
