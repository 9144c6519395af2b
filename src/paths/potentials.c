/* Bellman-Ford with a queue. A cycle among the vertices' parents is negative, and a negative cycle soon makes one. */
#include "paths/potentials.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/support.h"
#include "tiles/io/numeral.h"

_Static_assert(LDBL_MANT_DIG >= 64, "potentials must hold 64-bit integers exactly");

enum { NONE = -1, SCANS_PER_LOOK = 64 };

typedef struct {
  int parent, visit;
  double ticks; /* of the arc from the parent */
  bool queued;
} Vertex;

typedef struct {
  int count;
  Vertex *vertices;
  int *queue, front, length;
} Labels;

static int find_vertex_on_cycle(const Labels *labels) {
  Vertex *vertices = labels->vertices;
  for (int v = 0; v < labels->count; v++) vertices[v].visit = NONE;
  for (int start = 0; start < labels->count; start++) {
    int v = start;
    for (; v != NONE && vertices[v].visit == NONE; v = vertices[v].parent) vertices[v].visit = start;
    if (v != NONE && vertices[v].visit == start) return v;
  }
  return NONE;
}

static starsolve_code trace_cycle(const Vertex *vertices, int member, const Weights *weights, starsolve_route *cycle,
                                  starsolve_error *error) {
  int count = 2, start = member;
  for (int v = vertices[member].parent; v != member; v = vertices[v].parent, count++) start = v < start ? v : start;
  cycle->vertices = calloc((size_t)count, sizeof *cycle->vertices);
  if (!cycle->vertices) return OUT_OF_MEMORY(error);
  cycle->count = count;
  long double total = 0;
  for (int i = count - 1, v = start; i >= 0; i--, v = vertices[v].parent) {
    cycle->vertices[i] = v;
    if (i) total += vertices[v].ticks;
  }
  cycle->length = weights->whole ? numeral_of_ticks((Wide)total, weights->decimals)
                                 : numeral_of_real((double)total / weights->scale);
  return STARSOLVE_OK;
}

static void scan(Labels *labels, int tail, Links links, const Weights *weights, long double *potentials) {
  const long double from = potentials[tail];
  for (const Link *link = links.first; link < links.end; link++) {
    const double ticks = ticks_of(weights, link->weight);
    long double offer = from + ticks;
    if (offer >= potentials[link->head]) continue;
    /* Rounding, of the weights or of this sum, must not turn a cycle of zero length into a negative one. */
    if (!weights->whole) offer += DBL_EPSILON * fabs(ticks) - 2 * LDBL_EPSILON * from;
    if (offer >= potentials[link->head]) continue;
    potentials[link->head] = offer;
    Vertex *head = &labels->vertices[link->head];
    if (!head->queued) labels->queue[(labels->front + labels->length++) % labels->count] = link->head;
    *head = (Vertex){.parent = tail, .ticks = ticks, .queued = true};
  }
}

starsolve_code find_potentials(TileRun *run, const Adjacency *adjacency, const Weights *weights,
                               long double *potentials, starsolve_route *cycle, starsolve_error *error) {
  const int count = adjacency->graph->vertices;
  Labels labels = {count, calloc((size_t)count, sizeof(Vertex)), calloc((size_t)count, sizeof(int)), 0, count};
  Link *room = links_allocate(adjacency);
  starsolve_code code = labels.vertices && labels.queue && room ? STARSOLVE_OK : OUT_OF_MEMORY(error);
  for (int v = 0; !code && v < count; v++) {
    labels.vertices[v] = (Vertex){.parent = NONE, .queued = true};
    labels.queue[v] = v;
  }
  for (int64_t scans = 1; !code && labels.length && !cycle->count; scans++) {
    if (scans % SCANS_PER_LOOK == 0 && tile_halted(&run->control)) break;
    const int tail = labels.queue[labels.front];
    labels.front = (labels.front + 1) % count;
    labels.length--;
    labels.vertices[tail].queued = false;
    scan(&labels, tail, links_from(adjacency, tail, room), weights, potentials);
    const int member = scans % count == 0 ? find_vertex_on_cycle(&labels) : NONE;
    if (member != NONE) code = trace_cycle(labels.vertices, member, weights, cycle, error);
  }
  free(labels.vertices);
  free(labels.queue);
  free(room);
  return code;
}
