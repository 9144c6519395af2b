#ifndef STARSOLVE_PATHS_POTENTIALS_H
#define STARSOLVE_PATHS_POTENTIALS_H

#include "paths/adjacency.h"

/* Finds for each vertex the least length of a path that ends there, in ticks, or else a negative cycle. No weight plus
 * its tail's potential less its head's is then negative (Johnson, 1977). `potentials` starts as zeros. */
starsolve_code find_potentials(TileRun *run, const Adjacency *adjacency, const Weights *weights,
                               long double *potentials, starsolve_route *cycle, starsolve_error *error);

#endif
