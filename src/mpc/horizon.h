/* A plan's factor graph. Its variables are the scaled stages in order. */
#ifndef STARSOLVE_MPC_HORIZON_H
#define STARSOLVE_MPC_HORIZON_H

#include "mpc/scaled.h"

typedef struct {
  starsolve_admm_group groups[4];
  starsolve_admm_graph graph;
  double *start; /* the scaled first states, which may change between solves */
} Horizon;

starsolve_code horizon_make(const Scaled *scaled, Horizon *horizon, Arena **memory, starsolve_error *error);

#endif
