/* The common kinds of factor, and what their numbers must satisfy. */
#include <math.h>

#include "admm/kind.h"
#include "base/support.h"

static const char *check_bounds(const starsolve_admm_factor *f) {
  const double lower = f->parameters[0], upper = f->parameters[1];
  return lower <= upper && lower < INFINITY && upper > -INFINITY ? NULL : "no number lies between its bounds";
}

static const char *check_scale(const starsolve_admm_factor *f) {
  return f->parameters[0] >= 0 && isfinite(f->parameters[0]) ? NULL : "its first parameter must be finite, 0 or more";
}

static const char *check_scale_and_shift(const starsolve_admm_factor *f) {
  return isfinite(f->parameters[1]) ? check_scale(f) : "its second parameter must be finite";
}

static const char *check_direction(const starsolve_admm_factor *f) {
  for (int i = 0; i < f->arity; i++)
    if (f->coefficients[i] != 0) return NULL;
  return "its coefficients are all zero";
}

static const char *check_equality(const starsolve_admm_factor *f) {
  return isfinite(f->parameters[0]) ? check_direction(f) : "its parameter must be finite";
}

static const char *check_range(const starsolve_admm_factor *f) {
  const char *fault = check_bounds(f);
  return fault ? fault : check_direction(f);
}

STARSOLVE_ADMM_DECLARE_KERNELS(starsolve_box);
STARSOLVE_ADMM_DECLARE_KERNELS(starsolve_quadratic);
STARSOLVE_ADMM_DECLARE_KERNELS(starsolve_l1);
STARSOLVE_ADMM_DECLARE_KERNELS(starsolve_equality);
STARSOLVE_ADMM_DECLARE_KERNELS(starsolve_range);
STARSOLVE_ADMM_DECLARE_KERNELS(starsolve_square);
STARSOLVE_ADMM_DECLARE_KERNELS(starsolve_hinge);
STARSOLVE_ADMM_DECLARE_KERNELS(starsolve_no_overlap);

#define KIND(label, prox, ...) \
  { .name = (label), ADMM_KERNELS_OF(prox), __VA_ARGS__ }

static const starsolve_admm_kind kinds[] = {
    [STARSOLVE_ADMM_BOX] = KIND("box", starsolve_box, .parameters = 2, .check = check_bounds),
    [STARSOLVE_ADMM_QUADRATIC] =
        KIND("quadratic", starsolve_quadratic, .parameters = 2, .check = check_scale_and_shift),
    [STARSOLVE_ADMM_L1] = KIND("L1", starsolve_l1, .parameters = 1, .check = check_scale),
    [STARSOLVE_ADMM_EQUALITY] =
        KIND("equality", starsolve_equality, .parameters = 1, .coefficients = true, .check = check_equality),
    [STARSOLVE_ADMM_RANGE] =
        KIND("range", starsolve_range, .parameters = 2, .coefficients = true, .check = check_range),
    [STARSOLVE_ADMM_SQUARE] =
        KIND("square", starsolve_square, .parameters = 2, .coefficients = true, .check = check_scale_and_shift),
    [STARSOLVE_ADMM_HINGE] =
        KIND("hinge", starsolve_hinge, .parameters = 1, .coefficients = true, .check = check_scale),
    [STARSOLVE_ADMM_NO_OVERLAP] = KIND("no-overlap", starsolve_no_overlap, .nonconvex = true),
};

const starsolve_admm_kind *starsolve_admm_kind_of(starsolve_admm_common common) {
  return (unsigned)common < (unsigned)COUNT_OF(kinds) ? &kinds[common] : NULL;
}
