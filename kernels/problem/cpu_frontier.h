#ifndef STARSOLVE_PROBLEM_CPU_FRONTIER_H
#define STARSOLVE_PROBLEM_CPU_FRONTIER_H

#include "kernels/frontier.h"

/* Its model is a Tree. */
extern const FrontierKernel tree_cpu_frontier;

#endif
