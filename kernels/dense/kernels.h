/* The few routines of BLAS and LAPACK that tile tasks need, on blocks that are stored by columns. Their libraries are
 * slow to load, so that waits until a solve needs them. */
#ifndef STARSOLVE_DENSE_KERNELS_H
#define STARSOLVE_DENSE_KERNELS_H

#include <stdbool.h>

#include "kernels/tiles/block.h"
#include "starsolve/base.h"

typedef struct {
  bool transpose_a, transpose_b;
  double alpha, beta;
} ProductForm;

typedef struct {
  bool right, upper, transpose, unit;
} TriangleForm;

/* The largest blocks that will be factored, for a GPU's workspace. */
typedef struct {
  int cholesky_side, panel_rows, panel_columns;
} Factoring;

/* A GPU's routines return before their work is done, and their pointers are into its memory. */
typedef struct {
  /* A GPU's worker needs a context; a core's is NULL. After a fault, `close` is still due. */
  Fault (*open)(void *stream, Factoring largest, void **context);
  void (*close)(void *context);
  /* C = alpha A B + beta C */
  Fault (*gemm)(void *context, ProductForm form, Block a, Block b, Block c);
  /* The lower triangle of C = C - A A' */
  Fault (*syrk)(void *context, Block a, Block c);
  Fault (*trsm)(void *context, TriangleForm form, Block triangle, Block b);
  /* Each sets `failure` to 0, or to the first pivot that fails, counted from 1 as `pivots` are. */
  Fault (*potrf)(void *context, Block a, int *failure);
  Fault (*getrf)(void *context, Block panel, int *pivots, int *failure);
  /* Exchanges rows i and pivots[i], in turn. */
  Fault (*laswp)(void *context, Block a, const int *pivots, int count);
} DenseKernels;

/* OpenBLAS keeps to one thread for each call from an acquire to its release. */
starsolve_code dense_acquire_cpu(const DenseKernels **kernels, starsolve_error *error);
void dense_release_cpu(void);

/* cuSOLVER is loaded only for `factoring`. */
starsolve_code dense_load_cuda(bool factoring, const DenseKernels **kernels, starsolve_error *error);

#endif
