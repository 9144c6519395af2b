#include "pack/container.h"

#include <math.h>

#include "starsolve/admm_operators.h"

static const double USUAL_DENSITY = 0.8, ROUNDING_ROOM = 4e-15;

Container container_for(const PackProblem *problem) {
  const double sine = sqrt(3) / 2, area = problem->count * M_PI / USUAL_DENSITY;
  if (problem->shape == PACK_SQUARE)
    return (Container){*problem, 4, {{0, -1, 1}, {1, 0, 1}, {0, 1, 1}, {-1, 0, 1}}, sqrt(area) / 2, sqrt(area), area};
  const double side = sqrt(2 * area / sine);
  return (Container){*problem, 3, {{0, -1, 1}, {sine, 0.5, 1}, {-sine, 0.5, 1}}, side * sine / 3, side, area};
}

static double along(const double *normal, const double *point) { return normal[0] * point[0] + normal[1] * point[1]; }

double container_clearance(const Container *c, const double *point) {
  double reach = -INFINITY;
  for (int wall = 0; wall < c->walls; wall++) reach = fmax(reach, along(c->normals[wall], point));
  return c->inradius - reach;
}

/* Centres the points in the container, and scales them until the nearest two discs touch and the outermost touch walls.
 */
static double fit_equal(const Container *c, double *values) {
  double *end = values + 2 * c->problem.count, nearest = INFINITY, shift[2] = {0}, reach = 0;
  for (int wall = 0; wall < c->walls; wall++) {
    double extent = -INFINITY;
    for (const double *p = values; p < end; p += 2) extent = fmax(extent, along(c->normals[wall], p));
    for (int axis = 0; axis < 2; axis++) shift[axis] += 2 * extent * c->normals[wall][axis] / c->walls;
  }
  for (double *p = values; p < end; p++) *p -= shift[(p - values) % 2];
  for (const double *p = values; p < end; p += 2) {
    reach = fmax(reach, c->inradius - container_clearance(c, p));
    for (const double *q = values; q < p; q += 2)
      if (square_distance(p, q) < nearest) nearest = square_distance(p, q);
  }
  const double radius = c->problem.count > 1 ? sqrt(nearest) / 2 : 1;
  const double scale = reach + radius > 0 ? c->inradius / (reach + radius) : 0;
  for (double *p = values; p < end; p++) *p *= scale;
  *end = radius * scale;
  return -*end / c->side;
}

/* The largest radius at this disc's centre that keeps clear of the walls, and of every other disc or its share of the
 * way to it. */
static double room_at(const Container *c, const double *values, int disc, bool share) {
  const double *radii = values + 2 * c->problem.count, *centre = values + 2 * disc;
  double room = fmin(container_clearance(c, centre), share ? radii[disc] : INFINITY);
  for (int other = 0; other < c->problem.count; other++) {
    const double square = square_distance(centre, values + 2 * other), reach = room + radii[other];
    if (other == disc || square >= reach * reach) continue;
    const double distance = sqrt(square);
    room = share && other > disc ? distance * room / reach : distance - radii[other];
    if (room <= 0) break;
  }
  return fmax(room, 0);
}

/* Each disc shrinks until it is clear of those before it and of the later ones' centres. Then each grows. */
static double fit_free(const Container *c, double *values) {
  const int count = c->problem.count;
  double *radii = values + 2 * count, area = 0;
  for (int i = 0; i < count; i++) {
    const double scale = fmin(1, c->inradius / (c->inradius - container_clearance(c, values + 2 * i)));
    for (int axis = 0; axis < 2; axis++) values[2 * i + axis] *= scale;
    radii[i] = fmax(radii[i], 0);
  }
  for (int i = 0; i < count; i++) radii[i] = room_at(c, values, i, true);
  for (int i = 0; i < count; i++) radii[i] = room_at(c, values, i, false);
  for (int i = 0; i < count; i++) area += M_PI * radii[i] * radii[i];
  return -area / c->area;
}

double container_fit(const Container *c, double *values) {
  /* A run that diverged leaves anything. */
  for (int i = 0; i < pack_variables(&c->problem); i++)
    values[i] = isnan(values[i]) ? 0 : starsolve_clamp(values[i], -100 * c->side, 100 * c->side);
  return c->problem.free_radii ? fit_free(c, values) : fit_equal(c, values);
}

void container_export(const Container *c, const double *values, Disc *discs) {
  const double scale = (1 - 2 * ROUNDING_ROOM) / c->side;
  for (int i = 0; i < c->problem.count; i++)
    discs[i] = (Disc){0.5 + values[2 * i] * scale, c->inradius / c->side + values[2 * i + 1] * scale,
                      fmax(values[radius_variable(&c->problem, i)] * scale - ROUNDING_ROOM, 0)};
}
