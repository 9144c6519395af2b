#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/support.h"
#include "dense/graphs.h"

Workload factor_workload(starsolve_factorisation method, int size) {
  const double n = size, triangles = method == STARSOLVE_LU ? 2 : 1;
  return (Workload){triangles * n * n * n / 3, triangles * 8 * n * n, true, method == STARSOLVE_LU};
}

/* Of the task that applies column k to tile (i, j). The longest chain after it shortens by one with each index. */
static int priority(const Bands *c, int i, int j, int k) {
  const int count = c->a->count_y;
  return (count - j / c->band) * 3 * count - (i + j + k);
}

static void update_column(const Bands *c, int j, int k) {
  const Grid *a = c->a;
  starpu_data_handle_t pivot_row = grid_tile(a, j, k);
  const double each_row = grid_ny(a, j) * grid_ny(a, k);
  tiles_submit(
      c->run,
      (TileTask){&syrk_codelet, {pivot_row, grid_tile(a, j, j)}, 0, priority(c, j, j, k), grid_nx(a, j) * each_row});
  for (int i = j + 1; i < a->count_x; i++)
    tiles_submit(c->run, (TileTask){&gemm_codelet,
                                    {grid_tile(a, i, k), pivot_row, grid_tile(a, i, j)},
                                    SUBTRACT_AB_T,
                                    priority(c, i, j, k),
                                    2 * grid_nx(a, i) * each_row});
}

static void factor_column(const Bands *c, int k) {
  const Grid *a = c->a;
  starpu_data_handle_t corner = grid_tile(a, k, k), notes = grid_tile(c->notes, 0, k);
  const double side = grid_ny(a, k);
  tiles_submit(c->run, (TileTask){&potrf_codelet, {corner, notes}, 0, priority(c, k, k, k), side * side * side / 3});
  tile_watch(c->run, notes);
  tile_send_home(c->run, corner);
  for (int i = k + 1; i < a->count_x; i++) {
    tiles_submit(c->run, (TileTask){&trsm_codelet,
                                    {corner, grid_tile(a, i, k)},
                                    BY_LOWER_T_ON_RIGHT,
                                    priority(c, i, k, k),
                                    grid_nx(a, i) * side * side});
    tile_send_home(c->run, grid_tile(a, i, k));
  }
}

/* The order of the first leading minor that is not positive, or 0. Not every dpotrf notices NaN. */
static int failed_minor(const TileRun *run, const starsolve_matrix *a, const int *failures, int tile) {
  for (int i = 0; i < a->rows; i++) {
    if (i % tile == 0 && failures[i / tile]) return i + failures[i / tile];
    if (!tiles_halted(run) && !isfinite(column_of(a, i)[i])) return i + 1;
  }
  return 0;
}

starsolve_code cholesky_graph(TileRun *run, const starsolve_matrix *a, starsolve_error *error) {
  const double began = clock_seconds();
  tiles_place(run, factor_workload(STARSOLVE_CHOLESKY, a->rows));
  const int for_cores = (int)(6 * sqrt(run->workers[ON_CORE])) + 1;
  const int tile = tile_side(run, &(TileAdvice){.granule = 1,
                                                .least = {128, 1024},
                                                .most = {1024, 4096},
                                                .wanted = {for_cores, 9},
                                                .length = a->rows,
                                                .bytes_per_entry = 8});
  const int count = tiles_in(a->rows, tile);
  int *failures = calloc((size_t)count, sizeof *failures);
  if (!failures) return OUT_OF_MEMORY(error);
  Grid grids[] = {grid_of(a, tile, tile),
                  {.whole = {failures, 1, count, 1, sizeof *failures}, .tile_nx = 1, .tile_ny = 1}};
  starsolve_code code = graph_open(run, grids, COUNT_OF(grids), (Factoring){.cholesky_side = tile}, error);
  if (!code) {
    submit_in_bands(run, grids, factor_column, update_column);
    graph_close(run, grids, COUNT_OF(grids));
    tiles_report(run, tile, began);
    const int minor = failed_minor(run, a, failures, tile);
    if (minor)
      code =
          BAD_INPUT(error, "the matrix is not positive definite: its leading minor of order %d is not positive", minor);
  }
  free(failures);
  return code;
}

starsolve_code starsolve_cholesky(const starsolve_matrix *a, const starsolve_tile_options *options,
                                  starsolve_tile_report *report, starsolve_error *error) {
  TRY(check_square(a, error));
  TileRun run;
  TRY(tiles_open(&run, options, factor_workload(STARSOLVE_CHOLESKY, a->rows), error));
  return tiles_close(&run, cholesky_graph(&run, a, error), report, error);
}
