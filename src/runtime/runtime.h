/* Starts StarPU for a solve: devices, placement, scheduler and traces. */
#ifndef STARSOLVE_RUNTIME_H
#define STARSOLVE_RUNTIME_H

#include <stdbool.h>

#include "runtime/hardware.h"
#include "starsolve/base.h"

typedef struct {
  bool defer_gpus;   /* the caller tries the CPUs first, as a GPU is slow to start */
  const char *trace; /* folder, or NULL */
} RuntimeRequest;

/* Starts or resumes StarPU. It restarts StarPU if GPUs were deferred and are now wanted, so the caller must hold
 * no StarPU handle between a release and the next acquire. */
starsolve_code runtime_acquire(const RuntimeRequest *request, starsolve_error *error);

/* The same for a graph of tasks whose priorities mark its critical path. Unless STARPU_SCHED is set, StarPU restarts
 * with a policy that follows them, and again with `tree` at the next runtime_acquire. If this call starts the GPUs,
 * `two_streams` gives each two workers. */
starsolve_code runtime_acquire_for_graph(const RuntimeRequest *request, bool two_streams, starsolve_error *error);

/* Pauses the workers. Every task must have ended. */
void runtime_release(void);

/* Whether an acquire without `defer_gpus` may add GPUs to the workers that run now. */
bool runtime_gpus_deferred(void);

/* What this process could use if it were alone. Starts the GPUs' driver. */
starsolve_code runtime_find_hardware(Hardware *hardware, starsolve_error *error);

/* Ends StarPU. From then on it starts as this rank of a cluster, on only that hardware, or alone again for NULL.
 * A rank ends it with this call, not with starsolve_shutdown, and is left with its trace's events. */
starsolve_code runtime_restart_as(int rank, const Hardware *share, starsolve_error *error);

const char *runtime_scheduler(void);

/* Marks the trace, if one is being recorded. Any thread may call it. */
__attribute__((format(printf, 1, 2))) void runtime_event(const char *format, ...);

#endif
