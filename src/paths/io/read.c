/* Reads the formats that number their vertices, and hands edge lists on. */
#include "tiles/io/read.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "paths/io/reader.h"
#include "runtime/memory.h"
#include "tiles/matrix.h"

starsolve_code add_arc(GraphReader *r, starsolve_arc arc, starsolve_error *error) {
  if (isinf(arc.weight)) return BAD_LINE(&r->table.place, error, "the weight is infinite; leave the arc out instead");
  if (r->graph->arc_count == r->capacity) {
    const size_t capacity = 2 * r->capacity + 1024;
    TRY(memory_check((double)r->capacity * sizeof arc, error, "reading more than %zu arcs", r->capacity));
    starsolve_arc *arcs = realloc(r->arcs, capacity * sizeof arc);
    if (!arcs) return OUT_OF_MEMORY(error);
    r->graph->arcs = r->arcs = arcs;
    r->capacity = capacity;
  }
  r->arcs[r->graph->arc_count++] = arc;
  return STARSOLVE_OK;
}

starsolve_code set_vertices(GraphReader *r, int64_t count, starsolve_error *error) {
  const double pairs = (double)count * (double)count;
  r->graph->vertices = (int)count;
  if (!memory_check(pairs / CHAR_BIT, error, "reachability")) return STARSOLVE_OK;
  return memory_check(pairs * sizeof(int32_t), error, "%s: a graph of %" PRId64 " vertices", r->table.lines.path,
                      count);
}

static starsolve_code read_dimacs_arc(GraphReader *r, starsolve_error *error) {
  Table *table = &r->table;
  const bool edge = strcmp(table->cells[0], "e") == 0;
  if ((!edge && strcmp(table->cells[0], "a") != 0) || table->count > 4)
    return BAD_LINE(&table->place, error, "expected an arc, such as 'a 1 2 30', or an edge, such as 'e 1 2'");
  int64_t tail = 0, head = 0;
  double weight = 1;
  TRY(table_whole(table, 1, "the arc's tail", 1, r->graph->vertices, &tail, error));
  TRY(table_whole(table, 2, "the arc's head", 1, r->graph->vertices, &head, error));
  if (!edge || table->count > 3) TRY(table_number(table, 3, "the weight", &weight, error));
  TRY(add_arc(r, (starsolve_arc){(int)tail - 1, (int)head - 1, weight}, error));
  return edge ? add_arc(r, (starsolve_arc){(int)head - 1, (int)tail - 1, weight}, error) : STARSOLVE_OK;
}

static starsolve_code read_dimacs(GraphReader *r, starsolve_error *error) {
  Table *table = &r->table;
  int64_t vertices = 0, promised = 0, count = 0;
  TRY(table_next(table, error));
  TRY(table_whole(table, 2, "the number of vertices", 1, INT_MAX, &vertices, error));
  TRY(table_whole(table, 3, "the number of arcs", 0, INT64_MAX, &promised, error));
  TRY(set_vertices(r, vertices, error));
  for (;; count++) {
    do TRY(table_next(table, error));
    while (strcmp(table_cell(table, 0), "n") == 0); /* a flow problem's source or sink */
    if (!table->count) break;
    TRY(read_dimacs_arc(r, error));
  }
  /* Some files count an edge both ways. */
  if (count == promised || r->graph->arc_count == (size_t)promised) return STARSOLVE_OK;
  return BAD_INPUT(error, "%s: the 'p' line gives %" PRId64 " arcs, and the file has %" PRId64, table->lines.path,
                   promised, count);
}

static starsolve_code check_square(const GraphReader *r, int rows, int columns, starsolve_error *error) {
  if (rows == columns) return STARSOLVE_OK;
  return BAD_INPUT(error, "%s: the matrix is %d by %d, and a graph's must be square", r->table.lines.path, rows,
                   columns);
}

/* The graph has taken the matrix, whose columns are the file's rows. */
static starsolve_code interpret_zeros(const GraphReader *r, const starsolve_matrix *matrix, starsolve_error *error) {
  TRY(check_square(r, matrix->columns, matrix->rows, error));
  for (int tail = 0; tail < matrix->rows; tail++) {
    double *row = column_of(matrix, tail);
    for (int head = 0; head < matrix->rows; head++) {
      if (row[head] != 0 || head == tail || r->options.zero_arcs == STARSOLVE_YES) continue;
      if (!r->options.zero_arcs)
        return BAD_INPUT(error,
                         "%s: entry (%d, %d) is 0, which may be an arc or the lack of one; say which with --zeros arcs "
                         "or --zeros absent",
                         r->table.lines.path, tail + 1, head + 1);
      row[head] = INFINITY;
    }
  }
  return STARSOLVE_OK;
}

/* `market` is NULL for .npy. */
static starsolve_code read_matrix(GraphReader *r, Market *market, starsolve_error *error) {
  starsolve_matrix matrix = {0};
  const MatrixReading reading = {&r->table, 1.5, true, &matrix};
  const starsolve_code code = market ? matrix_from_market(&reading, market, error) : matrix_from_npy(&reading, error);
  r->graph->vertices = matrix.rows;
  r->graph->matrix = matrix.values;
  r->graph->element = STARSOLVE_FLOAT64;
  r->graph->stride = (size_t)matrix.stride;
  return code ? code : interpret_zeros(r, &matrix, error);
}

static starsolve_code read_market(GraphReader *r, starsolve_error *error) {
  Market market;
  TRY(market_begin(&r->table, &market, error));
  if (market.array) return read_matrix(r, &market, error);
  TRY(check_square(r, market.rows, market.columns, error));
  TRY(set_vertices(r, market.rows, error));
  r->graph->undirected |= market.mirror > 0;
  while (market.read < market.entries) {
    TRY(market_next(&r->table, &market, error));
    TRY(add_arc(r, (starsolve_arc){market.row, market.column, market.value}, error));
    if (market.mirror < 0) TRY(add_arc(r, (starsolve_arc){market.column, market.row, -market.value}, error));
  }
  return market_end(&r->table, &market, error);
}

static starsolve_code read_any(GraphReader *r, starsolve_error *error) {
  const FileKind kind = r->table.kind;
  if (kind == FILE_TABLE) return read_edge_list(r, error);
  if (r->options.columns)
    return BAD_INPUT(error, "%s: --columns is for edge lists, and this is none", r->table.lines.path);
  if (kind == FILE_NPY) return read_matrix(r, NULL, error);
  return kind == FILE_MARKET ? read_market(r, error) : read_dimacs(r, error);
}

starsolve_code starsolve_graph_read(const char *path, const starsolve_graph_options *options, starsolve_graph *graph,
                                    starsolve_error *error) {
  GraphReader r = {.graph = graph};
  if (options) r.options = *options;
  *graph = (starsolve_graph){.undirected = r.options.undirected};
  TRY(table_open(&r.table, path, r.options.mark, error));
  const starsolve_code code = read_any(&r, error);
  table_close(&r.table);
  if (code) starsolve_graph_free(graph);
  return code;
}

void starsolve_graph_free(starsolve_graph *graph) {
  free((void *)graph->arcs);
  memory_unmap((void *)graph->matrix);
  arena_free(&graph->memory);
  *graph = (starsolve_graph){0};
}
