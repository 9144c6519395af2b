/* A flow shop as the kernels see it, with the method that shapes its tree.
 *
 * A node fixes a prefix and a suffix of the order. For each machine k it holds `front[k]`, when the prefix ends
 * there; `back[k]`, how long the suffix takes from there; and `work[k]`, the time of the unscheduled jobs. */
#ifndef STARSOLVE_SHOP_H
#define STARSOLVE_SHOP_H

#include <stddef.h>

#include "kernels/frontier.h"
#include "starsolve/flowshop.h"

enum { MAX_JOBS = STARSOLVE_MAX_JOBS, MAX_MACHINES = STARSOLVE_MAX_MACHINES };

/* The largest shop that the insertion tree takes. */
enum { INSERTION_JOBS = 64, INSERTION_MACHINES = 32 };

/* A move is 2 * job + side. */
enum { FRONT, BACK };

enum { EVEN_WEIGHT = 16 };

/* How a node chooses its side under the two-machine bound. */
typedef enum { SIDES_LIGHTER, SIDES_FRONT, SIDES_BACK } SideRule;

/* A job on two machines: its times there, and the sum of its times on the machines between. */
typedef struct {
  uint32_t job, first, lag, second;
} PairJob;

typedef struct {
  int first, second;
} MachinePair;

typedef struct {
  int jobs, machines;
  const uint32_t *times; /* [job][machine] */
  /* The root. An empty side holds the least time that any job needs to reach, or to leave, the machine. */
  uint32_t head[MAX_MACHINES], tail[MAX_MACHINES], work[MAX_MACHINES];
  uint32_t longest_job, horizon, root_bound;
  bool wide;    /* 16-bit lanes are not proved safe */
  bool forward; /* branch only at the front */
  /* What a child at the front weighs when the node chooses its side, by the side of the last move. One at the back
   * weighs EVEN_WEIGHT, and so does every child where there are pairs. */
  uint32_t front_weight[2];

  /* Identical jobs are placed in one order only: a job waits for its twin, the previous job with the same times.
   * A job without one has -1. */
  int16_t twin[MAX_JOBS];
  bool twins_sought, has_twins;

  /* The two-machine bound. A node of depth d uses the first pairs_at[d] pairs, at least one. */
  int pair_count;
  MachinePair *pairs;
  PairJob *pair_jobs; /* [pair][position in Johnson's order] */
  uint16_t pairs_at[MAX_JOBS + 1];
  SideRule sides;
  bool dominance; /* only with pairs */

  int slack_shift; /* see bounds/slack.h */

  /* The tree of insertion/tree.h is searched instead, with moves and kernels of its own. */
  bool inserting;
  uint32_t share[INSERTION_JOBS];
} Shop;

/* A node's children, from a plain expansion. */
typedef struct {
  int count;
  Move moves[MAX_JOBS];
  uint32_t bounds[MAX_JOBS];
} Brood;

static inline void brood_add(Brood *brood, Move move, uint32_t bound) {
  brood->moves[brood->count] = move;
  brood->bounds[brood->count++] = bound;
}

/* Sets up the plainest method. `instance` must be valid, and outlive the Shop. Returns NULL without memory. */
Shop *shop_create(const starsolve_flowshop *instance, uint32_t horizon);
void shop_free(Shop *shop);

/* Lists every pair of machines, the strongest at the root first, uses them all, and raises the root's bound to theirs.
 * False without memory. */
bool shop_add_pairs(Shop *shop);
/* The same for only the pairs with the first or the last machine. */
bool shop_add_outer_pairs(Shop *shop);
/* Replaces the pairs with `count` of those of `source`, by index, and uses them all. False without memory. */
bool shop_copy_pairs(Shop *shop, const Shop *source, const int *chosen, int count);
/* Returns whether that changes anything. */
bool shop_use_twins(Shop *shop, bool use);
/* Whether a search under `limit` needs 32-bit lanes. */
bool shop_needs_wide(const Shop *shop, int64_t limit);

static inline const uint32_t *shop_times(const Shop *shop, int job) {
  return shop->times + (size_t)job * (size_t)shop->machines;
}

static inline uint32_t shop_stride(const Shop *shop) { return FAMILY_PATH + (uint32_t)shop->jobs; }

#endif
