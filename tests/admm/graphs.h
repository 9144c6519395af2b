/* Random graphs, and the iteration as a textbook writes it. The tests run on whatever workers the environment gives. */
#ifndef STARSOLVE_TESTS_ADMM_GRAPHS_H
#define STARSOLVE_TESTS_ADMM_GRAPHS_H

#include "base/support.h"
#include "starsolve/admm.h"
#include "tests/runtime/harness.h"

enum { KINDS = STARSOLVE_ADMM_NO_OVERLAP + 1 };

double uniform(uint64_t *seed, double low, double high);
/* Zeroed, and kept until finish_tests. */
void *scratch(int count, size_t size);
/* Returns the exit status. */
int finish_tests(void);

starsolve_admm_result must_solve(const starsolve_admm_graph *graph, starsolve_admm_options options);

/* `count` factors with random numbers. Kinds that take any arity get from 1 to `widest` edges. A factor's variables lie
 * near its own place among the `variables`, but for a few; with 0 of those, every edge has its own. */
starsolve_admm_group random_group(uint64_t *seed, starsolve_admm_common kind, int count, int widest, int variables);
/* A group of each kind in `groups`, and one with a factor wider than a GPU's tile. */
starsolve_admm_graph random_graph(uint64_t *seed, int variables, starsolve_admm_group *groups);
/* Without `x` and `rho`. */
starsolve_admm_factor factor_of(const starsolve_admm_group *group, int factor, int *first_edge);

/* The solver must follow the textbook for some iterations, by the plain and the three-weight method, from a random
 * point. Returns its number of blocks. */
int check_iterations(uint64_t *seed, const starsolve_admm_graph *graph, double gpu_share);

#endif
