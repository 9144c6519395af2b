/* Finds the GPUs that StarPU can start on. It aborts on any other, so we try each one first. */
#ifndef STARSOLVE_GPUS_H
#define STARSOLVE_GPUS_H

#include "runtime/hardware.h"
#include "starsolve/devices.h"

/* A guess that does not wake the driver. */
bool gpus_likely(void);

/* Fills the GPUs' fields of `devices`, which must be zero. Having no driver or no GPU is not an error.
 * Only those in `share` are used, unless it is NULL or the user names others. */
starsolve_code gpus_find(starsolve_devices *devices, const Names *share, starsolve_error *error);

/* Adds the GPUs in sight, unless the user has named those to use, or wants none. */
void gpus_list(Names *names);

#endif
