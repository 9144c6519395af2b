/* Checks a product in quadratic time, by multiplying both sides by a random vector. */
#include <math.h>

#include "base/random.h"
#include "base/support.h"
#include "dense/survey.h"

typedef struct {
  starsolve_matrix x, bx, cx;
} Vectors;

static starsolve_code compare(TileRun *run, const starsolve_matrix *const abc[3], Vectors *v, double *residual,
                              starsolve_error *error) {
  static const char *const names[] = {"the first matrix", "the second matrix", "the product"};
  double norms[3];
  for (int i = 0; i < 3; i++) TRY(survey_norm(run, abc[i], names[i], &norms[i], error));
  TRY(starsolve_matrix_allocate(abc[1]->columns, 1, &v->x, error));
  TRY(starsolve_matrix_allocate(abc[1]->rows, 1, &v->bx, error));
  TRY(starsolve_matrix_allocate(abc[2]->rows, 1, &v->cx, error));
  uint64_t state = 0;
  for (int i = 0; i < v->x.rows; i++) v->x.values[i] = 2 * random_fraction(&state) - 1;
  TRY(product_graph(run, SET_AB, abc[1], &v->x, &v->bx, error));
  TRY(product_graph(run, SET_AB, abc[2], &v->x, &v->cx, error));
  TRY(product_graph(run, SUBTRACT_AB, abc[0], &v->bx, &v->cx, error));
  *residual = largest_of(v->cx.values, v->cx.rows);
  if (*residual != 0) *residual = *residual / norms[0] / norms[1] / largest_of(v->x.values, v->x.rows);
  return STARSOLVE_OK;
}

starsolve_code starsolve_product_residual(const starsolve_matrix *a, const starsolve_matrix *b,
                                          const starsolve_matrix *c, double *residual, starsolve_error *error) {
  TRY(check_product(a, b, c, error));
  TileRun run;
  TRY(tiles_open(&run, NULL, (Workload){0}, error));
  Vectors v = {0};
  const starsolve_code code = compare(&run, (const starsolve_matrix *[]){a, b, c}, &v, residual, error);
  starsolve_matrix_free(&v.x);
  starsolve_matrix_free(&v.bx);
  starsolve_matrix_free(&v.cx);
  return tiles_close(&run, code, NULL, error);
}
