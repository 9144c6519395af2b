/* The two kinds of factor of a plan. */
#ifndef STARSOLVE_MPC_OPERATORS_H
#define STARSOLVE_MPC_OPERATORS_H

#include "starsolve/admm_operators.h"

/* Costs and bounds, for the variables of a stage that have any. `shared` has a cost, a lower and an upper bound for
 * each. */
STARSOLVE_FUNCTION void mpc_stage_prox(const starsolve_admm_factor *f) {
  for (int i = 0; i < f->arity; i++) {
    const double *terms = f->shared + 3 * i;
    f->x[i] = starsolve_clamp(f->rho[i] * f->x[i] / (f->rho[i] + 2 * terms[0]), terms[1], terms[2]);
  }
}

/* A segment holds the dynamics over some steps, on their stages and the states that follow. Its table begins with these
 * numbers. If it is pinned, its first states are given. */
enum { SEGMENT_STATES, SEGMENT_INPUTS, SEGMENT_PINNED, SEGMENT_FIRST_WEIGHT, SEGMENT_HEADER };

/* Where the table's other parts begin. They are those of src/mpc/riccati.h, with the edges' weights for costs. */
typedef struct {
  int dynamics, drift; /* x' = dynamics * stage + drift */
  int opening;         /* the first states if pinned; else the root of the first P */
  int steps, step_size;
  int root, gain, pull; /* within a step, from the last step back; the pull is -P * drift */
} SegmentLayout;

STARSOLVE_FUNCTION SegmentLayout segment_layout(int n, int m) {
  const int drift = SEGMENT_HEADER + n * (n + m);
  const SegmentLayout layout = {SEGMENT_HEADER,    drift, drift + n, drift + n + n * n,
                                m * m + m * n + n, 0,     m * m,     m * m + m * n};
  return layout;
}

/* y += sign * matrix * x. Four rows at once keep the adder busy, on a core and in a GPU's thread. */
STARSOLVE_FUNCTION void segment_add(double *y, double sign, const double *matrix, int row_step, int column_step,
                                    const double *x, int rows, int columns) {
  int i = 0;
  for (; i + 4 <= rows; i += 4) {
    double sums[4] = {0, 0, 0, 0};
    for (int j = 0; j < columns; j++)
      for (int k = 0; k < 4; k++) sums[k] += matrix[(i + k) * row_step + j * column_step] * x[j];
    for (int k = 0; k < 4; k++) y[i + k] += sign * sums[k];
  }
  for (; i < rows; i++) {
    double sum = 0;
    for (int j = 0; j < columns; j++) sum += matrix[i * row_step + j * column_step] * x[j];
    y[i] += sign * sum;
  }
}

/* x = T x, in place, for a lower triangle. */
STARSOLVE_FUNCTION void segment_lower(const double *root, double *x, int size) {
  for (int i = size - 1; i >= 0; i--) {
    double sum = 0;
    for (int j = 0; j <= i; j++) sum += root[i * size + j] * x[j];
    x[i] = sum;
  }
}

/* x = T' x */
STARSOLVE_FUNCTION void segment_upper(const double *root, double *x, int size) {
  for (int i = 0; i < size; i++) {
    double sum = 0;
    for (int j = i; j < size; j++) sum += root[j * size + i] * x[j];
    x[i] = sum;
  }
}

/* The projection on the dynamics is a regulator's problem: a pass backward for the slope of the cost to go, which
 * takes the states' places, and a pass forward. */
STARSOLVE_FUNCTION void mpc_segment_prox(const starsolve_admm_factor *f) {
  const double *table = f->shared;
  const int n = (int)table[SEGMENT_STATES], m = (int)table[SEGMENT_INPUTS], width = n + m, steps = f->arity / width;
  const SegmentLayout at = segment_layout(n, m);
  const double unit = table[SEGMENT_FIRST_WEIGHT] / f->rho[0], *step = table + at.steps;
  for (int i = 0; i < f->arity; i++) f->x[i] *= f->rho[i] * unit;
  for (int t = steps - 1; t >= 0; t--, step += at.step_size) {
    double *x = f->x + t * width, *u = x + n, *next = u + m;
    for (int i = 0; i < n; i++) next[i] += step[at.pull + i];
    segment_add(x, 1, table + at.dynamics, 1, width, next, width, n);
    segment_lower(step + at.root, u, m);
    segment_add(x, -1, step + at.gain, 1, n, u, n, m);
  }
  if (table[SEGMENT_PINNED] != 0) {
    for (int i = 0; i < n; i++) f->x[i] = table[at.opening + i];
  } else {
    segment_lower(table + at.opening, f->x, n);
    segment_upper(table + at.opening, f->x, n);
  }
  for (int t = 0; t < steps; t++) {
    double *x = f->x + t * width, *u = x + n, *next = u + m;
    step -= at.step_size;
    segment_add(u, -1, step + at.gain, n, 1, x, m, n);
    segment_upper(step + at.root, u, m);
    for (int i = 0; i < n; i++) next[i] = table[at.drift + i];
    segment_add(next, 1, table + at.dynamics, width, 1, x, n, width);
  }
}

#endif
