/* The folder where StarPU keeps its measurements. StarPU aborts if it cannot write there, or reads a file that another
 * process is still writing. */
#ifndef STARSOLVE_CALIBRATION_H
#define STARSOLVE_CALIBRATION_H

#include "runtime/environment.h"

/* Points StarPU at a writable folder, and keeps other runs out of it until the caller closes the descriptor `*lock`.
 * `gpus` is the number that StarPU will see. */
starsolve_code calibration_prepare(int gpus, Overrides *overrides, int *lock, starsolve_error *error);

#endif
