/* A slice on the GPU: every warp steps until the time is up or no work is left. While some warp is idle, each busy
 * one looks at a random stack before a step, and fills it with half of its own if it is empty. No warp ever waits
 * past the deadline, so the blocks need not all be resident. */
#ifndef STARSOLVE_CUDA_EXPLORE_CUH
#define STARSOLVE_CUDA_EXPLORE_CUH

#include "kernels/flowshop/cuda/step.cuh"

enum { BLOCK_WARPS = 4 };
#ifndef REGISTER_SLACK
#define REGISTER_SLACK 40
#endif
/* Once this many solutions are stored, each warp ends after at most one more step that stores any. */
enum { SOLUTION_QUOTA = 4096 };

/* One lane reads, so that the warp agrees. */
DEVICE uint32_t read_shared_word(const uint32_t *word) {
  return __shfl_sync(WHOLE_WARP, warp_lane() == 0 ? *static_cast<const volatile uint32_t *>(word) : 0, 0);
}

/* Everything that the warp wrote is visible before the height is. */
DEVICE void publish_height(uint32_t *height, uint32_t value) {
  __threadfence();
  __syncwarp();
  if (warp_lane() == 0) atomicExch(height, value);
}

/* Gives every second entry, so that both stacks keep their order and a like share of each depth. Returns the
 * height that is left. */
static __device__ __noinline__ uint32_t try_giving(const Stacks &stacks, uint4 *own, uint32_t height, uint32_t taker) {
  uint32_t *taker_height = &stacks.heights[taker];
  bool claimed = false;
  if (warp_lane() == 0 && !*static_cast<volatile uint32_t *>(taker_height)) {
    claimed = atomicCAS(taker_height, 0, HEIGHT_CLAIMED) == 0;
    if (claimed) atomicAdd(&stacks.control->busy, 1);
  }
  if (!__any_sync(WHOLE_WARP, claimed)) return height;
  __threadfence();
  const uint32_t given = height / 2, kept = height - given;
  for (uint32_t i = warp_lane(); i - warp_lane() < kept; i += WARP) {
    copy_entry(stacks, stacks.entry(own, 2 * i + 1), stacks.entry(stacks.stack(taker), i), i < given);
    copy_entry(stacks, stacks.entry(own, 2 * i), stacks.entry(own, i), i < kept);
  }
  publish_height(taker_height, given);
  return kept;
}

/* Returns zero if the slice ends first. What arrives after that waits for the next slice. */
DEVICE uint32_t await_work(const Stacks &stacks, uint32_t self, long long deadline) {
  for (uint32_t polls = 1;; polls++) {
    const uint32_t height = read_shared_word(&stacks.heights[self]);
    if (height && height != HEIGHT_CLAIMED) {
      __threadfence();
      return height;
    }
    if (__any_sync(WHOLE_WARP, clock64() > deadline)) return 0;
    if (polls % 8 == 0 &&
        (!read_shared_word(&stacks.control->busy) || read_shared_word(&stacks.control->reported) >= SOLUTION_QUOTA))
      return 0;
    __nanosleep(1000);
  }
}

/* Returns once the stack is empty or the slice is over. */
template <class Node>
DEVICE void work_off(const Stacks &stacks, Warp &warp, long long deadline, uint32_t &seed) {
  /* Thousands of warps would queue for the control words if they looked at every step. */
  const int steps_per_look = Node::FIXED && stacks.jobs <= 128 && !stacks.costly ? 8 : 1;
  do {
    warp.limit = read_shared_word(&stacks.control->limit);
    const bool some_idle = read_shared_word(&stacks.control->busy) < stacks.warps;
    warp.reported = false;
    for (int i = 0; i < steps_per_look && warp.height && !warp.reported; i++) {
      step<Node>(stacks, warp);
      if (!some_idle || !warp.surplus || warp.height < 2) continue;
      seed = seed * 1664525 + 1013904223;
      warp.height = try_giving(stacks, warp.stack, warp.height, __umulhi(seed, stacks.warps));
    }
    if (warp.reported) {
      __syncwarp();
      if (read_shared_word(&stacks.control->reported) >= SOLUTION_QUOTA) deadline = 0;
    }
  } while (warp.height && !__any_sync(WHOLE_WARP, clock64() > deadline));
}

/* Enough registers for a node, its deadlines and a job's times. */
template <class Node>
constexpr int resident_blocks() {
  constexpr int registers = Node::FIXED ? 6 * Node::MOST * (int)sizeof(typename Node::Lanes) / 4 + REGISTER_SLACK : 64;
  constexpr int blocks = 65536 / (BLOCK_WARPS * WARP) / registers;
  return blocks < 1 ? 1 : blocks > 8 ? 8 : blocks;
}

template <class Node>
__global__ void __launch_bounds__(BLOCK_WARPS *WARP, resident_blocks<Node>())
    explore_stacks(const __grid_constant__ Stacks stacks, Goal goal, long long cycles) {
  extern __shared__ uint4 shared[];
  const int table_rows = Node::FIXED ? stacks.jobs * Node::job_rows(stacks) : 0;
  for (int row = threadIdx.x; row < table_rows; row += blockDim.x) shared[row] = stacks.times[row];
  __syncthreads();

  const long long deadline = clock64() + cycles;
  const uint32_t in_block = __shfl_sync(WHOLE_WARP, threadIdx.x / WARP, 0),
                 self = blockIdx.x * (blockDim.x / WARP) + in_block;
  uint32_t *scratch = reinterpret_cast<uint32_t *>(shared + table_rows) + in_block * WARP * stacks.scratch_words;
  Warp warp = {};
  warp.stack = stacks.stack(self);
  warp.table = Node::FIXED ? shared : stacks.times;
  warp.sets = {scratch + warp_lane()};
  warp.goal = goal;
  uint32_t seed = self * 2654435761U + __shfl_sync(WHOLE_WARP, (uint32_t)deadline, 0);
  while ((warp.height = await_work(stacks, self, deadline))) {
    work_off<Node>(stacks, warp, deadline, seed);
    publish_height(&stacks.heights[self], warp.height);
    if (warp.height) break;
    if (warp_lane() == 0) atomicSub(&stacks.control->busy, 1);
    if (warp.reported && read_shared_word(&stacks.control->reported) >= SOLUTION_QUOTA) break;
  }
  if (warp_lane() == 0 && warp.nodes) atomicAdd(&stacks.control->nodes, warp.nodes);
}

#endif
