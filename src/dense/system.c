/* Factors, solves and checks. Random right-hand sides, the probes, are solved beside the caller's: their residuals
 * test the factor, and the size of their solutions shows how near to singular the matrix is. */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "base/support.h"
#include "dense/survey.h"
#include "tiles/memory.h"

enum { PROBES = 4, LU_ATTEMPTS = 3 };
/* Past this, rounding the entries alone can change every digit of a solution. */
static const double SINGULAR_CONDITION = 1 / DBL_EPSILON / 4;

typedef struct {
  TileRun run;
  const starsolve_matrix *a, *b;
  starsolve_system *system;
  starsolve_matrix x, r; /* the caller's columns, then the probes */
  int given;
  int *pivots; /* NULL for Cholesky */
  double norm;
  Scaling scaling;
  double *spare; /* a number for each row and for each column of `x` */
  uint64_t random;
  Arena *memory;
} Solve;

static starsolve_code allocate(Solve *s, starsolve_factorisation method, starsolve_error *error) {
  const int size = s->a->rows, columns = s->given + PROBES;
  starsolve_system *system = s->system;
  TRY(memory_check(8.0 * size * (size + 2.0 * columns), error, "solving a system of %d by %d", size, size));
  TRY(starsolve_matrix_allocate(size, size, &system->factor, error));
  TRY(starsolve_matrix_allocate(size, columns, &s->x, error));
  TRY(starsolve_matrix_allocate(size, columns, &s->r, error));
  s->scaling.rows = arena_allocate(&s->memory, size, sizeof(double));
  s->scaling.columns = arena_allocate(&s->memory, size, sizeof(double));
  s->spare = arena_allocate(&s->memory, STARPU_MAX(size, columns), sizeof(double));
  if (!s->scaling.rows || !s->scaling.columns || !s->spare) return OUT_OF_MEMORY(error);
  if (method == STARSOLVE_CHOLESKY) return STARSOLVE_OK;
  s->pivots = arena_allocate(&s->memory, size, sizeof(int));
  system->row_order = calloc((size_t)size, sizeof(int));
  system->column_order = calloc((size_t)size, sizeof(int));
  if (!s->pivots || !system->row_order || !system->column_order) return OUT_OF_MEMORY(error);
  for (int i = 0; i < size; i++) system->column_order[i] = i;
  return STARSOLVE_OK;
}

static void exchange(int *order, int i, int j, int *sign) {
  const int held = order[i];
  order[i] = order[j];
  order[j] = held;
  if (i != j) *sign = -*sign;
}

static void set_right_sides(Solve *s) {
  if (s->b) copy_columns(&s->run, s->b, NULL, false, &s->r);
  for (int j = s->given; j < s->r.columns; j++)
    for (int i = 0; i < s->r.rows; i++)
      column_of(&s->r, j)[i] = s->scaling.rows[i] * (2 * random_fraction(&s->random) - 1);
  copy_columns(&s->run, &s->r, NULL, false, &s->x);
}

static void restore_order(const Solve *s) {
  for (int j = 0; j < s->x.columns; j++) {
    double *x = column_of(&s->x, j);
    memcpy(s->spare, x, (size_t)s->x.rows * sizeof *x);
    for (int i = 0; i < s->x.rows; i++) x[s->system->column_order[i]] = s->spare[i];
  }
}

static starsolve_code measure(Solve *s, starsolve_error *error) {
  const int size = s->a->rows;
  starsolve_system *system = s->system;
  system->condition = 1;
  for (int j = s->given; j < s->x.columns; j++) {
    for (int i = 0; i < size; i++) s->spare[i] = column_of(&s->x, j)[i] * s->scaling.columns[i];
    system->condition = fmax(system->condition, s->scaling.norm * largest_of(s->spare, size));
  }
  for (int j = 0; j < s->x.columns; j++)
    s->spare[j] = s->norm * largest_of(column_of(&s->x, j), size) + largest_of(column_of(&s->r, j), size);
  TRY(product_graph(&s->run, SUBTRACT_AB, s->a, &s->x, &s->r, error));
  for (int j = 0; j < s->x.columns; j++)
    if (s->spare[j] != 0) s->spare[j] = largest_of(column_of(&s->r, j), size) / s->spare[j];
  system->residual = largest_of(s->spare, s->x.columns);
  return STARSOLVE_OK;
}

