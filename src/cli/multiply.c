/* starsolve multiply */
#include <float.h>
#include <math.h>

#include "cli/tiled.h"
#include "starsolve/dense.h"

typedef struct {
  starsolve_matrix factors[2], product;
  starsolve_tile_report report;
} Multiplication;

static starsolve_code read_factors(const Settings *s, starsolve_matrix *factors, starsolve_error *error) {
  const int size = (int)s->tiled_random;
  if (!s->operand_count) TRY(starsolve_matrix_check_room(size, size, 3, error));
  for (int i = 0; i < 2; i++) {
    if (s->operand_count) {
      TRY(starsolve_matrix_read(s->operands[i], (starsolve_decimal_mark)s->tiled_decimal, 1, &factors[i], error));
    } else {
      TRY(starsolve_matrix_allocate(size, size, &factors[i], error));
      TRY(starsolve_matrix_randomise(&factors[i], false, 2 * (uint64_t)s->tiled_seed + (uint64_t)i, error));
    }
  }
  return STARSOLVE_OK;
}

static starsolve_code compute(TiledJob *job, Multiplication *m, starsolve_error *error) {
  const Settings *s = job->settings;
  const starsolve_matrix *a = &m->factors[0], *b = &m->factors[1];
  TRY(tiled_claim(job, "output", s->dense_output, error));
  TRY(read_factors(s, m->factors, error));
  TRY(starsolve_matrix_allocate(a->rows, b->columns, &m->product, error));
  TRY(tiled_begin(job, error));
  TRY(tiled_end(job, starsolve_multiply(a, b, &m->product, &job->options, &m->report, error)));
  double residual = NAN;
  if (!m->report.stopped) {
    TRY(starsolve_product_residual(a, b, &m->product, &residual, error));
    if (residual > 32 * DBL_EPSILON * ((double)a->columns + b->columns))
      return FAILURE(error, "the product is not accurate: the residual is %.2g", residual);
    TRY(write_matrix_file(s->dense_output, &m->product, error));
  }
  tell_status(job, "solved", &m->report);
  tell_whole(job, "rows", "Rows", a->rows);
  tell_whole(job, "columns", "Columns", b->columns);
  tell_real(job, "residual", "Residual", 3, residual);
  return tell_work(job, &m->report, error);
}

static starsolve_code multiply(TiledJob *job, starsolve_error *error) {
  Multiplication m = {0};
  const starsolve_code code = compute(job, &m, error);
  for (int i = 0; i < 2; i++) starsolve_matrix_free(&m.factors[i]);
  starsolve_matrix_free(&m.product);
  starsolve_tile_report_free(&m.report);
  return code;
}

static starsolve_code run_multiply(const Settings *s, starsolve_error *error) {
  return tiled_run(s, 2, multiply, error);
}

const Command multiply_command = {
    .name = "multiply",
    .operands = "A B",
    .max_operands = 2,
    .groups = IN_GROUP(TILED_PRODUCT) | TILED_COMMON_GROUPS,
    .summary = "Multiply two dense matrices",
    .details = "A and B are files as for cholesky. The product is checked against a random vector.",
    .examples = {{"a.npy b.npy --output c.npy", "Write the product"},
                 {"--random 20000 --json", "Time generated matrices"}},
    .run = run_multiply,
};
