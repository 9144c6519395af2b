/* Counts each worker's tasks and busy time, between a runtime_acquire and its release. */
#ifndef STARSOLVE_RUNTIME_USAGE_H
#define STARSOLVE_RUNTIME_USAGE_H

#include "starsolve/base.h"

typedef struct {
  double began;
  int was_profiling;
} UsageMeter;

UsageMeter usage_start(void);
/* Every task must have ended. On success the caller frees `usage->workers`. */
starsolve_code usage_finish(const UsageMeter *meter, starsolve_usage *usage, starsolve_error *error);

#endif
