/* A slice of the flow shop on the GPU. */
#ifndef STARSOLVE_CUDA_EXPLORE_CUH
#define STARSOLVE_CUDA_EXPLORE_CUH

#include "kernels/cuda/balance.cuh"
#include "kernels/flowshop/cuda/step.cuh"

enum { BLOCK_WARPS = 4 };

/* Enough registers for a node, its deadlines and a job's times. */
template <class Node>
constexpr int resident_blocks() {
  constexpr int registers = Node::FIXED ? 6 * Node::MOST * (int)sizeof(typename Node::Lanes) / 4 + 40 : 64;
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
  const int steps_per_look = Node::FIXED && stacks.jobs <= 128 && !stacks.costly ? 8 : 1;
  run_warp(stacks, warp, self, deadline, steps_per_look, [&] { step<Node>(stacks, warp); });
}

#endif
