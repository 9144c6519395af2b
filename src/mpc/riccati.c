#include "mpc/riccati.h"

#include <math.h>
#include <string.h>

static double entry(MatrixView m, int row, int column) { return m.numbers[row * m.row_step + column * m.column_step]; }

void matrix_multiply(double *c, MatrixView a, MatrixView b, int rows, int inner, int columns) {
  memset(c, 0, (size_t)rows * (size_t)columns * sizeof *c);
  for (int i = 0; i < rows; i++)
    for (int k = 0; k < inner; k++) {
      const double factor = entry(a, i, k);
      for (int j = 0; factor != 0 && j < columns; j++) c[i * columns + j] += factor * entry(b, k, j);
    }
}

/* Cholesky's factor, inverted row by row: the part of a row before its diagonal is first that of the factor. */
void matrix_inverse_root(double *root, MatrixView h, int size, double least_pivot) {
  memset(root, 0, (size_t)size * (size_t)size * sizeof *root);
  for (int i = 0; i < size; i++) {
    double *row = root + i * size, pivot = entry(h, i, i);
    for (int j = 0; j < i; j++) {
      for (int k = 0; k <= j; k++) row[j] += root[j * size + k] * entry(h, i, k);
      pivot -= row[j] * row[j];
    }
    row[i] = entry(h, i, i) > 0 ? 1 / sqrt(fmax(pivot, least_pivot * entry(h, i, i))) : 1;
    for (int j = 0; j < i; j++) {
      double sum = 0;
      for (int k = j; k < i; k++) sum += row[k] * root[k * size + j];
      row[j] = -sum * row[i];
    }
  }
}

bool riccati_start(Riccati *r, int states, int inputs, const double *dynamics, const double *final_costs,
                   Arena **memory) {
  const int width = states + inputs;
  *r = (Riccati){states,
                 inputs,
                 dynamics,
                 arena_allocate(memory, states * states, sizeof(double)),
                 arena_allocate(memory, inputs * inputs, sizeof(double)),
                 arena_allocate(memory, inputs * states, sizeof(double)),
                 arena_allocate(memory, states * width, sizeof(double)),
                 arena_allocate(memory, width * width, sizeof(double)),
                 1e-14};
  for (int i = 0; r->value && i < states; i++) r->value[i * states + i] = final_costs[i];
  return r->value && r->root && r->gain && r->product && r->hessian;
}

void riccati_step(Riccati *r, const double *costs) {
  const int n = r->states, m = r->inputs, width = n + m;
  matrix_multiply(r->product, (MatrixView){r->value, n, 1}, (MatrixView){r->dynamics, width, 1}, n, n, width);
  matrix_multiply(r->hessian, (MatrixView){r->dynamics, 1, width}, (MatrixView){r->product, width, 1}, width, n, width);
  for (int i = 0; i < width; i++) r->hessian[i * width + i] += costs[i];
  matrix_inverse_root(r->root, (MatrixView){r->hessian + n * width + n, width, 1}, m, r->least_pivot);
  matrix_multiply(r->gain, (MatrixView){r->root, m, 1}, (MatrixView){r->hessian + n * width, width, 1}, m, m, n);
  matrix_multiply(r->value, (MatrixView){r->gain, 1, n}, (MatrixView){r->gain, n, 1}, n, m, n);
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      r->value[j * n + i] = r->value[i * n + j] = r->hessian[i * width + j] - r->value[i * n + j];
}
