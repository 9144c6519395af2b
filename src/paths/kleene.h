/* The recursive closure of a matrix over a semiring, as tile tasks (Buluç, Gilbert and Budak, 2010). */
#ifndef STARSOLVE_PATHS_KLEENE_H
#define STARSOLVE_PATHS_KLEENE_H

#include "kernels/paths/semiring.h"
#include "starsolve/paths.h"
#include "tiles/run.h"

/* Which entries start with an arc: any may, unless the graph is a list and `positions` gives its vertices' rows. */
typedef struct {
  const starsolve_graph *graph;
  const int *positions;
} Pattern;

Workload kleene_workload(Pattern pattern, Semiring semiring, int element_size);

/* The matrix lies by rows, and their number is a multiple of the semiring's granule. */
starsolve_code kleene_close(TileRun *run, Pattern pattern, Semiring semiring, Block matrix, starsolve_error *error);

#endif
