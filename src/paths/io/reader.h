/* The parts of reading a graph. */
#ifndef STARSOLVE_PATHS_READER_H
#define STARSOLVE_PATHS_READER_H

#include "starsolve/paths.h"
#include "tiles/io/table.h"

typedef struct {
  Table table;
  starsolve_graph_options options;
  starsolve_graph *graph;
  starsolve_arc *arcs; /* the graph's */
  size_t capacity;
} GraphReader;

/* read.c */
starsolve_code add_arc(GraphReader *r, starsolve_arc arc, starsolve_error *error);
/* Refuses at once a number whose pairs cannot fit in memory even as bits. */
starsolve_code set_vertices(GraphReader *r, int64_t count, starsolve_error *error);

/* layout.c: what an edge list's first rows and its columns are. */
enum { TAIL, HEAD, WEIGHT, ROLES, NO_COLUMN = -1 };

typedef struct {
  int columns[ROLES];
  int direction; /* a column that may say "undirected", as Gephi's does */
  int width;
  bool has_header;
  bool guessed;            /* the row is a header only because it has no number */
  const char *headings[2]; /* of the ends */
  long header_line;
  int64_t vertices, arcs; /* that a size line gives, or -1 */
} Layout;

/* Leaves the first arc as the current row. */
starsolve_code find_layout(GraphReader *r, Layout *layout, starsolve_error *error);

/* edges.c */
starsolve_code read_edge_list(GraphReader *r, starsolve_error *error);

#endif
