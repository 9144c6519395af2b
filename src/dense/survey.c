#include "dense/survey.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/support.h"
#include "tiles/io/numeral.h"

/* Passes by rows take this many together, as the matrix lies by columns. */
enum { ROW_GROUP = 256, SQUARE = 32 };

double largest_of(const double *values, int count) {
  double largest = 0;
  for (int i = 0; i < count && !isnan(largest); i++)
    if (!(fabs(values[i]) <= largest)) largest = fabs(values[i]);
  return largest;
}

typedef struct {
  const starsolve_matrix *a;
  const double *weights; /* of the columns, or NULL */
  bool maximum;          /* or the sum */
  double *results;
} RowPass;

static Fault measure_groups(void *context, int first_group, int end_group) {
  const RowPass *pass = context;
  const int first = first_group * ROW_GROUP, end = (int)fmin((double)end_group * ROW_GROUP, pass->a->rows);
  double *restrict results = pass->results;
  for (int i = first; i < end; i++) results[i] = pass->maximum ? DBL_TRUE_MIN : 0;
  for (int j = 0; j < pass->a->columns; j++) {
    const double *column = column_of(pass->a, j), weight = pass->weights ? 1 / pass->weights[j] : 1;
    if (pass->maximum)
      for (int i = first; i < end; i++) results[i] = fabs(column[i]) > results[i] ? fabs(column[i]) : results[i];
    else
      for (int i = first; i < end; i++) results[i] += weight * fabs(column[i]);
  }
  return NULL;
}

static void measure_rows(TileRun *run, RowPass pass) {
  tiles_for_ranges(run, "measure", tiles_in(pass.a->rows, ROW_GROUP), (double)ROW_GROUP * pass.a->columns,
                   measure_groups, &pass);
}

static starsolve_code refuse_row(const starsolve_matrix *a, int i, const char *name, starsolve_error *error) {
  for (int j = 0; j < a->columns; j++)
    if (!isfinite(column_of(a, j)[i]))
      return BAD_INPUT(error, "entry (%d, %d) of %s is %g", i + 1, j + 1, name, column_of(a, j)[i]);
  return BAD_INPUT(error, "the sum of row %d of %s is too large for double precision", i + 1, name);
}

starsolve_code survey_norm(TileRun *run, const starsolve_matrix *a, const char *name, double *norm,
                           starsolve_error *error) {
  double *sums = calloc((size_t)a->rows, sizeof *sums);
  if (!sums) return OUT_OF_MEMORY(error);
  measure_rows(run, (RowPass){.a = a, .results = sums});
  *norm = largest_of(sums, a->rows);
  int row = 0;
  while (row < a->rows && isfinite(sums[row])) row++;
  free(sums);
  return row < a->rows ? refuse_row(a, row, name, error) : STARSOLVE_OK;
}

typedef struct {
  const starsolve_matrix *a;
  double *roots; /* of the diagonal, whose products bound a definite matrix's entries */
  int *strays;   /* for each column, the first row that differs from its mirror; or 0 */
} Mirror;

static Fault compare_strips(void *context, int first, int end) {
  const Mirror *m = context;
  const int size = m->a->rows;
  for (int j0 = first * SQUARE; j0 < end * SQUARE; j0 += SQUARE)
    for (int i0 = j0; i0 < size; i0 += SQUARE)
      for (int j = j0; j < STARPU_MIN(j0 + SQUARE, size); j++) {
        const double *column = column_of(m->a, j), slack = 16 * DBL_EPSILON * m->roots[j];
        for (int i = STARPU_MAX(i0, j + 1); i < STARPU_MIN(i0 + SQUARE, size); i++)
          if (fabs(column[i] - column_of(m->a, i)[j]) > slack * m->roots[i] && !m->strays[j]) m->strays[j] = i;
      }
  return NULL;
}

