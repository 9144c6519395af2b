/* The flow shop's kernels for the staged pipeline. Their model is a Shop. */
#ifndef STARSOLVE_STAGED_STAGING_H
#define STARSOLVE_STAGED_STAGING_H

#include "kernels/flowshop/staged/layout.h"
#include "kernels/lanes/variants.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Fills in all but the arrangement, for the shop's present method and lane width. The method has no dominance and
 * no insertion. */
void flowshop_stage(const Shop *shop, Isa isa, Staging *staging);

/* The CPU's prune, which is the same for every instruction set. */
void flowshop_prune(const TileLayout *layout, const Batch *batch);

extern const StagedKernel flowshop_cuda_stages;

#ifdef __cplusplus
}
#endif
#endif
