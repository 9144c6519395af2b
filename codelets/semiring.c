#include "codelets/semiring.h"

#include "kernels/paths/semiring.h"

static Fault multiply(const TileCall *call, int a, int b, int c) {
  const SemiringKernels *kernels = call->kernels;
  return kernels->multiply(call->context, call->tiles[a], call->tiles[b], call->tiles[c]);
}

static Fault closure(const TileCall *call) { return semiring_close(call->kernels, call->context, call->tiles[0]); }
static Fault product(const TileCall *call) { return multiply(call, 0, 1, 2); }
static Fault extend_left(const TileCall *call) { return multiply(call, 0, 1, 1); }
static Fault extend_right(const TileCall *call) { return multiply(call, 1, 0, 1); }

TileCodelet closure_codelet = TILE_CODELET("closure", closure, STARPU_RW);
TileCodelet product_codelet = TILE_CODELET("product", product, STARPU_R, STARPU_R, STARPU_RW);
TileCodelet extend_left_codelet = TILE_CODELET("extend_left", extend_left, STARPU_R, STARPU_RW);
TileCodelet extend_right_codelet = TILE_CODELET("extend_right", extend_right, STARPU_R, STARPU_RW);
