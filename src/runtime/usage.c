#include "runtime/usage.h"

#include <starpu.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/support.h"
#include "runtime/runtime.h"

/* Enabling the profile resets its counters. */
UsageMeter usage_start(void) {
  const int was_profiling = starpu_profiling_status_set(STARPU_PROFILING_ENABLE);
  return (UsageMeter){clock_seconds(), was_profiling};
}

starsolve_code usage_finish(const UsageMeter *meter, starsolve_usage *usage, starsolve_error *error) {
  const int count = (int)starpu_worker_get_count();
  *usage = (starsolve_usage){.seconds = clock_seconds() - meter->began,
                             .workers = calloc((size_t)count, sizeof *usage->workers)};
  append(usage->scheduler, sizeof usage->scheduler, "%s", runtime_scheduler());
  for (int id = 0; usage->workers && id < count; id++) {
    struct starpu_profiling_worker_info info;
    if (starpu_profiling_worker_get_info(id, &info) != 0) continue;
    usage->workers[usage->worker_count++] =
        (starsolve_worker){.kind = starpu_worker_get_type(id) == STARPU_CUDA_WORKER ? "cuda" : "cpu",
                           .tasks = (uint64_t)info.executed_tasks,
                           .busy_seconds = 1e-6 * starpu_timing_timespec_to_us(&info.executing_time)};
  }
  if (!meter->was_profiling) (void)starpu_profiling_status_set(STARPU_PROFILING_DISABLE); /* returns the old status */
  return usage->workers ? STARSOLVE_OK : OUT_OF_MEMORY(error);
}
