/* Partial pivoting searches whole columns, so LU's tiles are whole columns too. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/support.h"
#include "dense/graphs.h"

/* The critical path runs through the panels, so the column that is factored next comes first. */
static int priority(const Bands *lu, int j, int k) {
  const int count = lu->a->count_y;
  return (count - j / lu->band) * 2 * count - (j + k);
}

static void factor_panel(const Bands *lu, int k) {
  const Grid *a = lu->a;
  starpu_data_handle_t panel = grid_tile(a, 0, k), notes = grid_tile(lu->notes, 0, k);
  const int first = k * a->tile_ny;
  const double width = grid_ny(a, k), rows = a->whole.nx - first;
  tiles_submit(
      lu->run,
      (TileTask){&getrf_codelet, {panel, notes}, first, priority(lu, k, k), width * width * (rows - width / 3)});
  tile_watch(lu->run, notes);
  tile_send_home(lu->run, panel);
}

static void eliminate(const Bands *lu, int j, int k) {
  const Grid *a = lu->a;
  const int first = k * a->tile_ny;
  const double width = grid_ny(a, k), rows = a->whole.nx - first;
  tiles_submit(lu->run, (TileTask){&eliminate_codelet,
                                   {grid_tile(a, 0, k), grid_tile(lu->notes, 0, k), grid_tile(a, 0, j)},
                                   first,
                                   priority(lu, j, k),
                                   width * grid_ny(a, j) * (2 * rows - width)});
}

void order_rows(const int *pivots, int first, int end, int *order) {
  for (int i = first; i < end; i++) order[i] = i;
  for (int i = first; i < end; i++) {
    const int held = order[i];
    order[i] = order[pivots[i] - 1];
    order[pivots[i] - 1] = held;
  }
}

typedef struct {
  const starsolve_matrix *a;
  const int *pivots;
  int tile;
} Exchanges;

static Fault exchange_in_columns(void *context, int first, int end) {
  const Exchanges *e = context;
  const int rows = e->a->rows;
  double *former = malloc((size_t)rows * (sizeof(double) + sizeof(int)));
  if (!former) return "out of memory";
  int *order = (int *)(former + rows);
  for (int j = first; j < end; j++) {
    const int top = e->tile ? STARPU_MIN(rows, (j / e->tile + 1) * e->tile) : 0;
    if (j == first || (e->tile && j % e->tile == 0)) order_rows(e->pivots, top, rows, order);
    double *column = column_of(e->a, j);
    memcpy(former + top, column + top, (size_t)(rows - top) * sizeof *former);
    for (int i = top; i < rows; i++) column[i] = former[order[i]];
  }
  free(former);
  return NULL;
}

void exchange_on_host(TileRun *run, const starsolve_matrix *a, const int *pivots, int tile) {
  tiles_for_ranges(run, "exchange", a->columns, a->rows, exchange_in_columns, &(Exchanges){a, pivots, tile});
}

static starsolve_code read_notes(const TileRun *run, const Grid *notes, int size, int *pivots, starsolve_error *error) {
  const int tile = notes->whole.nx - 1;
  for (int k = 0; k < notes->count_y; k++) {
    const int *note = block_at(notes->whole, 0, k), first = k * tile;
    if (*note) return BAD_INPUT(error, "the matrix is singular: column %d depends on those before it", first + *note);
    for (int i = 0; i < tile_length(size, tile, k) && !tiles_halted(run); i++) {
      pivots[first + i] = first + note[1 + i];
      if (note[1 + i] <= i || pivots[first + i] > size)
        return BAD_INPUT(error, "column %d of the matrix has no pivot, as its entries are not finite", first + i + 1);
    }
  }
  return STARSOLVE_OK;
}

starsolve_code lu_graph(TileRun *run, const starsolve_matrix *a, int *pivots, starsolve_error *error) {
  const double began = clock_seconds();
  const int size = a->rows;
  tiles_place(run, factor_workload(STARSOLVE_LU, size));
  const int tile = tile_side(run, &(TileAdvice){.granule = 1,
                                                .least = {64, 1024},
                                                .most = {384, 2048},
                                                .wanted = {8 + 5 * run->workers[ON_CORE], 14},
                                                .length = size,
                                                .bytes_per_entry = 8,
                                                .whole_columns = true});
  const int count = tiles_in(size, tile);
  int *notes = calloc((size_t)count * ((size_t)tile + 1), sizeof *notes);
  if (!notes) return OUT_OF_MEMORY(error);
  Grid grids[] = {grid_of(a, size, tile),
                  {.whole = {notes, tile + 1, count, tile + 1, sizeof *notes}, .tile_nx = tile + 1, .tile_ny = 1}};
  starsolve_code code = graph_open(run, grids, COUNT_OF(grids), (Factoring){0, size, tile}, error);
  if (!code) {
    submit_in_bands(run, grids, factor_panel, eliminate);
    graph_close(run, grids, COUNT_OF(grids));
    code = read_notes(run, &grids[1], size, pivots, error);
  }
  free(notes);
  /* L's rows follow the later panels' exchanges only now, so that each panel could go home as soon as it was ready. */
  if (!code) exchange_on_host(run, a, pivots, tile);
  tiles_report(run, tile, began);
  return code;
}

starsolve_code starsolve_lu(const starsolve_matrix *a, int *pivots, const starsolve_tile_options *options,
                            starsolve_tile_report *report, starsolve_error *error) {
  TRY(check_square(a, error));
  TileRun run;
  TRY(tiles_open(&run, options, factor_workload(STARSOLVE_LU, a->rows), error));
  return tiles_close(&run, lu_graph(&run, a, pivots, error), report, error);
}
