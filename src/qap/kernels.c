#include "qap/tree.h"

#define STARSOLVE_PROBLEM qap
#include "starsolve/problem_kernels.h"
