#include "kernels/paths/semiring.h"

extern const SemiringKernels semirings_portable[], semirings_avx2[], semirings_avx512[];

const SemiringKernels *semiring_on_cpu(Semiring semiring, Isa isa) {
#ifdef __x86_64__
  if (isa != ISA_PORTABLE) return &(isa == ISA_AVX512 ? semirings_avx512 : semirings_avx2)[semiring];
#endif
  (void)isa;
  return &semirings_portable[semiring];
}

/* Floyd-Warshall by strips: within a tile it needs fewer and larger calls than the recursion. */
Fault semiring_close(const SemiringKernels *kernels, void *stream, Block tile) {
  const int packing = tile.ny / tile.nx;
  Fault fault = NULL;
  for (int first = 0; first < tile.ny && !fault; first += STRIP) {
    const Block rows = block_part(tile, 0, first, tile.nx, STRIP);
    const Block columns = block_part(tile, first / packing, 0, STRIP / packing, tile.ny);
    fault = kernels->close_strip(stream, rows, first);
    if (!fault) fault = kernels->multiply(stream, columns, rows, tile);
  }
  return fault;
}
