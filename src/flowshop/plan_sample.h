/* Estimates what a method would cost, from a seeded sample of its tree. No clock is read. */
#ifndef STARSOLVE_PLAN_SAMPLE_H
#define STARSOLVE_PLAN_SAMPLE_H

#include "kernels/flowshop/shop.h"

enum { SAMPLED_JOBS = 200, SAMPLED_PAIRS = 400 };

/* Sums over samples, each counted by its width. */
typedef struct {
  double width;
  double nodes[SAMPLED_JOBS];  /* by depth */
  double votes[SAMPLED_PAIRS]; /* by pair: see Ballot */
  bool exact;                  /* the last sample was the whole tree */
} Census;

/* Follows up to `width` nodes at each depth, adds what it finds to `census`, and the nanoseconds that this should
 * have taken to `*spent`. False without memory. */
bool plan_sample(const Shop *shop, int64_t limit, int width, Census *census, double *spent);

/* The nanoseconds that a core's kernel should take for a node. */
double plan_node_cost(const Shop *shop, int depth, int pairs);

#endif
