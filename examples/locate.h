/* The factor c * |x - y|, for two points of the plane: the cost of a road between them. */
#include <math.h>
#include <starsolve/admm.h>

/* Each end moves toward the other by c over its rho, or they meet. A point's two edges must have one weight. */
STARSOLVE_FUNCTION void road_prox(const starsolve_admm_factor *f) {
  double *x = f->x, *y = f->x + 2;
  const double dx = y[0] - x[0], dy = y[1] - x[1], length = sqrt(dx * dx + dy * dy);
  const double give = 1 / f->rho[0] + 1 / f->rho[2];
  const double pull = f->parameters[0] * give < length ? f->parameters[0] / length : 1 / give;
  x[0] += pull * dx / f->rho[0];
  x[1] += pull * dy / f->rho[0];
  y[0] -= pull * dx / f->rho[2];
  y[1] -= pull * dy / f->rho[2];
}
