#include "kernels/flowshop/heuristics/heuristics.h"

VARIANT_TABLE(HeuristicKernel, flowshop_heuristic);

const HeuristicKernel *flowshop_cpu_heuristic(Isa isa, bool wide) { return flowshop_heuristic[isa][wide]; }
