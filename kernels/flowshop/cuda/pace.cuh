/* Keeps a stack within a capacity far below its worst case, so that memory does not limit the number of warps.
 *
 * Steps of WARP children can leave WARP entries at every depth. Steps of one child leave at most one, so from any
 * height they need only `jobs` more. A stack grows fast only while it dives, which takes little of the search's time.
 * So above a `roomy` height, full steps are taken only under a roof that rises slowly. */
#ifndef STARSOLVE_CUDA_PACE_CUH
#define STARSOLVE_CUDA_PACE_CUH

#include "kernels/flowshop/cuda/stacks.cuh"

enum { ROOF_RISE = 2, HEADROOM = 16 * WARP };

/* A whole dive under the roof fits between `roomy` and `crowded`. */
static void set_capacity(Stacks &stacks) {
  const uint32_t jobs = stacks.jobs, dive = ROOF_RISE * jobs + HEADROOM, worst = WARP * jobs;
  stacks.roomy = dive;
  stacks.crowded = 2 * dive;
  stacks.capacity = (stacks.crowded + jobs + 2 * WARP) / WARP * WARP;
  if (stacks.capacity < worst) return;
  stacks.capacity = worst;
  stacks.roomy = stacks.crowded = worst + 1;
}

/* How many children the next step takes. A slice's roof starts at zero. */
DEVICE uint32_t step_width(const Stacks &stacks, uint32_t height, uint32_t &roof) {
  roof = min(max(roof ? min(roof + ROOF_RISE, height + HEADROOM) : height, stacks.roomy), stacks.crowded);
  return height < roof ? WARP : 1;
}

#endif
