#include <math.h>

#include "base/clock.h"
#include "base/support.h"
#include "dense/graphs.h"

enum { LEAST_DEPTH = 768 };

Workload product_workload(const starsolve_matrix *a, const starsolve_matrix *b) {
  const double m = a->rows, k = a->columns, n = b->columns;
  return (Workload){2 * m * n * k, 8 * (m * k + k * n + m * n), true, false};
}

int product_tile(const TileRun *run, const starsolve_matrix *a, const starsolve_matrix *b) {
  const int longest = STARPU_MAX(STARPU_MAX(a->rows, a->columns), b->columns);
  /* Each tile of the result is a chain of tasks, and every core needs several. */
  const double chains = 4.0 * run->workers[ON_CORE] + 1, area = (double)a->rows * b->columns;
  const double side = fmax(sqrt(area / chains), STARPU_MAX(a->rows, b->columns) / chains);
  return tile_side(run, &(TileAdvice){.granule = 1,
                                      .least = {96, 1024},
                                      .most = {2048, 4096},
                                      .wanted = {(int)fmin(ceil(longest / side), longest), 8},
                                      .length = longest,
                                      .bytes_per_entry = 8});
}

typedef struct {
  TileRun *run;
  Product form;
  const Grid *a, *b, *c;
  int submitted;
} Multiplication;

/* The order of submission is the order in which tiles are best fetched. */
static void add_term(Multiplication *m, int i, int j, int k) {
  const bool first = m->form == SET_AB && k == 0;
  starpu_data_handle_t target = grid_tile(m->c, i, j);
  const int last = m->a->count_y - 1;
  tiles_submit(m->run, (TileTask){first ? &first_gemm_codelet : &gemm_codelet,
                                  {grid_tile(m->a, i, k), grid_tile(m->b, k, j), target},
                                  (int)(m->form == SET_AB && !first ? ADD_AB : m->form),
                                  m->run->uses[ON_GPU] ? -m->submitted++ : last - k,
                                  2 * grid_nx(m->c, i) * grid_ny(m->c, j) * grid_ny(m->a, k)});
  if (k == last) tile_send_home(m->run, target);
}

/* A rectangle of C's tiles, one term after another. */
static void add_terms(Multiplication *m, int i0, int j0, int side, int k0, int k1) {
  for (int k = k0; k < k1 && !tiles_halted(m->run); k++)
    for (int j = j0; j < STARPU_MIN(j0 + side, m->c->count_y); j++)
      for (int i = i0; i < STARPU_MIN(i0 + side, m->c->count_x); i++) add_term(m, i, j, k);
}

/* On a GPU, squares of tiles use each tile that they fetch several times, and finish early enough to go home while the
 * next is computed. Only the last one's journey is not hidden, so that square finishes a tile at a time. */
static void submit_all(Multiplication *m) {
  enum { SQUARE = 4 };
  const Grid *c = m->c;
  const int terms = m->a->count_y;
  const double room = m->run->gpu_bytes / (8.0 * c->tile_nx * c->tile_ny);
  const int side =
      m->run->uses[ON_GPU] ? (int)fmax(1, fmin(SQUARE, sqrt(room / 2))) : STARPU_MAX(c->count_x, c->count_y);
  for (int j0 = 0; j0 < c->count_y; j0 += side) {
    for (int i0 = 0; i0 < c->count_x; i0 += side) {
      const bool last = m->run->uses[ON_GPU] && i0 + side >= c->count_x && j0 + side >= c->count_y;
      const int together = last ? STARPU_MAX(0, terms - SQUARE) : terms;
      add_terms(m, i0, j0, side, 0, together);
      for (int j = j0; last && j < c->count_y; j++)
        for (int i = i0; i < c->count_x; i++) add_terms(m, i, j, 1, together, terms);
    }
  }
}

starsolve_code product_graph(TileRun *run, Product form, const starsolve_matrix *a, const starsolve_matrix *b,
                             const starsolve_matrix *c, starsolve_error *error) {
  const double began = clock_seconds();
  tiles_place(run, product_workload(a, b));
  const int tile = product_tile(run, a, b);
  /* Small tiles of the product keep every core busy, and deep ones of the factors make each task worth its cost. */
  const int depth = run->options.tile || run->uses[ON_GPU] ? tile : STARPU_MAX(tile, LEAST_DEPTH);
  Grid grids[] = {grid_of(a, tile, depth), grid_of(b, depth, tile), grid_of(c, tile, tile)};
  TRY(graph_open(run, grids, COUNT_OF(grids), (Factoring){0}, error));
  submit_all(&(Multiplication){run, form, &grids[0], &grids[1], &grids[2], 0});
  graph_close(run, grids, COUNT_OF(grids));
  tiles_report(run, tile, began);
  return STARSOLVE_OK;
}

starsolve_code check_product(const starsolve_matrix *a, const starsolve_matrix *b, const starsolve_matrix *c,
                             starsolve_error *error) {
  TRY(check_matrix(a, "the first matrix", error));
  TRY(check_matrix(b, "the second matrix", error));
  if (a->columns != b->rows)
    return BAD_INPUT(
        error, "the matrices are %d by %d and %d by %d; the first must have as many columns as the second has rows",
        a->rows, a->columns, b->rows, b->columns);
  TRY(check_matrix(c, "the product", error));
  if (c->rows != a->rows || c->columns != b->columns)
    return BAD_INPUT(error, "the product must be %d by %d, not %d by %d", a->rows, b->columns, c->rows, c->columns);
  if (c->values == a->values || c->values == b->values) return BAD_INPUT(error, "the product cannot replace a factor");
  return STARSOLVE_OK;
}

starsolve_code starsolve_multiply(const starsolve_matrix *a, const starsolve_matrix *b, const starsolve_matrix *c,
                                  const starsolve_tile_options *options, starsolve_tile_report *report,
                                  starsolve_error *error) {
  TRY(check_product(a, b, c, error));
  TileRun run;
  TRY(tiles_open(&run, options, product_workload(a, b), error));
  return tiles_close(&run, product_graph(&run, SET_AB, a, b, c, error), report, error);
}
