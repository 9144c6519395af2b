/* One run of beam search (Libralesso, Focke, Secardin and Jost, 2022), on any device.
 *
 * A run places some jobs between a fixed prefix and suffix, one job a level. A whole level branches on the side where
 * a sample of its nodes has fewer children, prunes by the one-machine bound and keeps the best `width` children. */
#ifndef STARSOLVE_HEURISTICS_BEAM_H
#define STARSOLVE_HEURISTICS_BEAM_H

#include "kernels/flowshop/heuristics/guide.h"

enum { SET_WORDS = MAX_JOBS / 32 + 1, JOB_BITS = 11, JOB_MASK = (1 << JOB_BITS) - 1 };

typedef struct {
  uint32_t most;     /* the largest bound that survives */
  uint32_t relief;   /* its next rise */
  int strict_levels; /* how many were passed before the first rise */
} Limit;

/* A level that loses every child is tried again under a looser limit, so that each run ends in a schedule. */
ANY_DEVICE void limit_relax(Limit *limit, int level) {
  if (level < limit->strict_levels) limit->strict_levels = level;
  limit->most = limit->relief < INT32_MAX - limit->most ? limit->most + limit->relief : INT32_MAX;
  limit->relief *= 2;
}

typedef struct {
  uint32_t width;
  int levels;
  Limit limit;
  Guide guide;
  uint32_t root[NODE_ROWS][MAX_MACHINES];
  uint32_t jobs[SET_WORDS]; /* those to place */
  float prices[2][MAX_JOBS];
  uint16_t twin[MAX_JOBS]; /* a job with the same times that must be placed first, else the job itself */
} Course;

/* The share of the jobs that is left once `level` has placed its own. */
ANY_DEVICE float share_left(const Course *course, int level) {
  return (float)(course->levels - 1 - level) / (float)course->levels;
}

typedef struct {
  int strict_levels;
  Move moves[MAX_JOBS]; /* by level */
} Outcome;

typedef struct {
  uint32_t first_width; /* a narrower beam would be no faster */
  /* Leaves `*beam` NULL, with no fault, where memory is short. */
  Fault (*open)(const Shop *shop, const void *device, void **beam);
  /* Between runs, tries to make room for `width` nodes a level. `*room` may be any number, even zero. */
  Fault (*reserve)(void *beam, uint32_t width, uint32_t *room);
  /* The course stays as it is until the run has ended. */
  Fault (*begin)(void *beam, const Course *course);
  /* Works for a millisecond or less, or for one level on a GPU. Fills `outcome` as it ends. */
  Fault (*advance)(void *beam, Outcome *outcome, bool *ended);
  void (*close)(void *beam);
} BeamKernel;

extern const BeamKernel flowshop_cpu_beam;  /* its device is a Ranker */
extern const BeamKernel flowshop_cuda_beam; /* its device is a stream */

#endif
