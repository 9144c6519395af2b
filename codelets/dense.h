/* Their kernels are a DenseKernels. A factorisation's "notes" are integers: its failure, then any pivots. */
#ifndef STARSOLVE_CODELETS_DENSE_H
#define STARSOLVE_CODELETS_DENSE_H

#include "codelets/tile.h"

/* The arguments of gemm and trsm. */
typedef enum { SET_AB, ADD_AB, SUBTRACT_AB, SUBTRACT_AB_T, SUBTRACT_A_T_B } Product;
typedef enum { BY_LOWER, BY_LOWER_T, BY_UNIT_LOWER, BY_UPPER, BY_LOWER_T_ON_RIGHT } Division;

extern TileCodelet gemm_codelet;       /* (A, B, C) */
extern TileCodelet first_gemm_codelet; /* for SET_AB: C's old content does not travel */
extern TileCodelet syrk_codelet;       /* (A, C) */
extern TileCodelet trsm_codelet;       /* (triangle, B) */
extern TileCodelet potrf_codelet;      /* (A, notes) */
/* LU's tiles are whole columns, and the argument is the row where the panel starts. */
extern TileCodelet getrf_codelet;     /* (panel, notes) */
extern TileCodelet eliminate_codelet; /* (panel, notes, columns) */

#endif
