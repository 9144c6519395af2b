/* Numbering a sparse graph's vertices breadth first keeps its arcs near the diagonal, and most tiles empty until the
 * closure's last steps. */
#ifndef STARSOLVE_PATHS_ORDER_H
#define STARSOLVE_PATHS_ORDER_H

#include "kernels/tiles/block.h"
#include "paths/adjacency.h"

/* Gives each vertex's position, to be freed; or NULL where the graph is too small or too dense to gain. */
starsolve_code order_vertices(const starsolve_graph *graph, int **positions, starsolve_error *error);

/* Moves row positions[v] to row v. */
void restore_rows(TileRun *run, Block matrix, const int *positions, int count);

#endif
