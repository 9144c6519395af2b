/* Each operator, through its kernels, against the ellipsoid method on the factor's definition. */
#include <math.h>
#include <string.h>

#include "admm/graph.h"
#include "admm/kind.h"
#include "tests/admm/graphs.h"

enum { TRIALS = 40, MOST = 6, AREA = KINDS, STAGE };
static const double PENALTY = 300; /* above every multiplier here, so it is exact */

STARSOLVE_ADMM_DECLARE_KERNELS(pack_area);
STARSOLVE_ADMM_DECLARE_KERNELS(mpc_stage);

static double outside(double x, double lower, double upper) { return PENALTY * fmax(fmax(lower - x, x - upper), 0); }

static double definition(int kind, const starsolve_admm_factor *f, const double *x) {
  const double *p = f->parameters;
  double product = 0;
  for (int i = 0; i < f->arity; i++) product += f->coefficients[i] * x[i];
  switch (kind) {
    case STARSOLVE_ADMM_BOX:
      return outside(x[0], p[0], p[1]);
    case STARSOLVE_ADMM_QUADRATIC:
      return p[0] / 2 * x[0] * x[0] + p[1] * x[0];
    case STARSOLVE_ADMM_L1:
      return p[0] * fabs(x[0]);
    case STARSOLVE_ADMM_EQUALITY:
      return outside(product, p[0], p[0]);
    case STARSOLVE_ADMM_RANGE:
      return outside(product, p[0], p[1]);
    case STARSOLVE_ADMM_SQUARE:
      return p[0] / 2 * pow(product - p[1], 2);
    case STARSOLVE_ADMM_HINGE:
      return p[0] * fmax(0, 1 - product);
    case STARSOLVE_ADMM_NO_OVERLAP:
      return outside(hypot(x[3] - x[0], x[4] - x[1]), x[2] + x[5], INFINITY);
    case AREA:
      return outside(x[0], 0, p[0]) - x[0] * x[0];
    default:
      return outside(x[0], f->shared[1], f->shared[2]) + f->shared[0] * x[0] * x[0];
  }
}

static double objective(int kind, const starsolve_admm_factor *f, const double *x) {
  double sum = definition(kind, f, x);
  for (int i = 0; i < f->arity; i++) sum += f->rho[i] / 2 * pow(x[i] - f->x[i], 2);
  return sum;
}

/* The ellipsoid is x + axes * (the unit ball). It has at least two dimensions, of which the factor may ignore one. */
static double minimise(int kind, const starsolve_admm_factor *f, double *best) {
  const int n = f->arity > 1 ? f->arity : 2;
  double x[MOST] = {0}, axes[MOST][MOST] = {{0}}, least = INFINITY;
  memcpy(x, f->x, (size_t)f->arity * sizeof *x);
  for (int i = 0; i < n; i++) axes[i][i] = 30;
  for (int step = 0; step < 50 * n * n; step++) {
    const double here = objective(kind, f, x);
    if (here < least) memcpy(best, x, sizeof x);
    least = fmin(least, here);
    double slope[MOST] = {0}, norm = 0;
    for (int i = 0; i < n; i++) {
      double nudged[MOST];
      memcpy(nudged, x, sizeof x);
      nudged[i] += 1e-10;
      const double rise = objective(kind, f, nudged) - here;
      for (int j = 0; j < n; j++) slope[j] += axes[i][j] * rise;
    }
    for (int j = 0; j < n; j++) norm = hypot(norm, slope[j]);
    for (int i = 0; i < n && norm > 0; i++) {
      double along = 0;
      for (int j = 0; j < n; j++) along += axes[i][j] * slope[j] / norm;
      x[i] -= along / (n + 1);
      for (int j = 0; j < n; j++)
        axes[i][j] = n / sqrt(n * n - 1) * (axes[i][j] - (1 - sqrt((n - 1.) / (n + 1))) * along * slope[j] / norm);
    }
  }
  return least;
}

/* With a variable for each edge, the first plain iteration is the operator. */
static void check_kind(uint64_t *seed, int kind) {
  static const starsolve_admm_kind own[] = {{.name = "area", ADMM_KERNELS_OF(pack_area), .parameters = 1},
                                            {.name = "stage", ADMM_KERNELS_OF(mpc_stage)}};
  static const double terms[] = {0.7, -0.4, 0.9};
  starsolve_admm_group group =
      random_group(seed, kind < KINDS ? (starsolve_admm_common)kind : STARSOLVE_ADMM_L1, TRIALS, 4, 0);
  if (kind >= KINDS) {
    group.kind = &own[kind - KINDS];
    group.arity = 1;
    group.shared = terms;
    group.shared_count = COUNT_OF(terms);
  }
  const int edges = group_edges(&group);
  double *start = scratch(edges, sizeof(double)), *rho = scratch(edges, sizeof(double));
  starsolve_admm_options o = starsolve_admm_default_options();
  o.method = STARSOLVE_ADMM_PLAIN;
  o.rho = kind == AREA ? 8 : 1.5;
  o.adaptive = false;
  o.relaxation = 1;
  o.max_iterations = 1;
  o.values = start;
  for (int e = 0; e < edges; e++) {
    start[e] = kind == STARSOLVE_ADMM_NO_OVERLAP && e % 3 == 2 ? uniform(seed, 0.5, 1.5) : uniform(seed, -2, 2);
    rho[e] = o.rho * group.weights[e];
  }
  starsolve_admm_result result = must_solve(&(starsolve_admm_graph){edges, 1, &group}, o);
  for (int i = 0, first = 0; i < TRIALS; i++) {
    starsolve_admm_factor f = factor_of(&group, i, &first);
    f.x = start + first;
    f.rho = rho + first;
    f.shared = terms;
    double found[MOST] = {0};
    const double *x = result.point.values + first, least = minimise(kind, &f, found);
    REQUIRE(objective(kind, &f, x) <= least + 1e-10);
    for (int j = 0; j < f.arity; j++) REQUIRE(fabs(x[j] - found[j]) < 5e-3);
  }
  starsolve_admm_result_free(&result);
}

int main(void) {
  uint64_t seed = 1;
  for (int kind = 0; kind <= STAGE; kind++) check_kind(&seed, kind);
  return finish_tests();
}
