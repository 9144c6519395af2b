/* Errors and the runtime's lifetime. */
#ifndef STARSOLVE_BASE_H
#define STARSOLVE_BASE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define STARSOLVE_API __attribute__((visibility("default")))

/* Marks your code that is compiled for both CPUs and GPUs. */
#ifdef __CUDACC__
#define STARSOLVE_FUNCTION static __host__ __device__ inline
#else
#define STARSOLVE_FUNCTION static inline
#endif

/* The values are also the command's exit statuses. Running out of time is a result, not an error. */
typedef enum { STARSOLVE_OK = 0, STARSOLVE_FAILED = 1, STARSOLVE_BAD_INPUT = 2 } starsolve_code;

/* Filled by any call that does not return STARSOLVE_OK. */
typedef struct {
  char message[2048];
} starsolve_error;

typedef struct {
  const char *kind; /* "cpu" or "cuda" */
  int rank;
  uint64_t tasks, nodes; /* only a search has nodes */
  double busy_seconds;
} starsolve_worker;

/* What the workers did for a solver other than the search. Freeing the result that holds it frees `workers`. */
typedef struct {
  double seconds; /* from the first task's submission to the last one's end */
  char scheduler[64];
  int worker_count;
  starsolve_worker *workers;
} starsolve_usage;

/* StarPU starts with the first solve and stays, paused, for the next. This ends it and completes any trace. */
STARSOLVE_API starsolve_code starsolve_shutdown(starsolve_error *error);

#ifdef __cplusplus
}
#endif
#endif
