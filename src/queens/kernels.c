#include "queens/tree.h"

#define STARSOLVE_PROBLEM queens
#define STARSOLVE_WEIGHTED
#include "starsolve/problem_kernels.h"
