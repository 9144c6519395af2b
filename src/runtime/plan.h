/* Decides, from the hardware and the environment, which workers StarPU starts. */
#ifndef STARSOLVE_RUNTIME_PLAN_H
#define STARSOLVE_RUNTIME_PLAN_H

#include "runtime/cores.h"
#include "runtime/environment.h"
#include "starsolve/devices.h"

typedef struct {
  starsolve_devices devices;
  Cores cores;
  int gpus;        /* that will be used */
  int gpu_threads; /* that drive them, a core each */
} Plan;

/* Keeps hwloc from loading the drivers of devices that we do not use, which is most of the time that StarPU takes to
 * start. */
void plan_limit_hwloc(bool with_gpus, Overrides *overrides);

/* The number of CPU workers that the user asks for, or -1. */
int plan_requested_cpus(void);

/* The environment must have passed environment_check. `share` is NULL, or all that this process may take. */
starsolve_code plan_make(bool with_gpus, const Hardware *share, Plan *plan, starsolve_error *error);

/* Turns the plan into StarPU's settings. Workers are pinned only to cores that `claims` then holds. */
void plan_configure(const Plan *plan, struct starpu_conf *conf, Overrides *overrides, Claims *claims);

#endif