starsolve_code survey_symmetry(TileRun *run, const starsolve_matrix *a, starsolve_error *error) {
  const int size = a->rows;
  Mirror m = {a, calloc((size_t)size, sizeof(double)), calloc((size_t)size, sizeof(int))};
  starsolve_code code = m.roots && m.strays ? STARSOLVE_OK : OUT_OF_MEMORY(error);
  for (int i = 0; !code && i < size; i++) m.roots[i] = sqrt(fabs(column_of(a, i)[i]));
  if (!code) tiles_for_ranges(run, "compare", tiles_in(size, SQUARE), (double)SQUARE * size, compare_strips, &m);
  for (int j = 0; !code && j < size; j++) {
    const int i = m.strays[j];
    if (!i) continue;
    code = BAD_INPUT(
        error, "the matrix is not symmetric: entry (%d, %d) is %s and entry (%d, %d) is %s; LU takes any square matrix",
        i + 1, j + 1, numeral_of_real(column_of(a, j)[i]).text, j + 1, i + 1, numeral_of_real(column_of(a, i)[j]).text);
  }
  free(m.roots);
  free(m.strays);
  return code;
}

typedef struct {
  const starsolve_matrix *a;
  const Scaling *scaling;
} ColumnPass;

static Fault scale_columns(void *context, int first, int end) {
  const ColumnPass *pass = context;
  for (int j = first; j < end; j++) {
    const double *column = column_of(pass->a, j), *rows = pass->scaling->rows;
    double largest = DBL_MIN;
    for (int i = 0; i < pass->a->rows; i++)
      if (fabs(column[i]) > largest * rows[i]) largest = fabs(column[i]) / rows[i];
    pass->scaling->columns[j] = largest;
  }
  return NULL;
}

void survey_scaling(TileRun *run, const starsolve_matrix *a, bool definite, Scaling *scaling) {
  const int size = a->rows;
  double *sums = calloc((size_t)size, sizeof *sums);
  if (!sums) {
    tile_fail(&run->control, "out of memory");
    return;
  }
  if (definite) {
    for (int i = 0; i < size; i++) scaling->rows[i] = scaling->columns[i] = sqrt(column_of(a, i)[i]);
  } else {
    measure_rows(run, (RowPass){.a = a, .maximum = true, .results = scaling->rows});
    tiles_for_ranges(run, "measure", size, size, scale_columns, &(ColumnPass){a, scaling});
  }
  measure_rows(run, (RowPass){.a = a, .weights = scaling->columns, .results = sums});
  for (int i = 0; i < size; i++) sums[i] /= scaling->rows[i];
  scaling->norm = largest_of(sums, size);
  free(sums);
}

typedef struct {
  const starsolve_matrix *a;
  const double *sizes;
  const int *order; /* NULL before the factorisation */
} Balance;

static Fault balance_columns(void *context, int first, int end) {
  const Balance *b = context;
  for (int j = first; j < end; j++) {
    double *column = column_of(b->a, j);
    const int own = b->order ? ilogb(b->sizes[b->order[j]]) : 0;
    for (int i = 0; i < b->a->rows; i++)
      column[i] = ldexp(column[i], b->order ? ilogb(b->sizes[b->order[i]]) - (i > j ? own : 0) : -ilogb(b->sizes[i]));
  }
  return NULL;
}

void unbalance_factor(TileRun *run, const starsolve_matrix *factor, const double *sizes, const int *row_order) {
  tiles_for_ranges(run, "balance", factor->columns, factor->rows, balance_columns,
                   &(Balance){factor, sizes, row_order});
}

void balance_rows(TileRun *run, const starsolve_matrix *a, const double *sizes) {
  unbalance_factor(run, a, sizes, NULL);
}

typedef struct {
  const starsolve_matrix *from, *to;
  const int *order;
  bool lower;
} Copy;

static Fault copy_range(void *context, int first, int end) {
  const Copy *copy = context;
  for (int j = first; j < end; j++) {
    const int top = copy->lower ? j : 0;
    memset(column_of(copy->to, j), 0, (size_t)top * sizeof(double)); /* touched here, or pinning would on one core */
    memcpy(column_of(copy->to, j) + top, column_of(copy->from, copy->order ? copy->order[j] : j) + top,
           (size_t)(copy->from->rows - top) * sizeof(double));
  }
  return NULL;
}

void copy_columns(TileRun *run, const starsolve_matrix *from, const int *order, bool lower,
                  const starsolve_matrix *to) {
  tiles_for_ranges(run, "copy", from->columns, from->rows, copy_range, &(Copy){from, to, order, lower});
}
