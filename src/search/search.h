/* Branch and bound on StarPU, for any problem. */
#ifndef STARSOLVE_SEARCH_ENGINE_H
#define STARSOLVE_SEARCH_ENGINE_H

#include "search/problem.h"

/* Whether the options ask to split or merge checkpoints, which needs no worker. */
static inline bool search_only_rearranges(const starsolve_options *options) {
  return options->split || options->merge_count;
}

/* Fills all of `result` but `method` and `kernel`. Its count of solutions is the tree's own. */
starsolve_code search_solve(Problem *problem, const starsolve_options *options, starsolve_result *result,
                            starsolve_error *error);

#endif
