/* Finds the GPUs that StarPU can start on. It aborts on any other, so we try each one first. */
#ifndef STARSOLVE_GPUS_H
#define STARSOLVE_GPUS_H

#include "starsolve/devices.h"

/* A guess that does not wake the driver. */
bool gpus_likely(void);

/* Fills the GPUs' fields of `devices`, which must be zero. Having no driver or no GPU is not an error. */
starsolve_code gpus_find(starsolve_devices *devices, starsolve_error *error);

#endif
