/* One search, which every rank enters together. */
#ifndef STARSOLVE_CLUSTER_SEARCH_H
#define STARSOLVE_CLUSTER_SEARCH_H

#include "cluster/world.h"
#include "search/problem.h"

/* StarPU and StarPU-MPI must be running. Only the leader's result is whole, but each rank frees its own. */
starsolve_code cluster_search(World *world, Problem *problem, const starsolve_options *options,
                              starsolve_result *result, starsolve_error *error);

#endif
