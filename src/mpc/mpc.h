/* Linear model-predictive control: minimises the weighted squares of the states' and inputs' distances from their
 * references, over a horizon, with x' = A x + B u and bounds on both. A client of starsolve/admm.h. */
#ifndef STARSOLVE_MPC_H
#define STARSOLVE_MPC_H

#include "base/support.h"
#include "starsolve/admm.h"

enum { MPC_MAX_WIDTH = 500, MPC_MAX_STEPS = 10000000 };

/* A stage is the states, then the inputs: `width` numbers. */
typedef struct {
  int states, inputs, width;
  int horizon, steps;                        /* of the closed loop; 0 for only a plan */
  double *dynamics;                          /* A beside B, by rows */
  double *costs, *lower, *upper, *reference; /* of a stage */
  double *final_costs, *start;               /* of the states */
  Arena *memory;
} MpcProblem;

/* "-" is standard input. A horizon or a number of steps that is not negative overrides the file's. The caller frees
 * the problem's memory, also after a failure. */
starsolve_code mpc_read(const char *path, int horizon, int steps, MpcProblem *problem, starsolve_error *error);

typedef struct {
  int steps;
  double *stages; /* one more than the steps; the last has only states. NULL without a plan */
} Trajectory;

typedef struct {
  Trajectory plan, loop; /* the first plan; and the closed loop, as far as its plans were solved */
  double objective;      /* of the first plan, or NAN */
  double defect;         /* by which that plan misses the dynamics at most; it keeps the bounds exactly */
  int outside;           /* a state that starts outside its bounds, from 1; or 0 */
} MpcAnswer;

starsolve_admm_options mpc_default_options(void);
/* The answer lies in the problem's memory. The status is that of the last plan. On success the caller frees `result`.
 */
starsolve_code mpc_solve(MpcProblem *problem, const starsolve_admm_options *options, MpcAnswer *answer,
                         starsolve_admm_result *result, starsolve_error *error);

void mpc_write_csv(FILE *file, const MpcProblem *problem, const Trajectory *trajectory);
void mpc_write_svg(FILE *file, const MpcProblem *problem, const Trajectory *trajectory);

#endif
