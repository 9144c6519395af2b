#include "starsolve/admm_kernels.h"
#include "starsolve/admm_operators.h"

STARSOLVE_ADMM_KERNELS(starsolve_box, 1);
STARSOLVE_ADMM_KERNELS(starsolve_quadratic, 1);
STARSOLVE_ADMM_KERNELS(starsolve_l1, 1);
STARSOLVE_ADMM_KERNELS(starsolve_equality, 0);
STARSOLVE_ADMM_KERNELS(starsolve_range, 0);
STARSOLVE_ADMM_KERNELS(starsolve_square, 0);
STARSOLVE_ADMM_KERNELS(starsolve_hinge, 0);
STARSOLVE_ADMM_KERNELS(starsolve_no_overlap, 6);
