#include "pack/graph.h"

#include <math.h>

#include "admm/kind.h"
#include "runtime/memory.h"

static const double NEAR = 1.2; /* a gap, where a radius is about 1 */

STARSOLVE_ADMM_DECLARE_KERNELS(pack_area);
static const starsolve_admm_kind area = {
    .name = "area", ADMM_KERNELS_OF(pack_area), .parameters = 1, .nonconvex = true};

static bool are_within(const PackProblem *p, const double *values, int i, int j, double gap) {
  const double reach = values[radius_variable(p, i)] + values[radius_variable(p, j)] + gap;
  return square_distance(values + 2 * i, values + 2 * j) < reach * reach;
}

double pack_overlap(const PackProblem *p, const double *values) {
  double deepest = 0;
  for (int i = 0; i < p->count; i++)
    for (int j = 0; j < i; j++)
      if (are_within(p, values, i, j, 0))
        deepest = fmax(deepest, values[radius_variable(p, i)] + values[radius_variable(p, j)] -
                                    sqrt(square_distance(values + 2 * i, values + 2 * j)));
  return deepest;
}

static int *list_disc(const PackProblem *p, int disc, int *edges) {
  *edges++ = 2 * disc;
  *edges++ = 2 * disc + 1;
  *edges++ = radius_variable(p, disc);
  return edges;
}

/* With no `edges` it only counts. */
static int list_pairs(const PackProblem *p, const double *near, int *edges) {
  int count = 0;
  for (int i = 0; i < p->count; i++)
    for (int j = i + 1; j < p->count; j++) {
      if (near && !are_within(p, near, i, j, NEAR)) continue;
      if (edges) edges = list_disc(p, j, list_disc(p, i, edges));
      count++;
    }
  return count;
}

starsolve_code pack_graph(const Container *c, const double *near, PackGraph *g, Arena **memory,
                          starsolve_error *error) {
  const PackProblem *p = &c->problem;
  const int count = list_pairs(p, near, NULL);
  TRY(memory_check(6. * count * (2 * sizeof(int) + sizeof(double)), error, "the graph of all pairs"));
  int *discs = arena_allocate(memory, p->count, 3 * sizeof(int)),
      *radii = arena_allocate(memory, p->count, sizeof(int));
  int *pairs = arena_allocate(memory, count, 6 * sizeof(int));
  if (!discs || !radii || !pairs) return OUT_OF_MEMORY(error);
  list_pairs(p, near, pairs);
  for (int i = 0; i < p->count; i++) {
    list_disc(p, i, discs + 3 * i);
    radii[i] = radius_variable(p, i);
  }
  /* The common radius is pushed in proportion to the discs, so that a contact bears about the same for any number. */
  *g = (PackGraph){.graph = {pack_variables(p), 2 + c->walls, g->groups},
                   .wall = {-INFINITY, c->inradius},
                   .gain = {p->free_radii ? c->inradius : 0, -p->count},
                   .gain_weight = p->free_radii ? 1 : p->count};
  g->groups[0] = (starsolve_admm_group){
      .kind = starsolve_admm_kind_of(STARSOLVE_ADMM_NO_OVERLAP), .count = count, .variables = pairs};
  g->groups[1] =
      (starsolve_admm_group){.kind = p->free_radii ? &area : starsolve_admm_kind_of(STARSOLVE_ADMM_QUADRATIC),
                             .count = p->free_radii ? p->count : 1,
                             .variables = radii,
                             .parameters = g->gain,
                             .same_parameters = true,
                             .weights = &g->gain_weight,
                             .same_weights = true};
  for (int wall = 0; wall < c->walls; wall++)
    g->groups[2 + wall] = (starsolve_admm_group){.kind = starsolve_admm_kind_of(STARSOLVE_ADMM_RANGE),
                                                 .count = p->count,
                                                 .arity = 3,
                                                 .variables = discs,
                                                 .parameters = g->wall,
                                                 .same_parameters = true,
                                                 .coefficients = c->normals[wall],
                                                 .same_coefficients = true};
  return STARSOLVE_OK;
}
