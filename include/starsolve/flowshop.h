/* The permutation flow shop, minimising the makespan. A solution is an order of the jobs, numbered from 0. */
#ifndef STARSOLVE_FLOWSHOP_H
#define STARSOLVE_FLOWSHOP_H

#include "starsolve/search.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { STARSOLVE_MAX_JOBS = 2000, STARSOLVE_MAX_MACHINES = 200 };
/* The most that starsolve_flowshop_horizon may be. */
#define STARSOLVE_MAX_HORIZON 2000000000

typedef struct {
  int jobs, machines;
  const uint32_t *times; /* times[job * machines + machine] */
} starsolve_flowshop;

typedef enum { STARSOLVE_BOUND_AUTO, STARSOLVE_BOUND_ONE_MACHINE, STARSOLVE_BOUND_TWO_MACHINE } starsolve_bound;
typedef enum { STARSOLVE_BRANCH_DYNAMIC, STARSOLVE_BRANCH_FORWARD } starsolve_branch;

/* All zeros gives the defaults. */
typedef struct {
  starsolve_bound bound;
  starsolve_branch branch;
  starsolve_pipeline pipeline;
  starsolve_arrangement arrangement;
} starsolve_flowshop_method;

/* A value that no order's makespan exceeds. */
STARSOLVE_API int64_t starsolve_flowshop_horizon(const starsolve_flowshop *shop);

/* Refuses an instance beyond the limits above. */
STARSOLVE_API starsolve_code starsolve_flowshop_validate(const starsolve_flowshop *shop, starsolve_error *error);

/* Evaluates an order with code that shares nothing with the search, and refuses one that is no permutation.
 * `ends`, unless NULL, gets each operation's end, indexed like `times`. */
STARSOLVE_API starsolve_code starsolve_flowshop_check(const starsolve_flowshop *shop, const int *order,
                                                      int64_t *makespan, int64_t *ends, starsolve_error *error);

/* On success the caller frees `result` with starsolve_result_free. */
STARSOLVE_API starsolve_code starsolve_flowshop_solve(const starsolve_flowshop *shop,
                                                      const starsolve_flowshop_method *method,
                                                      const starsolve_options *options, starsolve_result *result,
                                                      starsolve_error *error);

#ifdef __cplusplus
}
#endif
#endif
