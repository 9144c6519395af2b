/* Discs in the unit square, or in the equilateral triangle on its base. A client of starsolve/admm.h. */
#ifndef STARSOLVE_PACK_H
#define STARSOLVE_PACK_H

#include <stdio.h>

#include "starsolve/admm.h"

enum { PACK_MAX_DISCS = 20000 };

typedef enum { PACK_SQUARE, PACK_TRIANGLE } PackShape;

typedef struct {
  int count;
  PackShape shape;
  bool free_radii; /* cover the most area, instead of finding the largest common radius */
  bool rough;      /* end with the restarts */
} PackProblem;

typedef struct {
  double x, y, radius;
} Disc;

starsolve_admm_options pack_default_options(const PackProblem *problem);
/* Fills `discs` with a checked packing, whatever the status. On success the caller frees `result`. Its score, as that
 * of the progress, is minus the radius, or with free radii minus the density. */
starsolve_code pack_solve(const PackProblem *problem, const starsolve_admm_options *options, Disc *discs,
                          starsolve_admm_result *result, starsolve_error *error);

/* Shares no code with the solver. It fails unless every disc is inside and no two overlap, with no tolerance. */
starsolve_code pack_check(const PackProblem *problem, const Disc *discs, starsolve_error *error);
/* The share of the container that the discs cover. */
double pack_density(const PackProblem *problem, const Disc *discs);

void pack_write_csv(FILE *file, const PackProblem *problem, const Disc *discs);
void pack_write_svg(FILE *file, const PackProblem *problem, const Disc *discs);

#endif
