#include "tests/tiles/cases.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "starsolve/dense.h"

#define AT(matrix, i, j) ((matrix).values[(size_t)(j) * (size_t)(matrix).stride + (size_t)(i)])

static starsolve_matrix random_matrix(int rows, int columns, bool definite) {
  static uint64_t seed;
  starsolve_matrix m;
  SUCCEEDS(starsolve_matrix_allocate(rows, columns, &m, &last_error));
  SUCCEEDS(starsolve_matrix_randomise(&m, definite, ++seed, &last_error));
  return m;
}

/* Compares A B with C by plain loops, on every fifth diagonal of C if it is large. */
static void require_product(starsolve_matrix a, starsolve_matrix b, starsolve_matrix c) {
  const int step = c.columns > 100 ? 5 : 1;
  for (int j = 0; j < c.columns; j++)
    for (int i = j % step; i < c.rows; i += step) {
      double sum = 0, size = 1;
      for (int k = 0; k < a.columns; k++) {
        sum += AT(a, i, k) * AT(b, k, j);
        size += fabs(AT(a, i, k) * AT(b, k, j));
      }
      REQUIRE(fabs(sum - AT(c, i, j)) <= 1e-13 * size);
    }
}

/* Rebuilds the matrix from its factor, and the determinant from that. */
static void require_factor(starsolve_matrix a, const starsolve_system *s) {
  const int n = a.rows;
  const bool lu = s->row_order;
  starsolve_matrix lower = random_matrix(n, n, false), upper = random_matrix(n, n, false),
                   moved = random_matrix(n, n, false);
  double logarithm = 0;
  for (int j = 0; j < n; j++) {
    for (int i = 0; i < n; i++) {
      const double entry = AT(s->factor, i, j);
      REQUIRE(lu ? i <= j || fabs(entry) <= 1 : i >= j || entry == 0);
      AT(lower, i, j) = !lu || i > j ? entry : i == j;
      AT(upper, i, j) = lu ? entry * (i <= j) : AT(s->factor, j, i);
      AT(moved, i, j) = lu ? AT(a, s->row_order[i], s->column_order[j]) : AT(a, i, j);
    }
    logarithm += log(fabs(AT(lower, j, j) * AT(upper, j, j)));
  }
  require_product(lower, upper, moved);
  REQUIRE(fabs(logarithm - s->log_determinant) <= 1e-12 * (1 + fabs(logarithm)));
  starsolve_matrix_free(&lower);
  starsolve_matrix_free(&upper);
  starsolve_matrix_free(&moved);
}

static starsolve_system check_system(starsolve_factorisation method, starsolve_matrix a,
                                     const starsolve_tile_options *options) {
  starsolve_matrix b = random_matrix(a.rows, 1 + a.rows % 50, false);
  starsolve_system system;
  SUCCEEDS(starsolve_system_solve(method, &a, &b, options, &system, &last_error));
  REQUIRE(system.residual < 1e-13 && system.solution.columns == b.columns && !system.report.stopped);
  require_factor(a, &system);
  require_product(a, system.solution, b);
  starsolve_matrix_free(&b);
  return system;
}

/* In place, on a part of a larger array whose other entries must stay. */
static void check_in_place(int n, const starsolve_tile_options *options) {
  starsolve_matrix all = random_matrix(n + 2, n + 2, true), before = random_matrix(n + 2, n + 2, false);
  memcpy(before.values, all.values, (size_t)all.stride * (size_t)all.columns * sizeof(double));
  const starsolve_matrix a = {n, n, all.stride, &AT(all, 1, 1)}, x = {n, 1, all.stride, &AT(all, 1, n + 1)};
  SUCCEEDS(starsolve_cholesky(&a, options, NULL, &last_error));
  for (int j = 0; j < n + 2; j++)
    for (int i = 0; i < n + 2; i++) REQUIRE((j >= 1 && i >= j && i <= n) || AT(all, i, j) == AT(before, i, j));
  SUCCEEDS(starsolve_substitute(&a, NULL, &x, options, NULL, &last_error));
  require_product((starsolve_matrix){n, n, all.stride, &AT(before, 1, 1)}, x,
                  (starsolve_matrix){n, 1, all.stride, &AT(before, 1, n + 1)});
  starsolve_matrix_free(&all);
  starsolve_matrix_free(&before);
}

/* The factors overlap in memory, and the product's room starts as NaN. */
static void check_product(int n, const starsolve_tile_options *options) {
  const int m = n + n / 2, k = n / 2 + 1;
  starsolve_matrix all = random_matrix(m + 1, m + 1, false), c = random_matrix(m, n, false);
  const starsolve_matrix a = {m, k, all.stride, all.values}, b = {k, n, all.stride, &AT(all, 1, 1)};
  for (int j = 0; j < n; j++) AT(c, j, j) = NAN;
  SUCCEEDS(starsolve_multiply(&a, &b, &c, options, NULL, &last_error));
  require_product(a, b, c);
  double residual = 1;
  SUCCEEDS(starsolve_product_residual(&a, &b, &c, &residual, &last_error));
  REQUIRE(residual < 1e-15);
  AT(c, m - 1, n - 1) += 1e-3;
  SUCCEEDS(starsolve_product_residual(&a, &b, &c, &residual, &last_error));
  REQUIRE(residual > 1e-13);
  starsolve_matrix_free(&all);
  starsolve_matrix_free(&c);
}

