#ifndef STARSOLVE_PIPELINE_CHOICE_H
#define STARSOLVE_PIPELINE_CHOICE_H

#include "base/error.h"
#include "kernels/staged.h"
#include "starsolve/search.h"

/* Checks the user's choice. An arrangement implies the staged pipeline. */
static inline starsolve_code pipeline_choose(starsolve_pipeline *pipeline, starsolve_arrangement arrangement,
                                             Staging *staging, starsolve_error *error) {
  static const Arrangement arrangements[] = {ARRANGEMENT_FREE, ARRANGEMENT_GPU_BOUND, ARRANGEMENT_GPU,
                                             ARRANGEMENT_BESIDE};
  if ((unsigned)*pipeline > STARSOLVE_PIPELINE_STAGED || (unsigned)arrangement > STARSOLVE_ARRANGEMENT_BESIDE)
    return BAD_INPUT(error, "the method names an unknown pipeline or arrangement");
  if (arrangement != STARSOLVE_ARRANGEMENT_FREE) {
    if (*pipeline == STARSOLVE_PIPELINE_FUSED)
      return BAD_INPUT(error, "an arrangement places the tasks of the staged pipeline, not of the fused one");
    *pipeline = STARSOLVE_PIPELINE_STAGED;
  }
  staging->arrangement = arrangements[arrangement];
  return STARSOLVE_OK;
}

#endif
