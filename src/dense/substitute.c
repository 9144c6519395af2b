#include "base/clock.h"
#include "base/support.h"
#include "dense/graphs.h"

/* Divides B by a triangle of the factor, from the top for a lower one and else from the bottom. */
static void sweep(TileRun *run, const Grid *factor, const Grid *b, Division division) {
  const int count = factor->count_x;
  const bool down = division == BY_LOWER || division == BY_UNIT_LOWER, transposed = division == BY_LOWER_T;
  const int top = (down ? 4 : 2) * count;
  for (int step = 0; step < count && !tiles_halted(run); step++) {
    const int k = down ? step : count - 1 - step;
    for (int j = 0; j < b->count_y; j++) {
      starpu_data_handle_t solved = grid_tile(b, k, j);
      const double each_row = grid_nx(b, k) * grid_ny(b, j);
      tiles_submit(run, (TileTask){&trsm_codelet,
                                   {grid_tile(factor, k, k), solved},
                                   (int)division,
                                   top - 2 * step,
                                   grid_nx(b, k) * each_row});
      if (!down) tile_send_home(run, solved);
      for (int later = step + 1; later < count; later++) {
        const int i = down ? later : count - 1 - later;
        tiles_submit(run, (TileTask){&gemm_codelet,
                                     {transposed ? grid_tile(factor, k, i) : grid_tile(factor, i, k), solved,
                                      grid_tile(b, i, j)},
                                     transposed ? SUBTRACT_A_T_B : SUBTRACT_AB,
                                     top - step - later,
                                     2 * grid_nx(b, i) * each_row});
      }
    }
  }
}

starsolve_code substitute_graph(TileRun *run, const starsolve_matrix *factor, const int *pivots,
                                const starsolve_matrix *b, starsolve_error *error) {
  const double began = clock_seconds();
  if (pivots) exchange_on_host(run, b, pivots, 0);
  tiles_place(run, product_workload(factor, b));
  const int tile = product_tile(run, factor, b);
  Grid grids[] = {grid_of(factor, tile, tile), grid_of(b, tile, tile)};
  TRY(graph_open(run, grids, COUNT_OF(grids), (Factoring){0}, error));
  sweep(run, &grids[0], &grids[1], pivots ? BY_UNIT_LOWER : BY_LOWER);
  sweep(run, &grids[0], &grids[1], pivots ? BY_UPPER : BY_LOWER_T);
  graph_close(run, grids, COUNT_OF(grids));
  tiles_report(run, tile, began);
  return STARSOLVE_OK;
}

starsolve_code starsolve_substitute(const starsolve_matrix *factor, const int *pivots, const starsolve_matrix *b,
                                    const starsolve_tile_options *options, starsolve_tile_report *report,
                                    starsolve_error *error) {
  TRY(check_square(factor, error));
  TRY(check_right_side(factor, b, error));
  for (int i = 0; pivots && i < b->rows; i++)
    if (pivots[i] < 1 || pivots[i] > b->rows)
      return BAD_INPUT(error, "pivot %d is %d, which is no row", i + 1, pivots[i]);
  TileRun run;
  TRY(tiles_open(&run, options, product_workload(factor, b), error));
  return tiles_close(&run, substitute_graph(&run, factor, pivots, b, error), report, error);
}
