#include "runtime/environment.h"

#include <limits.h>
#include <starpu.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

static const struct {
  const char *name;
  int least, most;
} NUMBERS[] = {
    {"STARPU_NCPU", 0, STARPU_MAXCPUS},
    {"STARPU_NCPUS", 0, STARPU_MAXCPUS},
    {"STARPU_NCUDA", 0, INT_MAX},
    {"STARPU_NOPENCL", 0, INT_MAX},
    {"STARPU_RESERVE_NCPU", 0, STARPU_MAXCPUS},
    {"STARPU_NTHREADS_PER_CORE", 1, STARPU_MAXCPUS},
    {"STARPU_NWORKER_PER_CUDA", 1, STARPU_NMAXWORKERS - 1},
    {"STARPU_CUDA_THREAD_PER_WORKER", 0, 1},
    {"STARPU_CUDA_THREAD_PER_DEV", 0, 1},
    {"STARPU_CUDA_PIPELINE", 0, INT_MAX},
    {"STARPU_LIMIT_CUDA_MEM", 0, INT_MAX},
    {"STARPU_WORKERS_NOBIND", 0, INT_MAX},
    {"STARPU_WORKERS_GETBIND", 0, INT_MAX},
    {"STARPU_MAIN_THREAD_BIND", 0, INT_MAX},
    {"STARPU_CALIBRATE", 0, INT_MAX},
    {"STARPU_BUS_CALIBRATE", 0, INT_MAX},
    {"STARPU_CATCH_SIGNALS", 0, INT_MAX},
    {"STARPU_PREFETCH", 0, INT_MAX},
    {"STARPU_SILENT", 0, INT_MAX},
    {"STARPU_FXT_TRACE", 0, INT_MAX},
    {"STARPU_TRACE_BUFFER_SIZE", 1, INT_MAX},
};

void environment_override(Overrides *overrides, const char *name, const char *value) {
  const char *former = getenv(name);
  char *copy = former ? strdup(former) : NULL;
  if (overrides->count == MAX_OVERRIDES || (former && !copy) || setenv(name, value, 1) != 0) {
    free(copy);
    overrides->failed = true;
    return;
  }
  overrides->saved[overrides->count].name = name;
  overrides->saved[overrides->count++].former = copy;
}

void environment_default(Overrides *overrides, const char *name, const char *value) {
  if (!getenv(name)) environment_override(overrides, name, value);
}

void environment_restore(Overrides *overrides) {
  while (overrides->count > 0) {
    const char *name = overrides->saved[--overrides->count].name;
    char *former = overrides->saved[overrides->count].former;
    if ((former ? setenv(name, former, 1) : unsetenv(name)) != 0) overrides->failed = true;
    free(former);
  }
}

starsolve_code environment_check(starsolve_error *error) {
  for (size_t i = 0; i < sizeof NUMBERS / sizeof *NUMBERS; i++) {
    const char *text = getenv(NUMBERS[i].name);
    if (!text) continue;
    char *end = NULL;
    long value = strtol(text, &end, 10);
    if (*end || value < NUMBERS[i].least || value > NUMBERS[i].most)
      return BAD_INPUT(error, "%s is '%s'; it must be a whole number from %d to %d", NUMBERS[i].name, text,
                       NUMBERS[i].least, NUMBERS[i].most);
  }
  if (environment_number("STARPU_CUDA_THREAD_PER_WORKER", 0) && getenv("STARPU_CUDA_THREAD_PER_DEV"))
    return BAD_INPUT(error, "set only one of STARPU_CUDA_THREAD_PER_WORKER and STARPU_CUDA_THREAD_PER_DEV");
  return STARSOLVE_OK;
}

int environment_number(const char *name, int fallback) {
  const char *text = getenv(name);
  return text ? (int)strtol(text, NULL, 10) : fallback;
}
