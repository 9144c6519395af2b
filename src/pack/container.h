/* The container as the solver sees it: centred on the origin, and scaled so that a disc's radius is about 1. */
#ifndef STARSOLVE_PACK_CONTAINER_H
#define STARSOLVE_PACK_CONTAINER_H

#include "pack/pack.h"

enum { MAX_WALLS = 4 };

typedef struct {
  PackProblem problem;
  int walls;
  double normals[MAX_WALLS][3]; /* outward, then 1 for the radius */
  double inradius, side, area;
} Container;

/* The variables are each disc's x and y, then the radii or the common one. */
static inline int radius_variable(const PackProblem *p, int disc) { return 2 * p->count + (p->free_radii ? disc : 0); }
static inline int pack_variables(const PackProblem *p) { return radius_variable(p, p->count - 1) + 1; }

static inline double square_distance(const double *a, const double *b) {
  return (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]);
}

Container container_for(const PackProblem *problem);
/* From a point to the nearest wall; negative outside. */
double container_clearance(const Container *c, const double *point);
/* Turns any values into a packing, with little loss if they nearly are one. Returns the score of pack_solve. */
double container_fit(const Container *c, double *values);
/* Of values that are a packing. It leaves room for rounding, here and when they are printed. */
void container_export(const Container *c, const double *values, Disc *discs);

/* A start for a restart. */
void pack_scatter(const Container *c, uint64_t seed, double *values);
/* Replaces a packing of equal discs with the best honeycomb, if that beats its score. Returns the score. `scratch` is
 * as large as `values`. */
double pack_try_honeycombs(const Container *c, double score, double *values, double *scratch);

#endif
