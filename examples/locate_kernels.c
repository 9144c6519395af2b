/* cc makes road_cpu of this file, and nvcc makes road_cuda. */
#include <starsolve/admm_kernels.h>

#include "locate.h"

STARSOLVE_ADMM_KERNELS(road, 4);
