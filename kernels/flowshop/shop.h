/* A flow shop as the kernels see it, with the method that shapes its tree.
 *
 * A node fixes a prefix and a suffix of the order. For each machine k it holds `front[k]`, when the prefix ends
 * there; `back[k]`, how long the suffix takes from there; and `work[k]`, the time of the unscheduled jobs. */
#ifndef STARSOLVE_SHOP_H
#define STARSOLVE_SHOP_H

#include "kernels/frontier.h"
#include "starsolve/flowshop.h"

enum { MAX_JOBS = STARSOLVE_MAX_JOBS, MAX_MACHINES = STARSOLVE_MAX_MACHINES };

/* A move is 2 * job + side. */
enum { FRONT, BACK };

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

  /* Identical jobs are placed in one order only: a job waits for its twin, the previous job with the same times.
   * A job without one has -1. */
  int16_t twin[MAX_JOBS];
  bool twins_sought, has_twins;

  /* The two-machine bound. A node of depth d uses the first pairs_at[d] pairs. */
  int pair_count;
  MachinePair *pairs;
  PairJob *pair_jobs; /* [pair][position in Johnson's order] */
  uint16_t pairs_at[MAX_JOBS + 1];
} Shop;

/* Sets up the plainest method. `instance` must be valid, and outlive the Shop. Returns NULL without memory. */
Shop *shop_create(const starsolve_flowshop *instance, uint32_t horizon);
void shop_free(Shop *shop);

/* Lists every pair of machines, the strongest at the root first, and uses them all. False without memory. */
bool shop_add_pairs(Shop *shop);
/* Returns whether that changes anything. */
bool shop_use_twins(Shop *shop, bool use);
/* Whether a search under `limit` needs 32-bit lanes. */
bool shop_needs_wide(const Shop *shop, int64_t limit);

static inline uint32_t shop_stride(const Shop *shop) { return FAMILY_PATH + (uint32_t)shop->jobs; }

#endif
