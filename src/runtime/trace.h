/* Records StarPU's events and turns them into a Paje trace. */
#ifndef STARSOLVE_TRACE_H
#define STARSOLVE_TRACE_H

#include <stddef.h>

#include "runtime/environment.h"

/* Where StarPU leaves a rank's events. False if the name does not fit. */
bool trace_events_path(char *path, size_t size, const char *folder, int rank);

/* Before StarPU starts. */
starsolve_code trace_prepare(const char *folder, int rank, Overrides *overrides, starsolve_error *error);

/* Part of trace_prepare. StarPU-MPI reads the same variables when it starts. */
void trace_direct(const char *folder, Overrides *overrides);

/* After StarPU has ended: leaves paje.trace in the folder, which must hold every rank's events. */
starsolve_code trace_finish(const char *folder, int ranks, starsolve_error *error);

#endif
