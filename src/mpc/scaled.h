/* The problem in units that do not depend on the file's: about the references, with each variable's likely size and
 * the likely cost as 1. The regulator without bounds tells what is likely. */
#ifndef STARSOLVE_MPC_SCALED_H
#define STARSOLVE_MPC_SCALED_H

#include "admm/series.h"
#include "mpc/mpc.h"

typedef struct {
  const Series *series; /* once it must stop, the set-up is cut short and of no use */
  MpcProblem problem;   /* it has no references, and does not own its memory */
  double *drift;        /* added to each next state, as the references need not be at rest */
  double *sizes;        /* of a stage's variables, in the file's units */
  /* A state that no cost or bound ever feels is left at zero: nothing would bring segments to agree on it. */
  bool *felt;
  double *weights;       /* of a stage's edges */
  double *joint_weights; /* of the states' edges where segments meet */
  double *final_weights;
  int memory_steps; /* after which the regulator no longer feels the horizon's end */
} Scaled;

bool scaled_make(const MpcProblem *problem, const Series *series, Scaled *scaled, Arena **memory);
/* From states in the file's units. */
void scaled_set_start(const MpcProblem *problem, const Scaled *scaled, const double *states, double *start);

#endif
