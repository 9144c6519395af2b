/* The search on all the ranks that starsolve_cluster_join found, for any problem. */
#ifndef STARSOLVE_CLUSTER_ENGINE_H
#define STARSOLVE_CLUSTER_ENGINE_H

#include <stddef.h>

#include "search/problem.h"

/* What another rank needs to make the same Problem, as plain bytes: a fixed part, and the instance's numbers. */
typedef struct {
  const void *head, *body;
  size_t head_size, body_size;
} Recipe;

/* Makes the problem of that name from a recipe, and takes it through cluster_solve. */
typedef struct Servant Servant;
struct Servant {
  const char *name;
  starsolve_code (*solve)(const Servant *servant, const Recipe *recipe, const starsolve_options *options,
                          starsolve_result *result, starsolve_error *error);
  const void *context;
};

/* As search_solve, which it is outside a cluster. */
starsolve_code cluster_solve(Problem *problem, const Recipe *recipe, const starsolve_options *options,
                             starsolve_result *result, starsolve_error *error);

/* `servants` ends with a NULL name. */
starsolve_code cluster_serve(const Servant *servants, const volatile sig_atomic_t *cancel, starsolve_error *error);

#endif
