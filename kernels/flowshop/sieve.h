/* A few table look-ups that rule out most of a node's children before the one-machine bound is computed.
 *
 * Number the machines from a side's own end. A job may come next there exactly if, for all machines from < to, its
 * time on machines `from` to `to` - 1 fits in the room latest[to] - edge[from]. For one such stretch, the jobs that fit
 * are a set that depends on the room alone. A sieve is some stretches that rule out many jobs together. What passes it
 * is still bounded, so each worker may choose its own, on nodes that it has met, and the tree stays the same. */
#ifndef STARSOLVE_SIEVE_H
#define STARSOLVE_SIEVE_H

#include "kernels/flowshop/shop.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { SIEVE_STRETCHES = 32, SIEVE_SPECIMENS = 256 };

typedef struct {
  int from, to;
} Stretch;

typedef struct {
  int count;
  Stretch stretches[SIEVE_STRETCHES];
  double unscheduled, passing; /* of a specimen's jobs, on average */
} Sieve;

/* Where other bounds are needed this one rules out little, and few jobs are quicker to bound than to sift,
 * unless a warp pools its trials. */
static inline bool sieve_may_pay(const Shop *shop) {
  return !shop->pair_count && shop->machines > 1 && shop->jobs > shop->machines;
}

/* Chooses a sieve for each side. A stretch must rule out `least_gain` more jobs of the average specimen. A family
 * without children is a specimen for both sides; of any other, the first child is one for its own side. False without
 * memory. */
bool sieve_choose(const Shop *shop, int64_t limit, const Families *specimens, double least_gain, Sieve sieves[2]);

/* A room's level is min(max(room - base, 0), span) * factor, cut to its highest bits. The span is at least the number
 * of levels. */
typedef struct {
  uint32_t base, span, factor;
} SieveScale;

/* Gives each job the level of its own time, for products of `bits` bits and `levels` levels. A level never falls as
 * the room grows, so a job that fits has at most the room's level. */
SieveScale sieve_scale(const Shop *shop, int side, Stretch stretch, int bits, int levels, uint8_t *job_levels);

#ifdef __cplusplus
}
#endif
#endif
