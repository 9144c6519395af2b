/* Submits ADMM's tasks. Their order comes from callbacks, so StarPU keeps none among those that share a handle. */
#ifndef STARSOLVE_ADMM_TASKS_H
#define STARSOLVE_ADMM_TASKS_H

#include "codelets/admm.h"

typedef struct {
  AdmmTaskKind kind;
  AdmmJob *job;
  const uint32_t *workers; /* a mask of ADMM_MASK_WORDS that outlives the task; or NULL for any */
  const struct starpu_data_descr *data;
  int data_count;
  void (*ended)(void *job);
} TaskOrder;

enum { ADMM_MASK_WORDS = (STARPU_NMAXWORKERS + 31) / 32 };

AdmmFault admm_submit(const TaskOrder *order);
/* Runs the jobs, which have no handles, and waits for them. Returns the first fault. */
AdmmFault admm_run_all(AdmmTaskKind kind, AdmmJob *jobs, int count, const uint32_t *workers);

/* Host memory with a handle. Its pages are made only once the host needs them. */
typedef struct {
  void *memory;
  starpu_data_handle_t handle;
} Buffer;

bool admm_buffer_allocate(Buffer *buffer, size_t bytes);
/* The host fills a buffer before this, or in a task. */
void admm_buffer_register(Buffer *buffer, size_t bytes);
void admm_buffer_free(Buffer *buffer);

#endif
