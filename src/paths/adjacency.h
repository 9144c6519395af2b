/* Each vertex's outgoing arcs, whichever form the graph has. */
#ifndef STARSOLVE_PATHS_ADJACENCY_H
#define STARSOLVE_PATHS_ADJACENCY_H

#include "starsolve/paths.h"
#include "tiles/run.h"

typedef struct {
  int head;
  double weight;
} Link;

typedef struct {
  const Link *first, *end;
} Links;

typedef struct {
  const starsolve_graph *graph;
  size_t *starts; /* NULL for a matrix */
  Link *links;
} Adjacency;

starsolve_code graph_check(const starsolve_graph *graph, starsolve_error *error);
/* With `both_ways`, a list's arcs also run backwards. adjacency_free is due whatever it returns. */
starsolve_code adjacency_build(const starsolve_graph *graph, bool both_ways, Adjacency *adjacency,
                               starsolve_error *error);
void adjacency_free(Adjacency *adjacency);

/* The row of a directed graph's matrix of 32-bit integers, which needs no conversion; or NULL. */
static inline const int32_t *plain_row(const Adjacency *adjacency, int tail) {
  const starsolve_graph *graph = adjacency->graph;
  if (!graph->matrix || graph->element != STARSOLVE_INT32 || graph->undirected) return NULL;
  return (const int32_t *)graph->matrix + (size_t)tail * graph->stride;
}

/* Room for links_from, to be freed; or NULL. */
Link *links_allocate(const Adjacency *adjacency);
Links links_from(const Adjacency *adjacency, int tail, Link *room);

/* Weights such as 0.1 are held as whole ticks, so that their sums are exact. */
typedef struct {
  double least, magnitude; /* in ticks; the least is at most 0 */
  bool whole;              /* every weight is a whole number of ticks */
  int decimals;
  double scale; /* ticks in a unit */
} Weights;

starsolve_code weights_survey(TileRun *run, const Adjacency *adjacency, Weights *weights, starsolve_error *error);

static inline double ticks_of(const Weights *weights, double weight) {
  if (!weights->decimals) return weight;
  return (double)(int64_t)(weight * weights->scale + (weight < 0 ? -0.5 : 0.5));
}

#endif
