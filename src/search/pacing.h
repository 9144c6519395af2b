/* How fast the limit rises, and how effort divides between heuristics and proof. Neither affects soundness. */
#ifndef STARSOLVE_PACING_H
#define STARSOLVE_PACING_H

#include "search/proof.h"

typedef struct {
  double elapsed, left;    /* seconds of search so far, and to the time limit */
  double improved;         /* `elapsed` when a heuristic last found a better solution */
  double nodes_per_second; /* of all workers, were they only to search */
} Pace;

/* The logarithm of the tree's growth for each unit of the limit, or zero if it has not grown. A round without nodes
 * is none. */
double pacing_growth_rate(Round before, Round last);

/* How far past the last limit the tree should be `growth` times as large. At least one. */
int64_t pacing_step(Round before, Round last, double growth);

/* Above the lower bound, and at most `highest`. */
int64_t pacing_next_limit(const Proof *proof, int64_t highest);

/* The part of a searching worker's time that heuristics get. */
double pacing_heuristic_share(const Proof *proof, Pace pace);

#endif
