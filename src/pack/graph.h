/* A packing's factor graph: the objective, a wall for each disc and side, and pairs that must not overlap. */
#ifndef STARSOLVE_PACK_GRAPH_H
#define STARSOLVE_PACK_GRAPH_H

#include "base/support.h"
#include "pack/container.h"

typedef struct {
  starsolve_admm_graph graph;
  starsolve_admm_group groups[MAX_WALLS + 2];
  double wall[2], gain[2], gain_weight;
} PackGraph;

/* Lists every pair; or only those that are close in the packing `near`, unless that is NULL. */
starsolve_code pack_graph(const Container *c, const double *near, PackGraph *g, Arena **memory, starsolve_error *error);
/* The deepest, among all pairs. */
double pack_overlap(const PackProblem *p, const double *values);

#endif
