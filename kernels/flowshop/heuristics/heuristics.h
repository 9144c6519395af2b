/* The flow shop's heuristics. Their model is a Shop, and a solution is an order of the jobs, from 0. */
#ifndef STARSOLVE_HEURISTICS_H
#define STARSOLVE_HEURISTICS_H

#include "config.h"
#include "kernels/heuristic.h"
#include "kernels/lanes/variants.h"

/* `wide` says that some order's makespan may pass 65535. None may pass 2e9. */
const HeuristicKernel *flowshop_cpu_heuristic(Isa isa, bool wide);

#ifdef STARSOLVE_CUDA
extern const HeuristicKernel flowshop_cuda_heuristic;
#endif

#endif
