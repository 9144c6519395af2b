#ifndef STARSOLVE_TILES_LAUNCH_CUH
#define STARSOLVE_TILES_LAUNCH_CUH

#include "kernels/tiles/block.h"

/* Returns before the kernel has run. Unlike cudaGetLastError, its status cannot be that of some earlier call. */
template <class... Parameters>
Fault launch(void (*kernel)(Parameters...), dim3 blocks, int threads, void *stream, Parameters... arguments) {
  void *pointers[] = {&arguments...};
  const cudaError_t status = cudaLaunchKernel(kernel, blocks, threads, pointers, 0, static_cast<cudaStream_t>(stream));
  return status == cudaSuccess ? nullptr : cudaGetErrorString(status);
}

#endif
