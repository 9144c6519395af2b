/* A GPU's frontier: one stack for each warp. An entry is a parent with its surviving children, which are made only
 * when their turn comes. */
#ifndef STARSOLVE_CUDA_STACKS_CUH
#define STARSOLVE_CUDA_STACKS_CUH

#include "kernels/cuda/entries.cuh"
#include "kernels/flowshop/sieve.h"

using Control = SharedWords<uint32_t>;

enum { RATE_BITS = 8 };

/* One stretch of a sieve: see sift.cuh. `bias` takes the limit's last unit and the scale's base from the room. */
struct alignas(16) LookUp {
  uint32_t edge, rest; /* where the operands lie, in bytes */
  int bias;
  uint32_t factor;
};

/* Every kernel's first argument. An entry's rows are the node; then a row for each 32 jobs, with those unscheduled,
 * those that survive, and those not yet ruled out on the other side; then the path. */
struct Stacks {
  int jobs, machines;
  int half;      /* of the machines, which are padded with ones that take no time */
  int set_words; /* of 32 jobs */
  int set_row, path_row, rows;
  int job_rows; /* in `times` */
  bool forward;
  uint32_t front_weight[2];
  /* By side: a child there weighs at most as much as this many on the other, with RATE_BITS after the point. */
  int exchange_rate[2];
  const uint4 *times;          /* a TimeTable */
  int shared_time_rows;        /* copied to shared memory; zero if it stays outside */
  const uint4 *root;           /* a node's rows */
  const int16_t *twins;        /* NULL if there is none */
  const struct Costly *costly; /* NULL for the one-machine bound alone */
  int scratch_words;           /* of shared memory for each thread */
  int spare_rows;              /* of `spare` for each warp */

  const uint32_t *sieve; /* the look-ups' tables */
  int shared_sieve_rows; /* kept for them in shared memory; zero if they stay outside */
  int look_up_count;
  LookUp look_ups[SIEVE_STRETCHES][2];

  uint32_t warps, capacity; /* entries of a stack */
  uint32_t roomy, crowded;  /* heights: see pace.cuh */
  uint4 *pool, *spare;
  uint32_t *heights; /* a busy warp's is out of date until the slice ends */
  Control *control;
  Move *solutions; /* each a path, then its makespan in two moves */

  __device__ uint4 *stack(uint32_t warp) const { return pool + (size_t)warp * capacity * rows; }
  __device__ Entry entry(uint4 *stack, uint32_t index) const { return entry_at(stack, rows, index); }
  __device__ Move &move(Entry entry, uint32_t depth) const { return entry.move(path_row, depth); }
  __host__ __device__ uint32_t stride() const { return FAMILY_PATH + jobs; }
  __device__ uint32_t &unscheduled(Entry entry, int word) const { return entry.row(set_row + word).x; }
  __device__ uint32_t &survivors(Entry entry, int word) const { return entry.row(set_row + word).y; }
  __device__ uint32_t &opposite(Entry entry, int word) const { return entry.row(set_row + word).z; }
};

/* A thread's sets of jobs in shared memory. Any further scratch words follow them. */
struct JobSets {
  enum { STEP = 3 * WARP }; /* from one word of a set to the next */
  uint32_t *words;
  __device__ uint32_t &unscheduled(int word) const { return words[word * STEP]; }
  __device__ uint32_t &alive(int side, int word) const { return words[word * STEP + (1 + side) * WARP]; }
  __device__ uint32_t count_alive(int side, int set_words) const {
    uint32_t count = 0;
#pragma unroll 1
    for (int word = 0; word < set_words; word++) count += __popc(alive(side, word));
    return count;
  }
  static __host__ __device__ int size(int set_words) { return 3 * set_words; }
};

#endif
