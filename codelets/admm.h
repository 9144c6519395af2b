/* The tasks of ADMM. Their number of buffers varies, and each buffer is a stock variable. */
#ifndef STARSOLVE_CODELETS_ADMM_H
#define STARSOLVE_CODELETS_ADMM_H

#include <starpu.h>

#include "kernels/admm/block.h"

enum { ADMM_MAX_TASK_BUFFERS = ADMM_BUFFERS * ADMM_MAX_BLOCKS + ADMM_MAX_EXCHANGES };

/* All but the first work in the host's memory, on any worker. */
typedef enum {
  ADMM_TASK_GPU_FACTORS,
  ADMM_TASK_FACTORS,
  ADMM_TASK_VARIABLES,
  ADMM_TASK_BUILD,
  ADMM_TASK_START,
  ADMM_TASK_JUDGE,
  ADMM_TASK_KINDS
} AdmmTaskKind;

/* A task's argument. */
typedef struct AdmmJob {
  void (*work)(struct AdmmJob *job, void *const *buffers, void *stream);
  void *owner;
  int index;
  AdmmFault fault;
  double figures[ADMM_FIGURES];
} AdmmJob;

extern struct starpu_codelet admm_codelets[ADMM_TASK_KINDS];

#endif
