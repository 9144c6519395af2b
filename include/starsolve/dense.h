/* Cholesky, LU and the matrix product in double precision. A report needs freeing after STARSOLVE_OK, and may be NULL.
 */
#ifndef STARSOLVE_DENSE_H
#define STARSOLVE_DENSE_H

#include "starsolve/tiles.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { STARSOLVE_CHOLESKY, STARSOLVE_LU } starsolve_factorisation;

typedef struct {
  starsolve_matrix factor;   /* L, with zeros above it; or U, with L below its diagonal */
  starsolve_matrix solution; /* all zeros if no right-hand side was given */
  /* For LU, entry (i, j) of L U is entry (row_order[i], column_order[j]) of A. Both are NULL for Cholesky. */
  int *row_order, *column_order;
  bool columns_moved;     /* as exchanging rows alone proved unstable */
  double log_determinant; /* of its absolute value */
  int determinant_sign;
  double residual;  /* the largest |b - A x| / (|A| |x| + |b|) in the maximum norm, over `b` and four random vectors */
  double condition; /* a lower bound on that of A with its rows and columns scaled to the same size */
  starsolve_tile_report report;
} starsolve_system;

/* Factors a copy of `a`, solves for the columns of `b`, which may be NULL, and checks the answer. A matrix that is
 * singular to working precision is bad input; so is, for Cholesky, one that is not symmetric or positive definite. */
STARSOLVE_API starsolve_code starsolve_system_solve(starsolve_factorisation method, const starsolve_matrix *a,
                                                    const starsolve_matrix *b, const starsolve_tile_options *options,
                                                    starsolve_system *system, starsolve_error *error);
STARSOLVE_API void starsolve_system_free(starsolve_system *system);

/* C = A B. C must share no entry with A or B. */
STARSOLVE_API starsolve_code starsolve_multiply(const starsolve_matrix *a, const starsolve_matrix *b,
                                                const starsolve_matrix *c, const starsolve_tile_options *options,
                                                starsolve_tile_report *report, starsolve_error *error);
/* Gives |C x - A (B x)| / (|A| |B| |x|) for a random x. An entry that is not finite is bad input. */
STARSOLVE_API starsolve_code starsolve_product_residual(const starsolve_matrix *a, const starsolve_matrix *b,
                                                        const starsolve_matrix *c, double *residual,
                                                        starsolve_error *error);

/* The steps of starsolve_system_solve, in place and without its checks, as LAPACK's dpotrf and dgetrf. Cholesky reads
 * and writes only the lower triangle. LU exchanges row i with row pivots[i], which counts from 1. */
STARSOLVE_API starsolve_code starsolve_cholesky(const starsolve_matrix *a, const starsolve_tile_options *options,
                                                starsolve_tile_report *report, starsolve_error *error);
STARSOLVE_API starsolve_code starsolve_lu(const starsolve_matrix *a, int *pivots, const starsolve_tile_options *options,
                                          starsolve_tile_report *report, starsolve_error *error);
/* Replaces `b` by the solution, given what one of those two left. `pivots` is NULL for Cholesky. */
STARSOLVE_API starsolve_code starsolve_substitute(const starsolve_matrix *factor, const int *pivots,
                                                  const starsolve_matrix *b, const starsolve_tile_options *options,
                                                  starsolve_tile_report *report, starsolve_error *error);

/* Fills a matrix with numbers between -1 and 1 that depend only on the seed and their place. A `definite` one is
 * symmetric, and has its size plus 1 added to its diagonal. */
STARSOLVE_API starsolve_code starsolve_matrix_randomise(const starsolve_matrix *matrix, bool definite, uint64_t seed,
                                                        starsolve_error *error);

#ifdef __cplusplus
}
#endif
#endif
