/* The task graphs of dense algebra. Each places its own tasks, and has ended when it returns. */
#ifndef STARSOLVE_DENSE_GRAPHS_H
#define STARSOLVE_DENSE_GRAPHS_H

#include "codelets/dense.h"
#include "kernels/dense/kernels.h"
#include "starsolve/dense.h"
#include "tiles/grid.h"
#include "tiles/matrix.h"

/* graph.c */

/* Loads the libraries for the workers that tiles_place chose, and opens the grids. */
starsolve_code graph_open(TileRun *run, Grid *grids, int count, Factoring largest, starsolve_error *error);
void graph_close(TileRun *run, Grid *grids, int count);

/* `name` is for the message. */
starsolve_code check_matrix(const starsolve_matrix *matrix, const char *name, starsolve_error *error);
starsolve_code check_square(const starsolve_matrix *matrix, starsolve_error *error);
starsolve_code check_right_side(const starsolve_matrix *a, const starsolve_matrix *b, starsolve_error *error);

static inline Grid grid_of(const starsolve_matrix *matrix, int tile_rows, int tile_columns) {
  return (Grid){.whole = {matrix->values, matrix->rows, matrix->columns, matrix->stride, sizeof(double)},
                .tile_nx = tile_rows,
                .tile_ny = tile_columns};
}

typedef struct {
  TileRun *run;
  const Grid *a, *notes;
  int band; /* its width, in tiles */
} Bands;

/* The factorisations go through the matrix in bands of tile columns: a band is brought up to date, then factored. A GPU
 * thus starts on the first band while the rest arrives, returns it early, and needs only a band in its memory.
 * `grids` are the matrix and the notes. */
void submit_in_bands(TileRun *run, const Grid grids[2], void (*factor)(const Bands *, int k),
                     void (*update)(const Bands *, int j, int k));

/* cholesky.c, lu.c */

Workload factor_workload(starsolve_factorisation method, int size);
starsolve_code cholesky_graph(TileRun *run, const starsolve_matrix *a, starsolve_error *error);
starsolve_code lu_graph(TileRun *run, const starsolve_matrix *a, int *pivots, starsolve_error *error);
/* Gives the row that ends in each place of [first, end), after those places' exchanges. */
void order_rows(const int *pivots, int first, int end, int *order);
/* Makes the exchanges in each column: all of them, or with a `tile` those of the panels after the column's own. */
void exchange_on_host(TileRun *run, const starsolve_matrix *a, const int *pivots, int tile);

/* product.c */

Workload product_workload(const starsolve_matrix *a, const starsolve_matrix *b);
starsolve_code check_product(const starsolve_matrix *a, const starsolve_matrix *b, const starsolve_matrix *c,
                             starsolve_error *error);
/* `form` is SET_AB or SUBTRACT_AB. */
starsolve_code product_graph(TileRun *run, Product form, const starsolve_matrix *a, const starsolve_matrix *b,
                             const starsolve_matrix *c, starsolve_error *error);
/* For products and substitutions. */
int product_tile(const TileRun *run, const starsolve_matrix *a, const starsolve_matrix *b);

/* substitute.c */

starsolve_code substitute_graph(TileRun *run, const starsolve_matrix *factor, const int *pivots,
                                const starsolve_matrix *b, starsolve_error *error);

#endif
