/* A route is rebuilt from one row of the result, with no matrix of predecessors. An arc's slack is what it adds to the
 * best distance. Dijkstra's method finds the least slack in all, which is 0 unless sums were rounded, and then the
 * fewest arcs; so cycles of zero length cannot trap it. */
#include <math.h>
#include <stdlib.h>

#include "base/support.h"
#include "paths/adjacency.h"
#include "paths/values.h"
#include "tiles/io/numeral.h"

typedef struct {
  long double slack;
  int arcs, parent;
  bool settled;
} Label;

typedef struct {
  const starsolve_paths *paths;
  Weights weights;
  int from, to;
  Label *labels;
} Search;

static bool is_better(const Label *a, const Label *b) {
  return a->slack < b->slack || (a->slack == b->slack && a->arcs < b->arcs);
}

static long double slack_of(const Search *s, int tail, const Link *link) {
  const double ticks = ticks_of(&s->weights, link->weight);
  if (s->paths->goal == STARSOLVE_REACHABLE) return 0;
  if (s->paths->goal == STARSOLVE_WIDEST) return ticks >= stored_value(s->paths, s->from, s->to) ? 0 : INFINITY;
  const long double slack = stored_value(s->paths, s->from, tail) + ticks - stored_value(s->paths, s->from, link->head);
  return slack > 0 ? slack : 0;
}

static void settle_all(const Search *s, const Adjacency *adjacency, Link *room) {
  const int count = s->paths->vertices;
  Label *labels = s->labels;
  for (int v = 0; v < count; v++) labels[v].slack = v == s->from ? 0 : INFINITY;
  for (int tail = s->from; tail != s->to && isfinite(labels[tail].slack);) {
    labels[tail].settled = true;
    const Links links = links_from(adjacency, tail, room);
    for (const Link *link = links.first; link < links.end; link++) {
      const Label offer = {labels[tail].slack + slack_of(s, tail, link), labels[tail].arcs + 1, tail, false};
      if (!labels[link->head].settled && is_better(&offer, &labels[link->head])) labels[link->head] = offer;
    }
    tail = s->to;
    for (int v = 0; v < count; v++)
      if (!labels[v].settled && is_better(&labels[v], &labels[tail])) tail = v;
  }
}

static starsolve_code trace_route(const Search *s, starsolve_route *route, starsolve_error *error) {
  const Label *end = &s->labels[s->to];
  if (isinf(end->slack)) return STARSOLVE_OK;
  route->vertices = calloc((size_t)end->arcs + 1, sizeof *route->vertices);
  if (!route->vertices) return OUT_OF_MEMORY(error);
  route->count = end->arcs + 1;
  for (int i = end->arcs, v = s->to; i >= 0; i--, v = s->labels[v].parent) route->vertices[i] = v;
  route->length = s->paths->goal == STARSOLVE_REACHABLE ? numeral_of_ticks(end->arcs, 0)
                                                        : numeral_of_pair(s->paths, s->from, s->to);
  return STARSOLVE_OK;
}

starsolve_code starsolve_paths_route(const starsolve_graph *graph, const starsolve_paths *paths, int from, int to,
                                     starsolve_route *route, starsolve_error *error) {
  *route = (starsolve_route){0};
  TRY(graph_check(graph, error));
  if (!paths->values || paths->vertices != graph->vertices) return BAD_INPUT(error, "the graph has not been solved");
  if (isnan(starsolve_paths_value(paths, from, to)))
    return BAD_INPUT(error, "a route from %d to %d is asked for, and the vertices are 0 to %d", from, to,
                     graph->vertices - 1);
  const Search search = {paths,
                         {.decimals = paths->decimals, .scale = ticks_in_unit(paths)},
                         from,
                         to,
                         calloc((size_t)graph->vertices, sizeof(Label))};
  Adjacency adjacency;
  starsolve_code code = adjacency_build(graph, graph->undirected, &adjacency, error);
  Link *room = links_allocate(&adjacency);
  if (!code && (!search.labels || !room)) code = OUT_OF_MEMORY(error);
  if (!code) settle_all(&search, &adjacency, room);
  if (!code) code = trace_route(&search, route, error);
  free(room);
  free(search.labels);
  adjacency_free(&adjacency);
  return code;
}

void starsolve_route_free(starsolve_route *route) {
  free(route->vertices);
  *route = (starsolve_route){0};
}
