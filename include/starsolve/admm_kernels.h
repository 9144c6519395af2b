/* Compiles proximal operators into kernels. Give them a file of their own:
 *
 *   #include "distance.h"
 *   #include <starsolve/admm_kernels.h>
 *   STARSOLVE_ADMM_KERNELS(distance, 2);
 *
 * A C or C++ compiler makes `distance_cpu` of that file, and `nvcc -x cu -std=c++17` makes `distance_cuda`. Both inline
 * `distance_prox` into the other updates of an iteration. The number is the arity, or 0 for any. */
#ifndef STARSOLVE_ADMM_KERNELS_H
#define STARSOLVE_ADMM_KERNELS_H

#ifdef __CUDACC__
#include "kernels/admm/cuda_sweep.cuh"
#else
#include "kernels/admm/cpu_sweep.h"
#endif

#endif
