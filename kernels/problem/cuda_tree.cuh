/* What a GPU's fused and staged kernels share on the host, for a user's problem. */
#ifndef STARSOLVE_PROBLEM_CUDA_TREE_CUH
#define STARSOLVE_PROBLEM_CUDA_TREE_CUH

#include <memory>
#include <new>

#include "kernels/cuda/memory.cuh"
#include "kernels/problem/operators.h"

namespace {

/* Copies a Tree, and puts its model in the GPU's memory. */
Fault tree_upload(const void *original, void *stream, DeviceMemory &memory, Tree &tree) {
  tree = *static_cast<const Tree *>(original);
  memory.stream = static_cast<cudaStream_t>(stream);
  const TreeModel *model = nullptr;
  const Fault fault = memory.upload(model, tree_model(&tree), 1);
  tree.model = model;
  return fault;
}

}  // namespace

#endif
