/* The state of a proof, whatever runs it: the incumbent, the bound, and the round that is under way.
 *
 * Invariant: no solution costs less than `lower_bound`, and each one under proof_limit lies below a family in
 * the reserve or with a worker. So a round that runs out of families raises the bound to that limit. */
#ifndef STARSOLVE_PROOF_H
#define STARSOLVE_PROOF_H

#include "search/problem.h"
#include "search/reserve.h"

typedef struct {
  int64_t limit;
  uint64_t nodes;
} Round;

/* One of the parts that a round was split into. */
typedef struct {
  uint64_t split;         /* random */
  uint32_t number, count; /* from 1 */
} Part;

enum { MAX_SPLITS = 8, MAX_PARTS = 100000 };

/* A whole proof has been through no split. The invariant holds only of all the parts together. */
typedef struct {
  int splits;
  Part parts[MAX_SPLITS]; /* the outermost first */
} Lineage;

/* Estimates of what the other ranks of a cluster do. Only progress and pacing use them. */
typedef struct {
  uint64_t nodes; /* of this round, that the proof has not counted yet */
  double nodes_per_second;
} Elsewhere;

typedef struct {
  Problem *problem;
  const starsolve_options *options;

  int *solution;
  int64_t best, lower_bound;
  const char *finder; /* of `solution`, until progress has reported it */

  Round round;      /* with the limit that it began under */
  Round earlier[2]; /* the last two that ended, the latest first */
  Goal goal;
  Reserve reserve;
  uint64_t nodes, solutions;
  bool done; /* in a part, only that it has no family left */
  Lineage lineage;

  bool shared; /* other ranks may hold families, so running out of them here does not end the round */
  Elsewhere elsewhere;

  starsolve_code code; /* of the first failure, which ends the proof */
  starsolve_error *error;
  int *scratch;
} Proof;

starsolve_code proof_open(Proof *proof, Problem *problem, const starsolve_options *options, starsolve_error *error);
void proof_close(Proof *proof);

/* Each of these records a failure in `code`. */
__attribute__((format(printf, 2, 3))) void proof_fail(Proof *proof, const char *format, ...);
/* Checks a solution, then keeps it if it is the best so far. A path is listed instead if that is the goal. */
void proof_offer(Proof *proof, const int *solution, int64_t cost, const char *finder);
void proof_offer_path(Proof *proof, const Move *path, int64_t cost);
/* Checks a solution, then passes it to `on_solution`. */
void proof_list(Proof *proof, const int *solution, int64_t cost);
/* Suits the problem to the round. Returns whether that has a tree. */
bool proof_prepare(Proof *proof);
/* For a family that has just been made: counts and offers its node, if the problem has Findings and that is one. */
void proof_take_finding(Proof *proof, const Move *family);
/* Puts the next round's root in the reserve, or sets `done`. */
void proof_begin_round(Proof *proof);
/* For when no family is left, or proof_round_is_moot. Begins the next round. */
void proof_end_round(Proof *proof);

static inline int64_t proof_limit(const Proof *proof) {
  return proof->goal == GOAL_IMPROVE && proof->best < proof->round.limit ? proof->best : proof->round.limit;
}

static inline bool proof_round_is_moot(const Proof *proof) {
  return proof->goal == GOAL_IMPROVE && proof->best <= proof->lower_bound;
}

static inline Goal proof_counting_goal(const Proof *proof) {
  return proof->options->on_solution ? GOAL_LIST : GOAL_COUNT;
}

static inline bool proof_uses_heuristics(const Proof *proof) {
  return proof->options->below == STARSOLVE_NONE && proof->goal == GOAL_IMPROVE;
}

#endif
