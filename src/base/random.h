/* SplitMix64: seeded, and the same on every machine. */
#ifndef STARSOLVE_RANDOM_H
#define STARSOLVE_RANDOM_H

#include <stdint.h>

static inline uint64_t random_next(uint64_t *state) {
  uint64_t z = *state += 0x9e3779b97f4a7c15U;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
  z = (z ^ z >> 27) * 0x94d049bb133111ebU;
  return z ^ z >> 31;
}

/* In [0, bound). */
static inline int random_below(uint64_t *state, int bound) {
  return (int)((random_next(state) >> 32) * (uint64_t)bound >> 32);
}

/* In [0, 1). */
static inline double random_fraction(uint64_t *state) { return (double)(random_next(state) >> 11) * 0x1p-53; }

#endif
