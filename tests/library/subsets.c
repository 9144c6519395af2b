#include "tests/library/subsets.h"

#define STARSOLVE_PROBLEM subsets
#define STARSOLVE_WEIGHTED
#include "starsolve/problem_kernels.h"
