/* Factors, solves and checks. Random right-hand sides, the probes, are solved beside the caller's: their residuals
 * test the factor, and the size of their solutions shows how near to singular the matrix is. */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "base/support.h"
#include "dense/survey.h"
#include "runtime/memory.h"

enum { PROBES = 4, LU_ATTEMPTS = 4, MOST_GROWTH = 1000 };
/* Past this, rounding the entries alone can change every digit of a solution. */
static const double SINGULAR_CONDITION = 1 / DBL_EPSILON / 4;

/* Of a right-hand side and its solution. */
typedef struct {
  double plain, scaled;
} Sizes;

typedef struct {
  TileRun run;
  const starsolve_matrix *a, *b;
  starsolve_system *system;
  starsolve_matrix x, r; /* the caller's columns, then the probes */
  int given;
  int *pivots; /* NULL for Cholesky */
  double norm;
  Scaling scaling;
  double instability; /* the residual with rows and columns scaled */
  Sizes *sizes;
  double *spare; /* a column */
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
  s->spare = arena_allocate(&s->memory, size, sizeof(double));
  s->sizes = arena_allocate(&s->memory, columns, sizeof *s->sizes);
  if (!s->scaling.rows || !s->scaling.columns || !s->spare || !s->sizes) return OUT_OF_MEMORY(error);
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

/* The largest of a column's entries, each times its weight, or over it. */
static double scaled_size(const Solve *s, const double *column, const double *weights, bool divide) {
  for (int i = 0; i < s->a->rows; i++) s->spare[i] = divide ? column[i] / weights[i] : column[i] * weights[i];
  return largest_of(s->spare, s->a->rows);
}

static void keep_larger(double *largest, double part, double whole) {
  if (part != 0) *largest = largest_of((double[]){*largest, part / whole}, 2);
}

/* A row of large entries could hide the error in all others, so the test of stability scales rows and columns alike. */
static starsolve_code measure(Solve *s, starsolve_error *error) {
  const int size = s->a->rows;
  const Scaling *scaling = &s->scaling;
  starsolve_system *system = s->system;
  system->condition = 1;
  for (int j = 0; j < s->x.columns; j++) {
    const double *x = column_of(&s->x, j), *b = column_of(&s->r, j);
    const double scaled = scaling->norm * scaled_size(s, x, scaling->columns, false);
    if (j >= s->given) system->condition = fmax(system->condition, scaled);
    s->sizes[j] =
        (Sizes){s->norm * largest_of(x, size) + largest_of(b, size), scaled + scaled_size(s, b, scaling->rows, true)};
  }
  TRY(product_graph(&s->run, SUBTRACT_AB, s->a, &s->x, &s->r, error));
  system->residual = s->instability = 0;
  for (int j = 0; j < s->x.columns; j++) {
    keep_larger(&system->residual, largest_of(column_of(&s->r, j), size), s->sizes[j].plain);
    keep_larger(&s->instability, scaled_size(s, column_of(&s->r, j), scaling->rows, true), s->sizes[j].scaled);
  }
  return STARSOLVE_OK;
}

static bool rows_differ(const Solve *s) {
  const double largest = largest_of(s->scaling.rows, s->a->rows);
  for (int i = 0; i < s->a->rows; i++)
    if (s->scaling.rows[i] * MOST_GROWTH < largest) return true;
  return false;
}

/* Poor pivots can also end in one that is 0, or not finite, in a matrix that is far from singular. */
static starsolve_code factor_lu(Solve *s, bool balanced, bool *doubtful, starsolve_error *error) {
  const starsolve_matrix *factor = &s->system->factor;
  if (balanced) balance_rows(&s->run, factor, s->scaling.rows);
  const starsolve_code code = lu_graph(&s->run, factor, s->pivots, error);
  if (!code && !tiles_halted(&s->run)) {
    order_rows(s->pivots, 0, factor->rows, s->system->row_order);
    if (balanced) unbalance_factor(&s->run, factor, s->scaling.rows, s->system->row_order);
  }
  if (!code || s->run.control.fault) return code;
  s->run.control.halted = false; /* a stop would be seen again */
  double norm = 0;
  starsolve_error overflow;
  *doubtful = (!balanced && rows_differ(s)) || survey_norm(&s->run, factor, "", &norm, &overflow) ||
              norm > factor->rows * (1 + (balanced ? factor->rows : s->norm) * MOST_GROWTH);
  if (*doubtful) return STARSOLVE_OK;
  return s->system->columns_moved ? BAD_INPUT(error, "the matrix is singular") : code;
}

static starsolve_code attempt(Solve *s, bool balanced, starsolve_error *error) {
  starsolve_system *system = s->system;
  bool doubtful = false;
  s->instability = NAN;
  copy_columns(&s->run, s->a, system->column_order, !s->pivots, &system->factor);
  TRY(s->pivots ? factor_lu(s, balanced, &doubtful, error) : cholesky_graph(&s->run, &system->factor, error));
  if (doubtful || tiles_halted(&s->run)) return STARSOLVE_OK;
  set_right_sides(s);
  TRY(substitute_graph(&s->run, &system->factor, s->pivots, &s->x, error));
  if (system->columns_moved) restore_order(s);
  return measure(s, error);
}

static void find_determinant(const Solve *s) {
  starsolve_system *system = s->system;
  const int size = s->a->rows;
  long double sum = 0;
  for (int i = 0; i < size; i++) {
    const double pivot = column_of(&system->factor, i)[i];
    sum += log(fabs(pivot));
    if ((pivot < 0) != (s->pivots && s->pivots[i] != i + 1)) system->determinant_sign *= -1;
  }
  system->log_determinant = (double)(s->pivots ? sum : 2 * sum);
}

/* Partial pivoting fails in two ways. It favours rows that are merely large, so later attempts balance them. And it
 * lets the entries of a few matrices, such as Wilkinson's, grow until no digit is left. That depends on the order of
 * their columns, so later attempts shuffle those. */
static starsolve_code solve_stably(Solve *s, starsolve_error *error) {
  starsolve_system *system = s->system;
  const int size = s->a->rows;
  const double stable = (size + 16) * DBL_EPSILON;
  system->determinant_sign = 1;
  for (int attempts = 1;; attempts++) {
    TRY(attempt(s, attempts > 1, error));
    if (tiles_halted(&s->run) || s->instability <= stable) return STARSOLVE_OK;
    if (!s->pivots || attempts == LU_ATTEMPTS) break;
    if (attempts == 1 && rows_differ(s)) continue;
    system->columns_moved = true;
    for (int i = size - 1; i > 0; i--)
      exchange(system->column_order, i, random_below(&s->random, i + 1), &system->determinant_sign);
  }
  if (s->instability <= 32 * stable) return STARSOLVE_OK;
  if (isnan(s->instability)) return BAD_INPUT(error, "the factor or the solution is too large for double precision");
  return FAILURE(error, "the factorisation is not accurate: the scaled residual is %.2g", s->instability);
}

static starsolve_code solve(Solve *s, starsolve_error *error) {
  TRY(survey_norm(&s->run, s->a, "the matrix", &s->norm, error));
  if (s->b) TRY(survey_norm(&s->run, s->b, "the right-hand side", &(double){0}, error));
  if (!s->pivots) TRY(survey_symmetry(&s->run, s->a, error));
  survey_scaling(&s->run, s->a, !s->pivots, &s->scaling);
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
