/* Device allocations that are freed together, and the fault of a launch. */
#ifndef STARSOLVE_CUDA_MEMORY_CUH
#define STARSOLVE_CUDA_MEMORY_CUH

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

/* StarPU polls events on this thread, and an event that is not ready is no fault. */
static inline Fault launch_fault() {
  const cudaError_t status = cudaGetLastError();
  return status == cudaSuccess || status == cudaErrorNotReady ? nullptr : cudaGetErrorString(status);
}

#endif
