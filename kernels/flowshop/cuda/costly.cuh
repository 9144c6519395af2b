/* The costlier bounds, for the children that the one-machine bound has left. */
#ifndef STARSOLVE_CUDA_COSTLY_CUH
#define STARSOLVE_CUDA_COSTLY_CUH

#include "kernels/flowshop/cuda/memory.cuh"
#include "kernels/flowshop/cuda/node.cuh"

/* Sets `costly`, and adds to `scratch_words`, if the shop's method needs them. */
static Fault costly_open(const Shop *shop, DeviceMemory &, Stacks &) {
  return shop->pair_count ? "the two-machine bound has no CUDA kernel" : nullptr;
}

/* Clears bits of sets.alive. The whole warp calls it. */
template <class Node>
DEVICE void bound_costly(const Stacks &, const Node &, uint32_t, uint32_t, JobSets) {}

#endif
