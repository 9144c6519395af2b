/* Shortest paths, widest paths and reachability between all pairs of vertices, which count from 0. */
#ifndef STARSOLVE_PATHS_H
#define STARSOLVE_PATHS_H

#include "starsolve/tiles.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  STARSOLVE_INT32,
  STARSOLVE_INT64,
  STARSOLVE_FLOAT32,
  STARSOLVE_FLOAT64,
  STARSOLVE_BITS /* only in results: bit v % 32 of a row's 32-bit word v / 32 */
} starsolve_element;

typedef struct {
  int tail, head;
  double weight;
} starsolve_arc;

/* A list of arcs, of which the best counts where several are parallel; or else a matrix. */
typedef struct {
  int vertices;
  bool undirected;
  size_t arc_count;
  const starsolve_arc *arcs;
  /* The weight from u to v is matrix[u * stride + v]. The type's largest integer, or infinity, means no arc. */
  const void *matrix;
  starsolve_element element;
  size_t stride;
  const char *const *names;       /* or NULL for numbers from 1; only files and messages use them */
  struct starsolve_arena *memory; /* of the names; NULL in a graph of your own */
} starsolve_graph;

typedef enum { STARSOLVE_SHORTEST, STARSOLVE_WIDEST, STARSOLVE_REACHABLE } starsolve_path_goal;

/* All zeros, or a NULL pointer, gives the defaults. */
typedef struct {
  starsolve_path_goal goal;
  bool single_precision; /* where integers cannot hold the distances, use floats instead of doubles */
} starsolve_path_method;

typedef struct {
  int count; /* 0 if there is no such route */
  int *vertices;
  starsolve_numeral length; /* or width; for reachability, the number of arcs */
} starsolve_route;

typedef struct {
  starsolve_path_goal goal;
  int vertices;
  starsolve_route negative_cycle; /* ends where it starts */
  /* NULL after a negative cycle or a stop. The value from u to v is values[u * stride + v] / 10^decimals. The type's
   * largest and least integers stand for infinity and its negative. A pair with no route has an infinite distance, and
   * a width of minus infinity. */
  void *values;
  starsolve_element element;
  size_t stride;
  int decimals;
  double error_bound;             /* on any distance; 0 if all are exact */
  uint64_t finite_pairs;          /* that have a route, the diagonal included */
  starsolve_numeral distance_sum; /* over those pairs, the diagonal left out */
  starsolve_tile_report report;
} starsolve_paths;

STARSOLVE_API starsolve_code starsolve_paths_solve(const starsolve_graph *graph, const starsolve_path_method *method,
                                                   const starsolve_tile_options *options, starsolve_paths *paths,
                                                   starsolve_error *error);
STARSOLVE_API void starsolve_paths_free(starsolve_paths *paths);

/* The nearest double; 1 or 0 for reachability. */
STARSOLVE_API double starsolve_paths_value(const starsolve_paths *paths, int from, int to);
/* A best route, and among those one with the fewest arcs. `graph` is the one that was solved. */
STARSOLVE_API starsolve_code starsolve_paths_route(const starsolve_graph *graph, const starsolve_paths *paths, int from,
                                                   int to, starsolve_route *route, starsolve_error *error);
STARSOLVE_API void starsolve_route_free(starsolve_route *route);
/* CSV, with the vertices' names, or .npy. */
STARSOLVE_API starsolve_code starsolve_paths_write(FILE *file, starsolve_matrix_format format,
                                                   const starsolve_graph *graph, const starsolve_paths *paths,
                                                   starsolve_error *error);

typedef enum { STARSOLVE_ASK, STARSOLVE_YES, STARSOLVE_NO } starsolve_answer;

/* All zeros, or a NULL pointer, gives the defaults, which refuse a file that could be read in two ways. */
typedef struct {
  bool undirected;
  const char *columns;        /* of an edge list: "FROM,TO" or "FROM,TO,WEIGHT", by name or by position from 1 */
  starsolve_answer header;    /* whether an edge list's first row is something other than an arc */
  starsolve_answer zero_arcs; /* whether the zeros of a dense matrix are arcs */
  starsolve_decimal_mark mark;
} starsolve_graph_options;

/* DIMACS, Matrix Market, .npy, or an edge list, told apart by content. "-" is standard input. */
STARSOLVE_API starsolve_code starsolve_graph_read(const char *path, const starsolve_graph_options *options,
                                                  starsolve_graph *graph, starsolve_error *error);
/* A complete directed graph with weights from 1 to 1000. */
STARSOLVE_API starsolve_code starsolve_graph_random(int vertices, uint64_t seed, starsolve_graph *graph,
                                                    starsolve_error *error);
/* For a graph that one of those two made. */
STARSOLVE_API void starsolve_graph_free(starsolve_graph *graph);
/* The vertex of that name, or -1. */
STARSOLVE_API int starsolve_graph_find(const starsolve_graph *graph, const char *name);
/* Its name, or its number from 1 in `room`. */
STARSOLVE_API const char *starsolve_graph_name(const starsolve_graph *graph, int vertex, starsolve_numeral *room);
/* As one column of CSV, with no header. */
STARSOLVE_API starsolve_code starsolve_graph_write_names(FILE *file, const starsolve_graph *graph,
                                                         starsolve_error *error);

#ifdef __cplusplus
}
#endif
#endif
