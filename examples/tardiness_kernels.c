/* cc makes tardiness_cpu of this file, and nvcc makes tardiness_cuda. */
#include "tardiness.h"

#define STARSOLVE_PROBLEM tardiness
#include <starsolve/problem_kernels.h>