void check_dense(int size, starsolve_tile_options options) {
  for (starsolve_factorisation method = STARSOLVE_CHOLESKY; method <= STARSOLVE_LU; method++) {
    starsolve_matrix a = random_matrix(size, size, method == STARSOLVE_CHOLESKY);
    if (method == STARSOLVE_LU && size > 1) AT(a, 0, 0) = 0;
    starsolve_system system = check_system(method, a, &options);
    REQUIRE(!system.columns_moved);
    starsolve_system_free(&system);
    starsolve_matrix_free(&a);
  }
  check_in_place(size, &options);
  check_product(size, &options);
}

void check_dense_refusals(starsolve_tile_options options) {
  enum { SIZE = 150 };
  starsolve_system system;
  starsolve_matrix a = random_matrix(SIZE, SIZE, true);
  AT(a, 100, 7) += 1e-6;
  REFUSED(starsolve_system_solve(STARSOLVE_CHOLESKY, &a, NULL, &options, &system, &last_error),
          "not symmetric: entry (101, 8)");
  AT(a, 100, 7) = nextafter(AT(a, 7, 100), 1);
  AT(a, 110, 110) = -1;
  REFUSED(starsolve_system_solve(STARSOLVE_CHOLESKY, &a, NULL, &options, &system, &last_error), "minor of order 111 ");
  AT(a, 3, 120) = NAN;
  REFUSED(starsolve_system_solve(STARSOLVE_LU, &a, NULL, &options, &system, &last_error),
          "entry (4, 121) of the matrix is nan");
  for (int i = 0; i < SIZE; i++) AT(a, i, 120) = 0;
  REFUSED(starsolve_system_solve(STARSOLVE_LU, &a, NULL, &options, &system, &last_error), "singular: column 121 ");
  for (int i = 0; i < SIZE; i++) AT(a, i, 120) = AT(a, i, 5) / 3 + AT(a, i, 140) / 7;
  REFUSED(starsolve_system_solve(STARSOLVE_LU, &a, NULL, &options, &system, &last_error), "singular");
  starsolve_matrix_free(&a);
  /* Rows and columns of any size are no reason to refuse. */
  a = random_matrix(SIZE, SIZE, true);
  for (int j = 0; j < SIZE; j++)
    for (int i = 0; i < SIZE; i++) AT(a, i, j) = ldexp(AT(a, i, j), 20 * (i % 5 + j % 5));
  SUCCEEDS(starsolve_system_solve(STARSOLVE_CHOLESKY, &a, NULL, &options, &system, &last_error));
  REQUIRE(system.condition < 10);
  starsolve_system_free(&system);
  starsolve_matrix_free(&a);
}

/* The first row wins the pivot by its size alone, and would wipe out the others. Each unknown is 1 to 20 digits. */
static void check_large_rows(const starsolve_tile_options *options) {
  const starsolve_matrix a[] = {{2, 2, 2, (double[]){2, 1, 2e20, 1}},
                                {3, 3, 3, (double[]){2, 1, 1, 2e20, 1, 0, 2e20, 0, 1}}};
  const starsolve_matrix b[] = {{2, 1, 2, (double[]){2e20, 2}}, {3, 1, 3, (double[]){4e20, 2, 2}}};
  for (int n = 0; n < 2; n++) {
    starsolve_system system;
    SUCCEEDS(starsolve_system_solve(STARSOLVE_LU, &a[n], &b[n], options, &system, &last_error));
    for (int i = 0; i < b[n].rows; i++) REQUIRE(fabs(system.solution.values[i] - 1) < 1e-15);
    REQUIRE(system.determinant_sign == -1 && fabs(system.log_determinant - log(b[n].values[0])) < 1e-13);
    starsolve_system_free(&system);
  }
}

/* With partial pivoting the last column of Wilkinson's matrix doubles at each step. The determinant is 2^(n - 1). */
void check_growth(starsolve_tile_options options) {
  check_large_rows(&options);
  enum { SIZE = 200 };
  starsolve_matrix a = random_matrix(SIZE, SIZE, false);
  for (int j = 0; j < SIZE; j++)
    for (int i = 0; i < SIZE; i++) AT(a, i, j) = i == j || j == SIZE - 1 ? 1 : -(i > j);
  starsolve_system system = check_system(STARSOLVE_LU, a, &options);
  REQUIRE(system.columns_moved && system.determinant_sign == 1 &&
          fabs(system.log_determinant - (SIZE - 1) * M_LN2) < 1e-10);
  starsolve_system_free(&system);
  /* Two columns that grow become equal in every digit, and the last pivot 0. */
  for (int i = 0; i < SIZE; i++) AT(a, i, SIZE - 2) = i == SIZE - 1 ? -1 : 1;
  system = check_system(STARSOLVE_LU, a, &options);
  REQUIRE(system.columns_moved);
  starsolve_system_free(&system);
  starsolve_matrix_free(&a);
}
