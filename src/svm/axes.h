/* New axes for the dense features. The bias is free, so their origin may move; and the norm of the weights is the same
 * after any rotation. Neither changes the optimum, and both make features that are far from zero, or nearly
 * proportional, far easier. */
#ifndef STARSOLVE_SVM_AXES_H
#define STARSOLVE_SVM_AXES_H

#include "base/support.h"
#include "svm/svm.h"

typedef struct {
  int count;
  int *columns;
  int *places; /* of each of the samples' columns among those, or -1 */
  double *centres;
  double *rotation; /* an axis in each row; or NULL */
  double *scratch;
} Axes;

/* A feature is dense if most samples have it, so that filling its zeros in costs little. */
bool axes_find(const SvmSamples *samples, Axes *axes, Arena **memory);
/* Returns the sample's dense features on the new axes, until the next call. */
const double *axes_place(const Axes *axes, const SvmSamples *samples, int sample);
/* Turns the weights of all columns back to the file's axes. Returns what that adds to the bias. */
double axes_restore(const Axes *axes, double *weights);

#endif
