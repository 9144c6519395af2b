/* Finds the cheapest method for a round, by sampling each one's tree. */
#ifndef STARSOLVE_PLAN_RACE_H
#define STARSOLVE_PLAN_RACE_H

#include "flowshop/plan_sample.h"

/* A method, in terms of a shop that lists every pair that may be chosen. Unused parts are zero. */
typedef struct {
  int inserting, dominance;
  SideRule sides;
  int pair_count, pairs[SAMPLED_PAIRS];
  int shallow, deep_pairs; /* from depth `shallow` on, only the first `deep_pairs` are used */
} Choice;

typedef struct {
  int64_t limit;
  bool may_dominate, may_insert;
  int64_t guess; /* plan_guess, or 0 until that is needed */
} Race;

/* The two-machine bound on the first `pair_count` pairs, at every depth. */
Choice plan_usual_choice(int pair_count);

/* The shop must have pairs, and at most SAMPLED_JOBS jobs. False without memory. */
bool plan_race(const Shop *shop, Race *race, Choice *choice);

#endif
