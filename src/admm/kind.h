#ifndef STARSOLVE_ADMM_KIND_H
#define STARSOLVE_ADMM_KIND_H

#include "config.h"
#include "starsolve/admm.h"

/* The fields of a kind for the kernels that this build has. */
#ifdef STARSOLVE_CUDA
#define ADMM_KERNELS_OF(name) .cpu = &name##_cpu, .cuda = &name##_cuda
#else
#define ADMM_KERNELS_OF(name) .cpu = &name##_cpu
#endif

#endif
