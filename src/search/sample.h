/* Estimates the size of a tree by stochastic enumeration (Rubinstein, 2013). */
#ifndef STARSOLVE_SAMPLE_H
#define STARSOLVE_SAMPLE_H

#include "search/problem.h"

typedef struct {
  int64_t limit;
  uint64_t seed;
  int width;      /* nodes followed at each depth */
  double seconds; /* to give up after */
} Sampling;

/* The nodes below `family`, or in the whole tree if that is NULL. It is right on average, but mostly low. Negative
 * if time or memory ran out. */
double sample_nodes(const Problem *problem, const Move *family, Sampling sampling);

#endif
