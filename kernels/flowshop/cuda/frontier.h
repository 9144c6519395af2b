#ifndef STARSOLVE_CUDA_FRONTIER_H
#define STARSOLVE_CUDA_FRONTIER_H

#include "kernels/frontier.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Its model is a Shop. */
extern const FrontierKernel flowshop_cuda_frontier;

#ifdef __cplusplus
}
#endif
#endif
