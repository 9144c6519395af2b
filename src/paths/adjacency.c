#include "paths/adjacency.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/support.h"
#include "runtime/memory.h"
#include "tiles/io/numeral.h"

const char *starsolve_graph_name(const starsolve_graph *graph, int vertex, starsolve_numeral *room) {
  if (graph->names) return graph->names[vertex];
  *room = numeral_of_ticks(vertex + 1, 0);
  return room->text;
}

int starsolve_graph_find(const starsolve_graph *graph, const char *name) {
  if (!graph->names)
    return whole_number(name) >= 1 && whole_number(name) <= graph->vertices ? whole_number(name) - 1 : -1;
  for (int vertex = 0; vertex < graph->vertices; vertex++)
    if (strcmp(graph->names[vertex], name) == 0) return vertex;
  return -1;
}

starsolve_code graph_check(const starsolve_graph *graph, starsolve_error *error) {
  const int count = graph->vertices;
  if (count < 1) return BAD_INPUT(error, "a graph cannot have %d vertices", count);
  if (graph->matrix) {
    if (graph->arc_count) return BAD_INPUT(error, "the graph has both a matrix and a list of arcs");
    if ((unsigned)graph->element >= STARSOLVE_BITS) return BAD_INPUT(error, "the graph's matrix must hold numbers");
    if (graph->stride < (size_t)count)
      return BAD_INPUT(error, "the graph's stride is less than its %d vertices", count);
  }
  if (graph->arc_count && !graph->arcs) return BAD_INPUT(error, "the graph's arcs are missing");
  for (size_t i = 0; i < graph->arc_count; i++) {
    const starsolve_arc arc = graph->arcs[i];
    if (arc.tail < 0 || arc.tail >= count || arc.head < 0 || arc.head >= count)
      return BAD_INPUT(error, "arc %zu runs from %d to %d, and the vertices are 0 to %d", i, arc.tail, arc.head,
                       count - 1);
  }
  return STARSOLVE_OK;
}

starsolve_code adjacency_build(const starsolve_graph *graph, bool both_ways, Adjacency *adjacency,
                               starsolve_error *error) {
  *adjacency = (Adjacency){.graph = graph};
  if (graph->matrix) return STARSOLVE_OK;
  const size_t count = graph->arc_count << both_ways;
  TRY(memory_check((double)count * sizeof(Link), error, "sorting %zu arcs", count));
  size_t *starts = adjacency->starts = calloc((size_t)graph->vertices + 2, sizeof *starts);
  Link *links = adjacency->links = calloc(count + 1, sizeof *links);
  if (!starts || !links) return OUT_OF_MEMORY(error);
  /* Counted two places on, so that filling leaves each start in its own place. */
  for (size_t i = 0; i < graph->arc_count; i++) {
    starts[graph->arcs[i].tail + 2]++;
    starts[graph->arcs[i].head + 2] += both_ways;
  }
  for (int vertex = 0; vertex < graph->vertices; vertex++) starts[vertex + 2] += starts[vertex + 1];
  for (size_t i = 0; i < graph->arc_count; i++) {
    const starsolve_arc arc = graph->arcs[i];
    links[starts[arc.tail + 1]++] = (Link){arc.head, arc.weight};
    if (both_ways) links[starts[arc.head + 1]++] = (Link){arc.tail, arc.weight};
  }
  return STARSOLVE_OK;
}

void adjacency_free(Adjacency *adjacency) {
  free(adjacency->starts);
  free(adjacency->links);
}

Link *links_allocate(const Adjacency *adjacency) {
  return malloc((adjacency->starts ? 1 : 2 * (size_t)adjacency->graph->vertices) * sizeof(Link));
}

/* Appends the arcs among every `step`th entry from `first`. */
static Link *gather(const starsolve_graph *graph, size_t first, size_t step, Link *next) {
  const int count = graph->vertices;
#define GATHER(Type, none)                                                          \
  for (int head = 0; head < count; head++) {                                        \
    const Type weight = ((const Type *)graph->matrix)[first + (size_t)head * step]; \
    *next = (Link){head, (double)weight};                                           \
    next += weight != (none);                                                       \
  }
  if (graph->element == STARSOLVE_INT32) GATHER(int32_t, INT32_MAX)
  if (graph->element == STARSOLVE_INT64) GATHER(int64_t, INT64_MAX)
  if (graph->element == STARSOLVE_FLOAT32) GATHER(float, INFINITY)
  if (graph->element == STARSOLVE_FLOAT64) GATHER(double, INFINITY)
#undef GATHER
  return next;
}

Links links_from(const Adjacency *adjacency, int tail, Link *room) {
  const starsolve_graph *graph = adjacency->graph;
  if (adjacency->starts)
    return (Links){adjacency->links + adjacency->starts[tail], adjacency->links + adjacency->starts[tail + 1]};
  Link *end = gather(graph, (size_t)tail * graph->stride, 1, room);
  return (Links){room, graph->undirected ? gather(graph, (size_t)tail, graph->stride, end) : end};
}
