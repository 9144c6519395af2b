/* Passes over a matrix's entries, on the cores. */
#ifndef STARSOLVE_DENSE_SURVEY_H
#define STARSOLVE_DENSE_SURVEY_H

#include "dense/graphs.h"

/* Gives the largest sum of magnitudes in a row. Refuses an entry that is not finite; `name` is for that message. */
starsolve_code survey_norm(TileRun *run, const starsolve_matrix *a, const char *name, double *norm,
                           starsolve_error *error);

/* Allows mirrored entries to differ by rounding. */
starsolve_code survey_symmetry(TileRun *run, const starsolve_matrix *a, starsolve_error *error);

/* A(i, j) / (rows[i] columns[j]) is at most about 1 in each row and column, and `norm` is that matrix's. */
typedef struct {
  double *rows, *columns;
  double norm;
} Scaling;

/* The caller allocates the arrays. */
void survey_scaling(TileRun *run, const starsolve_matrix *a, bool definite, Scaling *scaling);

/* Divides each row by the power of two below its size, which is exact. */
void balance_rows(TileRun *run, const starsolve_matrix *a, const double *sizes);
/* Turns the LU factor of a balanced matrix into that of the matrix as it was. */
void unbalance_factor(TileRun *run, const starsolve_matrix *factor, const double *sizes, const int *row_order);

/* Column j of `to` becomes column order[j] of `from`, or column j. With `lower`, only from the diagonal down. */
void copy_columns(TileRun *run, const starsolve_matrix *from, const int *order, bool lower, const starsolve_matrix *to);

/* The largest magnitude; NaN if any is. */
double largest_of(const double *values, int count);

#endif
