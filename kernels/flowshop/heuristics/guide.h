/* How a beam ranks its nodes, on any device.
 *
 * A node's rank estimates the makespan that it leads to: a weighted sum of its front, back and work, plus a multiple
 * of its bound and the prices of the jobs that it has placed. The weights stand for the chance that the critical path
 * meets each machine. They favour the machines with the highest load (front + work + back) in the beam, and while
 * many jobs are left they tilt towards the first machines at the front and the last at the back. Work weighs more
 * than 1 in all, because jobs that are still to be placed will add idle time. */
#ifndef STARSOLVE_HEURISTICS_GUIDE_H
#define STARSOLVE_HEURISTICS_GUIDE_H

#include <math.h>

#include "kernels/flowshop/shop.h"

#ifdef __CUDACC__
#define ANY_DEVICE static inline __host__ __device__
#else
#define ANY_DEVICE static inline
#endif

/* A node has these rows of times, each by machine. */
enum { WORK = BACK + 1, NODE_ROWS };

/* An _EARLY trait adds to the one before it in proportion to the share of the jobs that is left. */
typedef enum {
  TRAIT_REACH, /* the logarithm of the shortfall in load, in mean times, at which a weight starts to fall */
  TRAIT_REACH_EARLY,
  TRAIT_FALL,      /* the power by which the sides' weights then fall */
  TRAIT_WORK_FALL, /* and by how much more those of the work do */
  TRAIT_WORK,      /* the work's total weight */
  TRAIT_WORK_EARLY,
  TRAIT_TILT,
  TRAIT_TILT_EARLY,
  TRAIT_BOUND, /* the logarithm of the bound's weight */
  TRAIT_BOUND_EARLY,
  TRAIT_UNEVEN, /* the reward for placing a job whose times differ much, and which would be hard to fit later */
  TRAIT_SLOPE,  /* for placing at the front a job whose times rise along the machines, and the reverse */
  TRAIT_COUNT
} Trait;

typedef struct {
  float traits[TRAIT_COUNT];
  float mean_time; /* positive */
} Guide;

typedef struct {
  float rows[NODE_ROWS][(MAX_MACHINES + 15) / 16 * 16]; /* padded for vector loads */
  float bound, price;
} Weights;

ANY_DEVICE float trait_at(const Guide *guide, Trait trait, float left) {
  return guide->traits[trait] + guide->traits[trait + 1] * left;
}

/* Machine k's weights before scaling. `shortfall` is how far its load lies under the highest. */
ANY_DEVICE void weigh_machine(const Guide *guide, float left, int k, int machines, float shortfall, Weights *weights) {
  const float distance = logf(1 + shortfall / (guide->mean_time * expf(trait_at(guide, TRAIT_REACH, left))));
  const float fall = guide->traits[TRAIT_FALL] * distance;
  const float tilt = trait_at(guide, TRAIT_TILT, left) * (((float)k + 0.5F) / (float)machines - 0.5F);
  weights->rows[FRONT][k] = expf(-fall - tilt);
  weights->rows[BACK][k] = expf(-fall + tilt);
  weights->rows[WORK][k] = expf(-fall - guide->traits[TRAIT_WORK_FALL] * distance);
}

ANY_DEVICE void scale_row(const Guide *guide, float left, int row, int machines, Weights *weights) {
  float sum = 0;
  for (int k = 0; k < machines; k++) sum += weights->rows[row][k];
  const float scale = (row == WORK ? trait_at(guide, TRAIT_WORK, left) : 1) / sum;
  for (int k = 0; k < machines; k++) weights->rows[row][k] *= scale;
}

/* A heavier bound would leave the other terms too few bits in 16-bit lanes. */
ANY_DEVICE void weigh_rest(const Guide *guide, float left, Weights *weights) {
  weights->bound = fminf(8, expf(trait_at(guide, TRAIT_BOUND, left)));
  weights->price = left;
}

#endif
