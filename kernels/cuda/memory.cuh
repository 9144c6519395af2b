/* Device allocations that are freed together, and the fault of a launch. */
#ifndef STARSOLVE_CUDA_MEMORY_CUH
#define STARSOLVE_CUDA_MEMORY_CUH

#include <memory>
#include <new>
#include <vector>

#include "kernels/frontier.h"
#include "kernels/lanes/cuda.cuh"

struct DeviceMemory {
  cudaStream_t stream;
  std::vector<void *> blocks;
  bool exhausted = false; /* the last fault was a lack of memory */

  template <class Type>
  Fault allocate(Type *&pointer, size_t count) {
    blocks.push_back(nullptr);
    const cudaError_t status = cudaMalloc(&blocks.back(), count * sizeof(Type));
    exhausted = status == cudaErrorMemoryAllocation;
    if (exhausted) (void)cudaGetLastError(); /* or StarPU would meet it */
    CUDA_TRY(status);
    pointer = static_cast<Type *>(blocks.back());
    return nullptr;
  }

  template <class Type>
  Fault upload(const Type *&pointer, const Type *values, size_t count) {
    Type *copy = nullptr;
    if (const Fault fault = allocate(copy, count)) return fault;
    CUDA_TRY(cudaMemcpyAsync(copy, values, count * sizeof(Type), cudaMemcpyHostToDevice, stream));
    CUDA_TRY(cudaStreamSynchronize(stream));
    pointer = copy;
    return nullptr;
  }

  /* Freeing fails only after an earlier fault, which has been reported. */
  ~DeviceMemory() {
    for (void *block : blocks) (void)cudaFree(block);
  }
};

/* A FrontierKernel's `open` and `close`, for a `Frontier` that has `memory`. */
template <class Frontier, class Model, Fault set_up(const Model *, Frontier &)>
Fault open_frontier(const void *model, void *stream, void **opened) try {
  auto frontier = std::make_unique<Frontier>();
  frontier->memory.stream = static_cast<cudaStream_t>(stream);
  if (const Fault fault = set_up(static_cast<const Model *>(model), *frontier))
    return frontier->memory.exhausted ? nullptr : fault;
  *opened = frontier.release();
  return nullptr;
} catch (const std::bad_alloc &) {
  return "out of memory";
}

template <class Frontier>
void close_frontier(void *opaque) {
  delete static_cast<Frontier *>(opaque);
}

/* StarPU polls events on this thread, and an event that is not ready is no fault. */
static inline Fault launch_fault() {
  const cudaError_t status = cudaGetLastError();
  return status == cudaSuccess || status == cudaErrorNotReady ? nullptr : cudaGetErrorString(status);
}

#endif
