/* The proximal operators of the common kinds, which your own may call. starsolve/admm.h says what each minimises. */
#ifndef STARSOLVE_ADMM_OPERATORS_H
#define STARSOLVE_ADMM_OPERATORS_H

#include <math.h>

#include "starsolve/admm.h"

/* NaN stays NaN. */
STARSOLVE_FUNCTION double starsolve_clamp(double x, double lower, double upper) {
  x = x < lower ? lower : x;
  return x > upper ? upper : x;
}

STARSOLVE_FUNCTION void starsolve_box_prox(const starsolve_admm_factor *f) {
  const double lower = f->parameters[0], upper = f->parameters[1], n = f->x[0];
  f->x[0] = starsolve_clamp(n, lower, upper);
  if (f->x[0] == n) starsolve_admm_silence(f);
  if (lower == upper) starsolve_admm_say(f, 0, STARSOLVE_ADMM_CERTAIN);
}

STARSOLVE_FUNCTION void starsolve_quadratic_prox(const starsolve_admm_factor *f) {
  f->x[0] = (f->rho[0] * f->x[0] - f->parameters[1]) / (f->rho[0] + f->parameters[0]);
}

STARSOLVE_FUNCTION void starsolve_l1_prox(const starsolve_admm_factor *f) {
  const double reach = f->parameters[0] / f->rho[0];
  f->x[0] -= starsolve_clamp(f->x[0], -reach, reach);
}

/* A function of a.x pushes the point along a / rho. A unit of push adds the compliance to a.x. */
STARSOLVE_FUNCTION double starsolve_product(const starsolve_admm_factor *f) {
  double sum = 0;
  for (int i = 0; i < f->arity; i++) sum += f->coefficients[i] * f->x[i];
  return sum;
}

STARSOLVE_FUNCTION double starsolve_compliance(const starsolve_admm_factor *f) {
  double sum = 0;
  for (int i = 0; i < f->arity; i++) sum += f->coefficients[i] * f->coefficients[i] / f->rho[i];
  return sum;
}

STARSOLVE_FUNCTION void starsolve_push(const starsolve_admm_factor *f, double push) {
  for (int i = 0; i < f->arity; i++) f->x[i] += push * f->coefficients[i] / f->rho[i];
}

STARSOLVE_FUNCTION void starsolve_equality_prox(const starsolve_admm_factor *f) {
  starsolve_push(f, (f->parameters[0] - starsolve_product(f)) / starsolve_compliance(f));
  if (f->arity == 1) starsolve_admm_say(f, 0, STARSOLVE_ADMM_CERTAIN);
}

STARSOLVE_FUNCTION void starsolve_range_prox(const starsolve_admm_factor *f) {
  const double product = starsolve_product(f), goal = starsolve_clamp(product, f->parameters[0], f->parameters[1]);
  if (goal == product)
    starsolve_admm_silence(f);
  else
    starsolve_push(f, (goal - product) / starsolve_compliance(f));
}

STARSOLVE_FUNCTION void starsolve_square_prox(const starsolve_admm_factor *f) {
  const double c = f->parameters[0];
  starsolve_push(f, c * (f->parameters[1] - starsolve_product(f)) / (1 + c * starsolve_compliance(f)));
}

/* The hinge's multiplier, from 0 to c. */
STARSOLVE_FUNCTION double starsolve_hinge_push(const starsolve_admm_factor *f) {
  const double shortfall = 1 - starsolve_product(f);
  return shortfall <= 0 ? 0 : starsolve_clamp(shortfall / starsolve_compliance(f), 0, f->parameters[0]);
}

STARSOLVE_FUNCTION void starsolve_hinge_prox(const starsolve_admm_factor *f) {
  const double push = starsolve_hinge_push(f);
  if (push == 0)
    starsolve_admm_silence(f);
  else
    starsolve_push(f, push);
}

/* Discs that overlap part along the line of their centres, and shrink. That is exact if each centre's two edges have
 * one weight; otherwise the discs still end apart, and a fixed point is still stationary. */
STARSOLVE_FUNCTION void starsolve_no_overlap_prox(const starsolve_admm_factor *f) {
  double *x = f->x;
  const double dx = x[3] - x[0], dy = x[4] - x[1], reach = x[2] + x[5], square = dx * dx + dy * dy;
  if (square >= reach * reach || reach <= 0) {
    starsolve_admm_silence(f);
    return;
  }
  const double distance = sqrt(square), c = distance > 0 ? dx / distance : 1, s = distance > 0 ? dy / distance : 0;
  const double move[6] = {-c / f->rho[0], -s / f->rho[1], -1 / f->rho[2], c / f->rho[3], s / f->rho[4], -1 / f->rho[5]};
  const double push = (reach - distance) / (c * (move[3] - move[0]) + s * (move[4] - move[1]) - move[2] - move[5]);
  for (int i = 0; i < 6; i++) x[i] += push * move[i];
}

#endif
