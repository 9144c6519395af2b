/* A slice of the flow shop on the GPU. */
#ifndef STARSOLVE_CUDA_EXPLORE_CUH
#define STARSOLVE_CUDA_EXPLORE_CUH

#include "kernels/cuda/balance.cuh"
#include "kernels/flowshop/cuda/step.cuh"

/* One block fills a processor, so that its tables are held once. A thread needs registers for a node, and unless the
 * warp pools its trials, for a gate and a job's times. Short nodes spill a few, for the sake of more warps. */
template <class Node>
constexpr int most_warps() {
  constexpr int row = Node::MOST * (int)sizeof(typename Node::Lanes) / 4;
  constexpr int registers = !Node::FIXED ? 128 : Node::POOLS ? 3 * row + (row <= 10 ? 50 : 66) : 6 * row + 44;
  constexpr int warps = 65536 / WARP / registers / 4 * 4;
  return warps < 8 ? 8 : warps > 32 ? 32 : warps;
}

template <class Node>
__global__ void __launch_bounds__(most_warps<Node>() * WARP, 1)
    explore_stacks(const __grid_constant__ Stacks stacks, Goal goal, long long cycles) {
  extern __shared__ uint4 shared[];
  const int table_rows = stacks.shared_time_rows;
  for (int row = threadIdx.x; row < table_rows; row += blockDim.x) shared[row] = stacks.times[row];
  uint32_t *sieve = reinterpret_cast<uint32_t *>(shared + table_rows);
  for (int word = threadIdx.x; stacks.shared_sieve_rows && word < sieve_words(stacks, stacks.look_up_count);
       word += blockDim.x)
    sieve[word] = stacks.sieve[word];
  __syncthreads();

  const long long deadline = clock64() + cycles;
  const uint32_t in_block = __shfl_sync(WHOLE_WARP, threadIdx.x / WARP, 0),
                 self = blockIdx.x * (blockDim.x / WARP) + in_block;
  uint32_t *scratch = reinterpret_cast<uint32_t *>(shared + table_rows + stacks.shared_sieve_rows) +
                      in_block * WARP * stacks.scratch_words;
  Warp warp = {};
  warp.stack = stacks.stack(self);
  warp.table = {Node::SHARED_TIMES || table_rows ? shared : stacks.times, (uint32_t)stacks.jobs};
  warp.sieve = sieve;
  warp.sets = {scratch + warp_lane()};
  warp.all_sets = {scratch};
  warp.goal = goal;
  const int steps_per_look = Node::FIXED && !Node::COSTLY ? (stacks.jobs <= 128 ? 16 : 4) : 1;
  run_warp(stacks, warp, self, deadline, steps_per_look, [&] { step<Node>(stacks, warp); });
}

#endif
