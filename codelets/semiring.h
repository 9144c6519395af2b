/* Their kernels are a SemiringKernels. */
#ifndef STARSOLVE_CODELETS_SEMIRING_H
#define STARSOLVE_CODELETS_SEMIRING_H

#include "codelets/tile.h"

extern TileCodelet closure_codelet;      /* A = A* */
extern TileCodelet product_codelet;      /* (A, B, C): C = C + A B */
extern TileCodelet extend_left_codelet;  /* (A, C): C = A C, for a closed A */
extern TileCodelet extend_right_codelet; /* (B, C): C = C B, for a closed B */

#endif
