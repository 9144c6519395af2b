/* Branch and bound on StarPU, for any problem. */
#ifndef STARSOLVE_SEARCH_ENGINE_H
#define STARSOLVE_SEARCH_ENGINE_H

#include "search/problem.h"

/* Fills all of `result` but `method` and `kernel`. Its count of solutions is the tree's own. */
starsolve_code search_solve(Problem *problem, const starsolve_options *options, starsolve_result *result,
                            starsolve_error *error);

#endif
