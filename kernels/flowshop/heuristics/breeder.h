/* Finds a guide that suits the instance: the few best so far are kept, and each run tries a variation of one. */
#ifndef STARSOLVE_HEURISTICS_BREEDER_H
#define STARSOLVE_HEURISTICS_BREEDER_H

#include <string.h>

#include "base/random.h"
#include "kernels/flowshop/heuristics/guide.h"

enum { FOUNDERS = 4, KEPT_GUIDES = 4 };

/* The founders were fitted to uniform times, at 50x20, 200x20, 100x10 and 100x60. */
static const struct {
  float founders[FOUNDERS], spread, least, most;
} TRAIT_RANGES[TRAIT_COUNT] = {
    [TRAIT_REACH] = {{0.5F, 0.8F, 0.9F, 2.8F}, 0.7F, -3, 5},
    [TRAIT_REACH_EARLY] = {{0.6F, 2, -1.2F, 1.9F}, 0.7F, -4, 5},
    [TRAIT_FALL] = {{0.6F, 1.6F, 0.6F, 1}, 0.4F, 0, 4},
    [TRAIT_WORK_FALL] = {{0.35F, 0.7F, 1.3F, 1}, 0.3F, 0, 3},
    [TRAIT_WORK] = {{1.6F, 1.2F, 1.25F, 1.6F}, 0.1F, 0.8F, 2.5F},
    [TRAIT_WORK_EARLY] = {{-0.55F, 0.1F, -0.24F, -0.38F}, 0.15F, -1.5F, 1},
    [TRAIT_TILT] = {{0.4F, 0.7F, 1.2F, 0}, 0.8F, -3, 6},
    [TRAIT_TILT_EARLY] = {{4.6F, 1.7F, 1.2F, 6.7F}, 1.2F, -3, 12},
    [TRAIT_BOUND] = {{0.2F, 4.1F, 3.4F, -0.5F}, 0.8F, -4, 7},
    [TRAIT_BOUND_EARLY] = {{-1.9F, -5, -3.7F, -3.2F}, 1, -10, 2},
    [TRAIT_UNEVEN] = {{0.5F, 0.1F, -0.15F, 0.7F}, 0.3F, -2, 3},
    [TRAIT_SLOPE] = {{-0.15F, 0.35F, -0.2F, 0}, 0.2F, -2, 2},
};

typedef struct {
  int count;
  float traits[KEPT_GUIDES][TRAIT_COUNT];
  double scores[KEPT_GUIDES]; /* the lower the better */
} Breeder;

/* Roughly normal. */
static inline float random_bell(uint64_t *random) {
  double sum = 0;
  for (int i = 0; i < 3; i++) sum += random_fraction(random);
  return (float)(2 * sum - 3);
}

/* Scores are noisy, so a variation also leans towards a founder, which keeps the traits from wandering off. */
static inline void breeder_propose(const Breeder *breeder, uint64_t *random, float *traits) {
  if (breeder->count < FOUNDERS) {
    for (int t = 0; t < TRAIT_COUNT; t++) traits[t] = TRAIT_RANGES[t].founders[breeder->count];
    return;
  }
  const int a = random_below(random, breeder->count), b = random_below(random, breeder->count);
  const float *parent = breeder->traits[breeder->scores[a] <= breeder->scores[b] ? a : b];
  const int founder = random_below(random, FOUNDERS);
  const float size = (float)random_fraction(random);
  for (int t = 0; t < TRAIT_COUNT; t++) {
    const float change =
        TRAIT_RANGES[t].spread * random_bell(random) + (TRAIT_RANGES[t].founders[founder] - parent[t]) / 5;
    traits[t] = fminf(TRAIT_RANGES[t].most, fmaxf(TRAIT_RANGES[t].least, parent[t] + size * change));
  }
}

static inline void breeder_learn(Breeder *breeder, const float *traits, double score) {
  int worst = 0;
  for (int i = 1; i < breeder->count; i++) worst = breeder->scores[i] > breeder->scores[worst] ? i : worst;
  if (breeder->count < KEPT_GUIDES)
    worst = breeder->count++;
  else if (score > breeder->scores[worst])
    return;
  memcpy(breeder->traits[worst], traits, sizeof breeder->traits[worst]);
  breeder->scores[worst] = score;
}

#endif
