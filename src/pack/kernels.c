#include "starsolve/admm_kernels.h"
#include "starsolve/admm_operators.h"

/* Minus the square of a radius from 0 to the parameter. Unless rho is above 2, the least is at one of those ends. */
STARSOLVE_FUNCTION void pack_area_prox(const starsolve_admm_factor *f) {
  const double rho = f->rho[0], most = f->parameters[0], pull = rho * f->x[0];
  if (rho > 2)
    f->x[0] = starsolve_clamp(pull / (rho - 2), 0, most);
  else
    f->x[0] = (rho / 2 - 1) * most < pull ? most : 0;
}

STARSOLVE_ADMM_KERNELS(pack_area, 1);
