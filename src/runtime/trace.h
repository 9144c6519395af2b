/* Records StarPU's events and turns them into a Paje trace. */
#ifndef STARSOLVE_TRACE_H
#define STARSOLVE_TRACE_H

#include "runtime/environment.h"

/* Before StarPU starts. */
starsolve_code trace_prepare(const char *folder, Overrides *overrides, starsolve_error *error);

/* After StarPU has ended: leaves paje.trace in the folder. */
starsolve_code trace_finish(const char *folder, starsolve_error *error);

#endif
