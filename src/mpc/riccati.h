/* The backward recursion of a linear-quadratic regulator with diagonal costs. Matrices are by rows. */
#ifndef STARSOLVE_MPC_RICCATI_H
#define STARSOLVE_MPC_RICCATI_H

#include "mpc/mpc.h"

/* With H = R + B'PB, `root` is the lower triangle T with T'T = 1 / H, and `gain` is T B'PA. The best input is
 * -T' gain x. */
typedef struct {
  int states, inputs;
  const double *dynamics;
  double *value; /* P: the cost to go is x'Px */
  double *root, *gain;
  double *product, *hessian;
  double least_pivot; /* of H, over its diagonal entry */
} Riccati;

/* Starts from the final costs. */
bool riccati_start(Riccati *r, int states, int inputs, const double *dynamics, const double *final_costs,
                   Arena **memory);
/* `costs` is for a stage. */
void riccati_step(Riccati *r, const double *costs);

/* c = a * b, where a has `rows` and b has `columns`. Each of the two is given with its steps between rows and between
 * columns, so that it may be transposed or part of a larger one. */
typedef struct {
  const double *numbers;
  int row_step, column_step;
} MatrixView;
void matrix_multiply(double *c, MatrixView a, MatrixView b, int rows, int inner, int columns);
/* Fills `root` with the lower triangle T that has T'T = 1 / h. A direction that costs nothing is taken to cost little.
 */
void matrix_inverse_root(double *root, MatrixView h, int size, double least_pivot);

#endif