static starsolve_code attempt(Solve *s, starsolve_error *error) {
  starsolve_system *system = s->system;
  copy_columns(&s->run, s->a, system->column_order, !s->pivots, &system->factor);
  TRY(s->pivots ? lu_graph(&s->run, &system->factor, s->pivots, error)
                : cholesky_graph(&s->run, &system->factor, error));
  if (tiles_halted(&s->run)) return STARSOLVE_OK;
  survey_scaling(&s->run, s->a, !s->pivots, &s->scaling);
  set_right_sides(s);
  TRY(substitute_graph(&s->run, &system->factor, s->pivots, &s->x, error));
  if (system->columns_moved) restore_order(s);
  return measure(s, error);
}

static void find_determinant(const Solve *s) {
  starsolve_system *system = s->system;
  const int size = s->a->rows;
  long double sum = 0;
  if (s->pivots) order_rows(s->pivots, 0, size, system->row_order);
  for (int i = 0; i < size; i++) {
    const double pivot = column_of(&system->factor, i)[i];
    sum += log(fabs(pivot));
    if ((pivot < 0) != (s->pivots && s->pivots[i] != i + 1)) system->determinant_sign *= -1;
  }
  system->log_determinant = (double)(s->pivots ? sum : 2 * sum);
}

/* Partial pivoting lets the entries of a few matrices, such as Wilkinson's, grow until no digit is left. That depends
 * on the order of their columns, so we shuffle those and try again. */
static starsolve_code solve_stably(Solve *s, starsolve_error *error) {
  starsolve_system *system = s->system;
  const int size = s->a->rows;
  const double stable = (size + 16) * DBL_EPSILON;
  system->determinant_sign = 1;
  for (int attempts = 1;; attempts++) {
    TRY(attempt(s, error));
    if (tiles_halted(&s->run) || system->residual <= stable) return STARSOLVE_OK;
    if (!s->pivots || attempts == LU_ATTEMPTS) break;
    system->columns_moved = true;
    for (int i = size - 1; i > 0; i--)
      exchange(system->column_order, i, random_below(&s->random, i + 1), &system->determinant_sign);
  }
  if (system->residual <= 32 * stable) return STARSOLVE_OK;
  if (isnan(system->residual)) return BAD_INPUT(error, "the solution is too large for double precision");
  return FAILURE(error, "the factorisation is not accurate: the residual is %.2g", system->residual);
}

static starsolve_code solve(Solve *s, starsolve_error *error) {
  TRY(survey_norm(&s->run, s->a, "the matrix", &s->norm, error));
  if (s->b) TRY(survey_norm(&s->run, s->b, "the right-hand side", &(double){0}, error));
  if (!s->pivots) TRY(survey_symmetry(&s->run, s->a, error));
  TRY(solve_stably(s, error));
  if (tiles_halted(&s->run)) return STARSOLVE_OK;
  if (s->system->condition > SINGULAR_CONDITION)
    return BAD_INPUT(error, "the matrix is %s to working precision: its condition number is at least %.2g",
                     s->pivots ? "singular" : "not positive definite", s->system->condition);
  find_determinant(s);
  return STARSOLVE_OK;
}

starsolve_code starsolve_system_solve(starsolve_factorisation method, const starsolve_matrix *a,
                                      const starsolve_matrix *b, const starsolve_tile_options *options,
                                      starsolve_system *system, starsolve_error *error) {
  *system = (starsolve_system){0};
  if ((unsigned)method > STARSOLVE_LU) return BAD_INPUT(error, "there is no such factorisation");
  TRY(check_square(a, error));
  if (b) TRY(check_right_side(a, b, error));
  Solve s = {.a = a, .b = b, .system = system, .given = b ? b->columns : 0};
  Workload work = factor_workload(method, a->rows);
  if (b) work.operations += product_workload(a, b).operations;
  starsolve_tile_report report = {0};
  starsolve_code code = allocate(&s, method, error);
  if (!code) code = tiles_open(&s.run, options, work, error);
  if (!code) code = tiles_close(&s.run, solve(&s, error), &report, error);
  if (b) {
    system->solution = s.x;
    system->solution.columns = s.given;
  } else {
    starsolve_matrix_free(&s.x);
  }
  starsolve_matrix_free(&s.r);
  arena_free(&s.memory);
  if (code || report.stopped) starsolve_system_free(system);
  system->report = report;
  return code;
}

void starsolve_system_free(starsolve_system *system) {
  starsolve_matrix_free(&system->factor);
  starsolve_matrix_free(&system->solution);
  free(system->row_order);
  free(system->column_order);
  starsolve_tile_report_free(&system->report);
  *system = (starsolve_system){0};
}
