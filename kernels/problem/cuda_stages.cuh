/* The stages of a user's problem on a GPU, with a thread for each node. */
#ifndef STARSOLVE_PROBLEM_CUDA_STAGES_CUH
#define STARSOLVE_PROBLEM_CUDA_STAGES_CUH

#include "kernels/problem/cuda_tree.cuh"

namespace {

enum { TREE_STAGE_THREADS = 128 };

template <Stage STAGE>
__global__ void __launch_bounds__(TREE_STAGE_THREADS)
    tree_stage(const __grid_constant__ Tree tree, const __grid_constant__ Batch batch, uint32_t *count) {
  const uint32_t node = blockIdx.x * blockDim.x + threadIdx.x;
  if (node >= batch.nodes) return;
  if (STAGE == STAGE_BRANCH) tree_branch_node(&tree, &batch, node);
  if (STAGE == STAGE_BOUND) tree_bound_node(&tree, &batch, node);
  if (STAGE == STAGE_PRUNE && tree_node_survives(&batch, node))
    tree_keep_node(&tree, &batch, node, atomicAdd(count, 1));
}

struct TreeWorkspace {
  DeviceMemory memory;
  Tree tree;
  uint32_t *count;

  static Fault open(const void *tree, uint32_t, void *stream, void **opened) try {
    auto self = std::make_unique<TreeWorkspace>();
    Fault fault = tree_upload(tree, stream, self->memory, self->tree);
    if (!fault) fault = self->memory.allocate(self->count, 1);
    if (!fault) *opened = self.release();
    return fault;
  } catch (const std::bad_alloc &) {
    return "out of memory";
  }

  template <Stage STAGE>
  static Fault queue(void *opaque, const Batch *batch) {
    const TreeWorkspace &self = *static_cast<TreeWorkspace *>(opaque);
    const cudaStream_t stream = self.memory.stream;
    const uint32_t blocks = (batch->nodes + TREE_STAGE_THREADS - 1) / TREE_STAGE_THREADS;
    if (STAGE == STAGE_PRUNE) CUDA_TRY(cudaMemsetAsync(self.count, 0, sizeof *self.count, stream));
    tree_stage<STAGE><<<blocks, TREE_STAGE_THREADS, 0, stream>>>(self.tree, *batch, self.count);
    if (const Fault fault = launch_fault()) return fault;
    if (STAGE == STAGE_PRUNE)
      CUDA_TRY(cudaMemcpyAsync(batch->survivor_count, self.count, sizeof *self.count, cudaMemcpyDeviceToHost, stream));
    return nullptr;
  }

  static void close(void *opaque) { delete static_cast<TreeWorkspace *>(opaque); }
};

const StagedKernel tree_stages = {
    TreeWorkspace::open,
    {TreeWorkspace::queue<STAGE_BRANCH>, TreeWorkspace::queue<STAGE_BOUND>, TreeWorkspace::queue<STAGE_PRUNE>},
    TreeWorkspace::close};

}  // namespace

#endif
