/* The host's side of a stack for each warp. A problem's `Frontier` has `memory`, `stacks` and a copy of `control`. */
#ifndef STARSOLVE_CUDA_LAUNCH_CUH
#define STARSOLVE_CUDA_LAUNCH_CUH

#include <algorithm>

#include "kernels/cuda/balance.cuh"

/* Runs one kernel between two copies of the control words. */
template <class Frontier, class Launch>
Fault run_kernel(Frontier &frontier, Launch launch) {
  const cudaStream_t stream = frontier.memory.stream;
  auto &control = frontier.control;
  control.nodes = control.solutions = control.reported = 0;
  CUDA_TRY(cudaMemcpyAsync(frontier.stacks.control, &control, sizeof control, cudaMemcpyHostToDevice, stream));
  launch(stream);
  const cudaError_t launched = cudaGetLastError();
  frontier.memory.exhausted = launched == cudaErrorMemoryAllocation; /* for the kernel's local memory */
  CUDA_TRY(launched);
  CUDA_TRY(cudaMemcpyAsync(&control, frontier.stacks.control, sizeof control, cudaMemcpyDeviceToHost, stream));
  CUDA_TRY(cudaStreamSynchronize(stream));
  return nullptr;
}

template <class Frontier>
Fault cut_stacks(void *opaque, Share share, Families *families, bool *empty) {
  Frontier &frontier = *static_cast<Frontier *>(opaque);
  const uint32_t capacity = share == SHARE_LITTLE ? std::min(families->capacity, 64U) : families->capacity;
  const Fault fault = run_kernel(frontier, [&](cudaStream_t stream) {
    cut_families<<<frontier.stacks.warps, WARP, 0, stream>>>(frontier.stacks, share, families->moves, capacity);
  });
  families->count = fault ? 0 : std::min(frontier.control.reported, capacity);
  *empty = !frontier.control.busy;
  return fault;
}

#endif
