#include "paths/order.h"

#include <stdlib.h>
#include <string.h>

#include "base/support.h"

enum { LEAST_VERTICES = 256, LEAST_SPARSITY = 32, SWEEPS = 3, PIECE_BYTES = 2048 };

/* Appends the start's component to `order`, from `first`, and returns the new end. */
static int sweep(const Adjacency *adjacency, int start, int mark, int *marks, int *order, int first) {
  int end = first;
  order[end++] = start;
  marks[start] = mark;
  for (int next = first; next < end; next++) {
    const Links links = links_from(adjacency, order[next], NULL);
    for (const Link *link = links.first; link < links.end; link++) {
      if (marks[link->head] != mark) order[end++] = link->head;
      marks[link->head] = mark;
    }
  }
  return end;
}

/* Each sweep starts where the last ended, at the component's rim, which makes the levels many and narrow. */
static void number(const Adjacency *adjacency, int *order, int *positions) {
  const int count = adjacency->graph->vertices;
  for (int vertex = 0, first = 0; vertex < count; vertex++) {
    if (positions[vertex]) continue;
    int end = sweep(adjacency, vertex, 1, positions, order, first);
    for (int mark = 2; mark <= SWEEPS; mark++) end = sweep(adjacency, order[end - 1], mark, positions, order, first);
    first = end;
  }
  for (int i = 0; i < count; i++) positions[order[i]] = i;
}

starsolve_code order_vertices(const starsolve_graph *graph, int **positions, starsolve_error *error) {
  const size_t count = (size_t)graph->vertices;
  *positions = NULL;
  if (graph->matrix || count <= LEAST_VERTICES || graph->arc_count > count * count / LEAST_SPARSITY)
    return STARSOLVE_OK;
  Adjacency adjacency;
  starsolve_code code = adjacency_build(graph, true, &adjacency, error);
  int *order = calloc(count, sizeof *order);
  *positions = calloc(count, sizeof **positions);
  if (!code && (!order || !*positions)) code = OUT_OF_MEMORY(error);
  if (!code) number(&adjacency, order, *positions);
  free(order);
  adjacency_free(&adjacency);
  return code;
}

typedef struct {
  Block matrix;
  const int *positions;
  int count;
} Shuffle;

/* Follows the permutation's cycles, with a piece of each row. */
static Fault move_pieces(void *context, int first, int end) {
  const Shuffle *s = context;
  const int size = s->matrix.element_size, each = PIECE_BYTES / size, x = first * each;
  const size_t bytes = (size_t)(STARPU_MIN(end * each, s->matrix.nx) - x) * (size_t)size;
  char *held = calloc(bytes + (size_t)s->count, 1);
  if (!held) return "out of memory";
  char *moved = held + bytes;
  for (int start = 0; start < s->count; start++) {
    if (moved[start]) continue;
    memcpy(held, block_at(s->matrix, x, start), bytes);
    for (int row = start; !moved[row]; row = s->positions[row]) {
      moved[row] = 1;
      const int from = s->positions[row];
      memcpy(block_at(s->matrix, x, row), from == start ? held : block_at(s->matrix, x, from), bytes);
    }
  }
  free(held);
  return NULL;
}

void restore_rows(TileRun *run, Block matrix, const int *positions, int count) {
  const int each = PIECE_BYTES / matrix.element_size;
  tiles_for_ranges(run, "reorder", (matrix.nx + each - 1) / each, (double)each * count, move_pieces,
                   &(Shuffle){matrix, positions, count});
}
