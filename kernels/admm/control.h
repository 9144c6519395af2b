/* Steers one run: which pass comes next, with what rho, and when to end. */
#ifndef STARSOLVE_ADMM_CONTROL_H
#define STARSOLVE_ADMM_CONTROL_H

#include "kernels/admm/step.h"

typedef struct {
  const starsolve_admm_options *options; /* with the method, the relaxation and `adaptive` settled for the graph */
  AdmmStep step;                         /* the next pass */
  bool ended, interrupted;
  starsolve_admm_status status; /* once it has ended */
  int64_t iterations, next_measurement, earliest_solution;
  double primal, dual;
  double largest_force;

  /* An epoch runs from one anchor, or one change of rho, to the next. */
  int64_t epoch_start;
  double first_disagreement, last_disagreement;
} AdmmControl;

AdmmControl admm_control_start(const starsolve_admm_options *options);
/* After a pass. Only a measurement has figures. */
void admm_control_advance(AdmmControl *c, const double *figures);
/* Goes on with a run that had ended as solved, for long enough to cut an error by this factor. */
void admm_control_reject(AdmmControl *c, double excess);

#endif
