/* Matrix products over idempotent semirings. Each target defines the operations that SEMIRINGS names. */
#ifndef STARSOLVE_PATHS_SEMIRING_H
#define STARSOLVE_PATHS_SEMIRING_H

#include <stdint.h>

#include "kernels/lanes/variants.h"
#include "kernels/tiles/block.h"

#ifdef __cplusplus
extern "C" {
#endif

/* X(name, element, sum, product). Lengths are never negative, and "no path" is the largest signed integer. So an
 * unsigned sum of two cannot wrap, and the minimum brings it back: lengths saturate at no cost. */
#define SEMIRINGS(X)                         \
  X(MIN_PLUS_32, uint32_t, LESSER, PLUS)     \
  X(MIN_PLUS_64, uint64_t, LESSER, PLUS)     \
  X(MIN_PLUS_FLOAT, float, LESSER, PLUS)     \
  X(MIN_PLUS_DOUBLE, double, LESSER, PLUS)   \
  X(MAX_MIN_32, int32_t, GREATER, LESSER)    \
  X(MAX_MIN_DOUBLE, double, GREATER, LESSER) \
  X(OR_AND_BITS, uint32_t, EITHER, BOTH)

#define PLUS(a, b) ((a) + (b))
#define EITHER(a, b) ((a) | (b))
#define BOTH(a, b) ((a) & (b))

#define X(name, ...) name,
typedef enum { SEMIRINGS(X) SEMIRING_COUNT } Semiring;
#undef X

enum { STRIP = 64, WORD_BITS = 32 };

/* Columns in one element. */
static inline int semiring_packing(Semiring semiring) { return semiring == OR_AND_BITS ? WORD_BITS : 1; }
/* Tiles have a multiple of this many vertices, so that no kernel meets a ragged edge. */
static inline int semiring_granule(Semiring semiring) { return semiring == OR_AND_BITS ? 1024 : STRIP; }

typedef struct {
  /* C = C + A B. C may overlap A or B where the other is closed: every value, old or new, is then that of a real path,
   * and the best is among those that the old values give. */
  Fault (*multiply)(void *stream, Block a, Block b, Block c);
  /* Lets the STRIP rows' paths pass through those rows' own vertices, whose columns start at vertex `first`. */
  Fault (*close_strip)(void *stream, Block rows, int first);
} SemiringKernels;

const SemiringKernels *semiring_on_cpu(Semiring semiring, Isa isa);
/* Its calls return before their work is done. */
const SemiringKernels *semiring_on_cuda(Semiring semiring);

/* Closes a square tile whose diagonal holds the empty path. */
Fault semiring_close(const SemiringKernels *kernels, void *stream, Block tile);

#ifdef __cplusplus
}
#endif
#endif
