#ifndef STARSOLVE_DENSE_EXCHANGE_H
#define STARSOLVE_DENSE_EXCHANGE_H

#include "kernels/tiles/block.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Doubles of workspace for `count` pivots and as many columns at most. */
static inline size_t exchange_workspace(int count) { return 2 * (size_t)count * ((size_t)count + 1); }

/* LAPACK's dlaswp on a GPU. */
Fault exchange_rows(void *stream, Block a, const int *pivots, int count, double *workspace);

#ifdef __cplusplus
}
#endif
#endif
