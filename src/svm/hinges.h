/* The samples as hinge factors, over scaled weights and then the bias. */
#ifndef STARSOLVE_SVM_HINGES_H
#define STARSOLVE_SVM_HINGES_H

#include "svm/axes.h"

typedef struct {
  int count, features;
  double cost;
  Axes axes;
  /* A coefficient is y * x / scale on the new axes, so a variable is a weight times its scale. The bias's edge is last.
   */
  double *scales;
  int *starts, *variables;
  double *coefficients, *weights;
} Hinges;

starsolve_code hinges_make(const SvmSamples *samples, const SvmModel *model, Arena **memory, Hinges *hinges,
                           starsolve_error *error);

/* A proved lower bound on the objective, from the hinges' multipliers at a point. `scratch` has hinges_scratch numbers.
 */
double hinges_lower_bound(const Hinges *h, const starsolve_admm_point *point, double *scratch);
int hinges_scratch(const Hinges *h);

#endif
