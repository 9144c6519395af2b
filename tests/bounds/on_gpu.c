#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

#include "kernels/flowshop/cuda/frontier.h"
#include "kernels/flowshop/insertion/tree.h"
#include "tests/bounds/rig.h"

const bool DEVICE_IS_SLOW_TO_OPEN = true;

const FrontierKernel *device_kernel(int index, Shop *shop) {
  if (index > 1) return NULL;
  shop->wide |= index;
  return shop->inserting ? &insertion_cuda_frontier : &flowshop_cuda_frontier;
}

Move *device_moves(size_t count) {
  int devices = 0;
  if (cudaGetDeviceCount(&devices) != cudaSuccess || !devices) {
    (void)fputs("skipped: there is no GPU\n", stderr);
    _Exit(77);
  }
  void *moves = NULL;
  return cudaMallocHost(&moves, count * sizeof(Move)) == cudaSuccess ? moves : NULL;
}
