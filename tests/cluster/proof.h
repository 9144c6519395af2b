/* A proof on ta029 through the public interface. */
#ifndef STARSOLVE_TESTS_CLUSTER_PROOF_H
#define STARSOLVE_TESTS_CLUSTER_PROOF_H

#include "starsolve/cluster.h"
#include "starsolve/flowshop.h"
#include "starsolve/flowshop_io.h"
#include "tests/runtime/harness.h"

enum { JOBS = 20, MACHINES = 20, BELOW = 2217 /* under the optimum */ };

static inline starsolve_code prove(starsolve_result *result, starsolve_error *error) {
  uint32_t times[JOBS * MACHINES];
  starsolve_recipe recipe;
  REQUIRE(starsolve_taillard_recipe("ta029", &recipe) && !starsolve_flowshop_generate(&recipe, times, error));
  starsolve_options options = starsolve_default_options();
  options.below = BELOW;
  return starsolve_flowshop_solve(&(starsolve_flowshop){JOBS, MACHINES, times}, NULL, &options, result, error);
}

#endif
