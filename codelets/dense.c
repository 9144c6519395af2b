#include "codelets/dense.h"

#include "kernels/dense/kernels.h"

static const ProductForm PRODUCTS[] = {
    [SET_AB] = {.alpha = 1},
    [ADD_AB] = {.alpha = 1, .beta = 1},
    [SUBTRACT_AB] = {.alpha = -1, .beta = 1},
    [SUBTRACT_AB_T] = {.transpose_b = true, .alpha = -1, .beta = 1},
    [SUBTRACT_A_T_B] = {.transpose_a = true, .alpha = -1, .beta = 1},
};

static const TriangleForm DIVISIONS[] = {
    [BY_LOWER] = {0},
    [BY_LOWER_T] = {.transpose = true},
    [BY_UNIT_LOWER] = {.unit = true},
    [BY_UPPER] = {.upper = true},
    [BY_LOWER_T_ON_RIGHT] = {.right = true, .transpose = true},
};

static const DenseKernels *blas(const TileCall *call) { return call->kernels; }

static Fault gemm(const TileCall *call) {
  return blas(call)->gemm(call->context, PRODUCTS[call->argument], call->tiles[0], call->tiles[1], call->tiles[2]);
}

static Fault syrk(const TileCall *call) { return blas(call)->syrk(call->context, call->tiles[0], call->tiles[1]); }

static Fault trsm(const TileCall *call) {
  return blas(call)->trsm(call->context, DIVISIONS[call->argument], call->tiles[0], call->tiles[1]);
}

static Fault potrf(const TileCall *call) {
  return blas(call)->potrf(call->context, call->tiles[0], call->tiles[1].data);
}

static Block rows_from(Block block, int first) { return block_part(block, first, 0, block.nx - first, block.ny); }
static Block rows_before(Block block, int end) { return block_part(block, 0, 0, end, block.ny); }

static Fault getrf(const TileCall *call) {
  int *notes = call->tiles[1].data;
  return blas(call)->getrf(call->context, rows_from(call->tiles[0], call->argument), notes + 1, notes);
}

static Fault eliminate(const TileCall *call) {
  const Block panel = rows_from(call->tiles[0], call->argument), target = rows_from(call->tiles[2], call->argument);
  const Block top = rows_before(target, panel.ny);
  const int *notes = call->tiles[1].data;
  Fault fault = blas(call)->laswp(call->context, target, notes + 1, panel.ny);
  if (!fault) fault = blas(call)->trsm(call->context, DIVISIONS[BY_UNIT_LOWER], rows_before(panel, panel.ny), top);
  if (fault) return fault;
  return blas(call)->gemm(call->context, PRODUCTS[SUBTRACT_AB], rows_from(panel, panel.ny), top,
                          rows_from(target, panel.ny));
}

TileCodelet gemm_codelet = TILE_CODELET("gemm", gemm, STARPU_R, STARPU_R, STARPU_RW);
TileCodelet first_gemm_codelet = TILE_CODELET("gemm", gemm, STARPU_R, STARPU_R, STARPU_W);
TileCodelet syrk_codelet = TILE_CODELET("syrk", syrk, STARPU_R, STARPU_RW);
TileCodelet trsm_codelet = TILE_CODELET("trsm", trsm, STARPU_R, STARPU_RW);
TileCodelet potrf_codelet = TILE_CODELET("potrf", potrf, STARPU_RW, STARPU_RW);
TileCodelet getrf_codelet = TILE_CODELET("getrf", getrf, STARPU_RW, STARPU_RW);
TileCodelet eliminate_codelet = TILE_CODELET("eliminate", eliminate, STARPU_R, STARPU_R, STARPU_RW);
