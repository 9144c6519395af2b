/* A GPU's frontier: one stack for each warp. An entry is a parent with its surviving children, which are made only
 * when their turn comes. As on the CPU, a stack never holds more than WARP entries for each depth. */
#ifndef STARSOLVE_CUDA_STACKS_CUH
#define STARSOLVE_CUDA_STACKS_CUH

#include "kernels/flowshop/shop.h"
#include "kernels/lanes/cuda.cuh"

/* What warps share during a slice. */
struct Control {
  unsigned long long nodes, solutions;
  uint32_t limit;
  uint32_t busy;     /* stacks that are not empty */
  uint32_t reported; /* solutions stored, or families cut */
};

/* Of an empty stack that another warp is filling. */
constexpr uint32_t HEIGHT_CLAIMED = ~0U;

/* An entry is rows of 16 bytes: the node; then for each 64 jobs, those unscheduled and those that survive; then the
 * path. Rows of WARP neighbouring entries lie together, so that a warp's accesses coalesce. */
struct Entry {
  uint4 *first;
  __device__ uint4 &row(int index) const { return first[index * WARP]; }
  __device__ uint32_t &summary() const { return first->x; }
};

/* An entry's first word. Its children are the lowest `children` of its survivors. */
DEVICE uint32_t summarise(uint32_t depth, uint32_t side, uint32_t children) {
  return depth << 17 | side << 16 | children;
}
DEVICE uint32_t depth_of(uint32_t summary) { return summary >> 17; }
DEVICE uint32_t side_of(uint32_t summary) { return summary >> 16 & 1; }
DEVICE uint32_t children_of(uint32_t summary) { return summary & 0xffffU; }

enum { MOVES_PER_ROW = sizeof(uint4) / sizeof(Move) };

/* Every kernel's first argument. */
struct Stacks {
  int jobs, machines;
  int half;      /* of the machines, which are padded with ones that take no time */
  int set_words; /* of 32 jobs */
  int set_row, path_row, rows;
  int job_rows; /* in `times` */
  bool forward;
  uint32_t minus_one;          /* hidden from the compiler, which would turn a product by it back into a subtraction */
  const uint4 *times;          /* for each job, `half` Lanes: machine i's time, and that of its mirror image */
  const uint4 *root;           /* a node's rows */
  const int16_t *twins;        /* NULL if there is none */
  const struct Costly *costly; /* NULL for the one-machine bound alone */
  int scratch_words;           /* of shared memory for each thread */
  int spare_rows;              /* of `spare` for each warp */

  uint32_t warps;
  uint4 *pool, *spare;
  uint32_t *heights; /* a busy warp's is out of date until the slice ends */
  Control *control;
  Move *solutions; /* each a path, then its makespan in two moves */

  __device__ uint4 *stack(uint32_t warp) const { return pool + (size_t)warp * WARP * jobs * rows; }
  __device__ Entry entry(uint4 *stack, uint32_t index) const {
    return {stack + index / WARP * WARP * rows + index % WARP};
  }
  __device__ Move &move(Entry entry, uint32_t depth) const {
    return reinterpret_cast<Move *>(&entry.row(path_row + depth / MOVES_PER_ROW))[depth % MOVES_PER_ROW];
  }
  __device__ uint32_t &unscheduled(Entry entry, int word) const { return (&entry.row(set_row + word / 2).x)[word % 2]; }
  __device__ uint32_t &survivors(Entry entry, int word) const { return (&entry.row(set_row + word / 2).z)[word % 2]; }
};

/* A thread's sets of jobs in shared memory. Any further scratch words follow them. */
struct JobSets {
  uint32_t *words; /* WARP apart */
  __device__ uint32_t &unscheduled(int word) const { return words[3 * word * WARP]; }
  __device__ uint32_t &alive(int side, int word) const { return words[(3 * word + 1 + side) * WARP]; }
  static __host__ __device__ int size(int set_words) { return 3 * (set_words + set_words % 2); }
};

/* Copies rows for the `active` lanes. The whole warp calls it, and one lane's target may be another's source. */
DEVICE void copy_rows(Entry from, Entry to, int first, int end, bool active) {
  enum { BATCH = 4 };
  for (int row = first; __any_sync(WHOLE_WARP, active && row < end); row += BATCH) {
    uint4 values[BATCH] = {};
#pragma unroll
    for (int i = 0; i < BATCH; i++)
      if (active && row + i < end) values[i] = from.row(row + i);
    __syncwarp();
#pragma unroll
    for (int i = 0; i < BATCH; i++)
      if (active && row + i < end) to.row(row + i) = values[i];
  }
}

DEVICE int path_end(const Stacks &stacks, uint32_t depth) {
  return stacks.path_row + (depth + MOVES_PER_ROW - 1) / MOVES_PER_ROW;
}

DEVICE void copy_entry(const Stacks &stacks, Entry from, Entry to, bool active) {
  copy_rows(from, to, 0, active ? path_end(stacks, depth_of(from.summary())) : 0, active);
  __syncwarp();
}

#endif
