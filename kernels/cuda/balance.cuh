/* A slice on the GPU, for any problem: every warp steps until the time is up or no work is left. While some warp is
 * idle, each busy one looks at a random stack now and then, and fills it with half of its own if it is empty. No warp
 * ever waits past the deadline, so the blocks need not all be resident. */
#ifndef STARSOLVE_CUDA_BALANCE_CUH
#define STARSOLVE_CUDA_BALANCE_CUH

#include "kernels/cuda/entries.cuh"

/* Once this many solutions are stored, each warp ends after at most one more step that stores any. */
enum { SOLUTION_QUOTA = 4096 };

template <class Word>
DEVICE Word peek(const Word *word) {
  return *static_cast<const volatile Word *>(word);
}

/* The warp agrees on one lane's reading. */
template <class Word>
DEVICE Word read_shared_word(const Word *word) {
  return __shfl_sync(WHOLE_WARP, peek(word), 0);
}

/* Everything that the warp wrote is visible before the height is. */
DEVICE void publish_height(uint32_t *height, uint32_t value) {
  __threadfence();
  __syncwarp();
  if (warp_lane() == 0) atomicExch(height, value);
}

/* Gives every second entry, so that both stacks keep their order and a like share of each depth. Returns the
 * height that is left. */
template <class Stacks>
DEVICE uint32_t try_giving(const Stacks &stacks, uint4 *own, uint32_t height, uint32_t taker) {
  uint32_t *taker_height = &stacks.heights[taker];
  bool claimed = false;
  if (warp_lane() == 0 && !peek(taker_height)) {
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
template <class Stacks>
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
template <class Stacks, class Warp, class Step>
DEVICE void work_off(const Stacks &stacks, Warp &warp, long long deadline, uint32_t &seed, int steps_per_look,
                     Step step) {
  do {
    const auto limit = peek(&stacks.control->limit);
    const uint32_t busy = peek(&stacks.control->busy); /* while the other is on its way */
    warp.limit = __shfl_sync(WHOLE_WARP, limit, 0);
    const uint32_t idle = stacks.warps - __shfl_sync(WHOLE_WARP, busy, 0);
    /* Some warp is nearly always idle, and a few are found soon enough by one try for each look. */
    const int tries = idle > stacks.warps / 32 ? steps_per_look : idle > 0;
    warp.reported = false;
    for (int i = 0; i < steps_per_look && warp.height && !warp.reported; i++) {
      step();
      if (i >= tries || !warp.surplus || warp.height < 2) continue;
      seed = seed * 1664525 + 1013904223;
      warp.height = try_giving(stacks, warp.stack, warp.height, __umulhi(seed, stacks.warps));
    }
    if (warp.reported) {
      __syncwarp();
      if (read_shared_word(&stacks.control->reported) >= SOLUTION_QUOTA) deadline = 0;
    }
  } while (warp.height && !__any_sync(WHOLE_WARP, clock64() > deadline));
}

/* A warp's whole slice. `step` works under the warp's `limit`, and keeps its `height`, `nodes`, `surplus` and
 * `reported`. Thousands of warps would queue for the control words if they looked at every short step. */
template <class Stacks, class Warp, class Step>
DEVICE void run_warp(const Stacks &stacks, Warp &warp, uint32_t self, long long deadline, int steps_per_look,
                     Step step) {
  uint32_t seed = self * 2654435761U + __shfl_sync(WHOLE_WARP, (uint32_t)deadline, 0);
  while ((warp.height = await_work(stacks, self, deadline))) {
    work_off(stacks, warp, deadline, seed, steps_per_look, step);
    publish_height(&stacks.heights[self], warp.height);
    if (warp.height) break;
    if (warp_lane() == 0) atomicSub(&stacks.control->busy, 1);
    if (warp.reported && read_shared_word(&stacks.control->reported) >= SOLUTION_QUOTA) break;
  }
  if (warp_lane() == 0 && warp.nodes) atomicAdd(&stacks.control->nodes, warp.nodes);
}

/* A block is one warp, which gives the bottom of its stack. `reported` may end above the capacity. */
template <class Stacks>
__global__ void cut_families(const __grid_constant__ Stacks stacks, Share share, Move *families, uint32_t capacity) {
  const uint32_t height = stacks.heights[blockIdx.x], lane = warp_lane();
  const uint32_t wanted = share == SHARE_ALL ? height : min(height / 2, share == SHARE_HALF ? 4U : 1U);
  if (!wanted) return;
  const uint32_t first = __shfl_sync(WHOLE_WARP, lane == 0 ? atomicAdd(&stacks.control->reported, wanted) : 0, 0);
  if (first >= capacity) return;
  const uint32_t given = min(wanted, capacity - first), kept = height - given;
  uint4 *stack = stacks.stack(blockIdx.x);
  for (uint32_t i = lane; i < given; i += WARP)
    write_family(stacks, stacks.entry(stack, i), families + (size_t)(first + i) * stacks.stride());
  __syncwarp();
  for (uint32_t i = lane; i - lane < kept; i += WARP)
    copy_entry(stacks, stacks.entry(stack, given + i), stacks.entry(stack, i), i < kept);
  if (lane) return;
  stacks.heights[blockIdx.x] = kept;
  if (!kept) atomicSub(&stacks.control->busy, 1);
}

#endif
