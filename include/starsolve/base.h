/* Errors and the runtime's lifetime. */
#ifndef STARSOLVE_BASE_H
#define STARSOLVE_BASE_H

#ifdef __cplusplus
extern "C" {
#endif

#define STARSOLVE_API __attribute__((visibility("default")))

/* The values are also the command's exit statuses. Running out of time is a result, not an error. */
typedef enum { STARSOLVE_OK = 0, STARSOLVE_FAILED = 1, STARSOLVE_BAD_INPUT = 2 } starsolve_code;

/* Filled by any call that does not return STARSOLVE_OK. */
typedef struct {
  char message[2048];
} starsolve_error;

/* StarPU starts with the first solve and stays, paused, for the next. This ends it and completes any trace. */
STARSOLVE_API starsolve_code starsolve_shutdown(starsolve_error *error);

#ifdef __cplusplus
}
#endif
#endif
