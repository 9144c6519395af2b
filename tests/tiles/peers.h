/* What timing.c compares with. Allocation and handles are left out of a peer's time. */
#ifndef STARSOLVE_TESTS_TILES_PEERS_H
#define STARSOLVE_TESTS_TILES_PEERS_H

#include "starsolve/tiles.h"

typedef enum { CHOLESKY, LU, PRODUCT } Routine;

typedef struct {
  Routine routine;
  starsolve_matrix a, b, c; /* the last two only for the product */
  int *pivots;
} Problem;

/* One call of OpenBLAS, with a thread for each core. */
starsolve_code peer_on_cores(const Problem *p, double *seconds, starsolve_error *error);
/* Copies in, makes one call of cuSOLVER or cuBLAS, and copies out. */
starsolve_code peer_on_gpu(const Problem *p, double *seconds, starsolve_error *error);
starsolve_code peer_pin(const Problem *p, starsolve_error *error);

/* Prints each semiring's operations a second, for a product of that size in the GPU's memory. */
starsolve_code time_semirings(int size, starsolve_error *error);

#endif
