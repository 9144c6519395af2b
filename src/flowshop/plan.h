/* Chooses the bounds and branching for a round. */
#ifndef STARSOLVE_PLAN_H
#define STARSOLVE_PLAN_H

#include <stddef.h>

#include "kernels/flowshop/shop.h"
#include "search/problem.h"

/* Sets the method in the problem's Shop, from these arguments alone, so that a resumed round has the same tree.
 * `*changed` is set if kernels must be opened again. */
starsolve_code plan_round(Problem *problem, const starsolve_flowshop_method *method, int64_t limit, Goal goal,
                          bool *changed, starsolve_error *error);

void plan_describe(const Shop *shop, char *text, size_t size);

#endif
