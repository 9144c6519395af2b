/* The heuristics on the first GPU. */
#include <cuda_runtime_api.h>
#include <stdio.h>

#include "tests/heuristics/checks.h"

enum { SKIPPED = 77 };

static void require_cuda(cudaError_t status) { require(status == cudaSuccess, "%s", cudaGetErrorString(status)); }

int main(void) {
  int devices = 0;
  const cudaError_t status = cudaGetDeviceCount(&devices);
  if (status != cudaSuccess || !devices) {
    printf("skipped, as there is no GPU: %s\n", cudaGetErrorString(status));
    return SKIPPED;
  }
  cudaStream_t stream = NULL;
  require_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  const HeuristicKernel *const kernels[2] = {&flowshop_cuda_heuristic, &flowshop_cuda_heuristic};
  check_full_beams(&flowshop_cuda_beam, stream, 48);
  check_narrow_beams(&flowshop_cuda_beam, stream, 50000);
  check_planned_beams(&flowshop_cuda_beam, stream, 4);
  check_small_optima(kernels, stream, 24);
  check_first_slices(kernels, stream);
  require_cuda(cudaStreamDestroy(stream));
  return 0;
}
