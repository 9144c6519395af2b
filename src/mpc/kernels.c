#include "mpc/operators.h"
#include "starsolve/admm_kernels.h"

STARSOLVE_ADMM_KERNELS(mpc_stage, 0);
STARSOLVE_ADMM_KERNELS(mpc_segment, 0);
