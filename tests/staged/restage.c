/* Runs a test program of the fused search on the staged pipeline, through the linker's --wrap.
 * ARRANGEMENT, if set, is a starsolve_arrangement's number, and starts the GPUs even for the smallest shop. */
#include <stdlib.h>
#include <string.h>

#include "runtime/runtime.h"
#include "tests/search/shops.h"

__typeof__(starsolve_flowshop_solve) __real_starsolve_flowshop_solve, __wrap_starsolve_flowshop_solve;

static void start_gpus(starsolve_error *error) {
  require(!runtime_acquire(&(RuntimeRequest){.defer_gpus = false}, error), "%s", error->message);
  runtime_release();
}

static void require_no_core_bounded(const starsolve_result *result) {
  for (int i = 0; i < result->worker_count; i++)
    require(strcmp(result->workers[i].kind, "cuda") == 0 || !result->workers[i].nodes, "a core bounded a batch");
}

starsolve_code __wrap_starsolve_flowshop_solve(const starsolve_flowshop *shop, const starsolve_flowshop_method *method,
                                               const starsolve_options *options, starsolve_result *result,
                                               starsolve_error *error) {
  const char *arrangement = getenv("ARRANGEMENT");
  starsolve_flowshop_method staged = *method;
  staged.pipeline = STARSOLVE_PIPELINE_STAGED;
  if (arrangement) {
    staged.arrangement = (starsolve_arrangement)strtol(arrangement, NULL, 10);
    start_gpus(error);
  }
  const starsolve_code code = __real_starsolve_flowshop_solve(shop, &staged, options, result, error);
  if (!code &&
      (staged.arrangement == STARSOLVE_ARRANGEMENT_GPU || staged.arrangement == STARSOLVE_ARRANGEMENT_GPU_BOUND))
    require_no_core_bounded(result);
  return code;
}
