/* A run is a chain of tasks over one point of the iteration. It takes one restart after another. */
#ifndef STARSOLVE_ADMM_RUN_H
#define STARSOLVE_ADMM_RUN_H

#include <pthread.h>
#include <stdatomic.h>

#include "admm/plan.h"
#include "kernels/admm/control.h"

/* What the runs of a solve share. The lock guards all that follows it. */
typedef struct {
  const AdmmPlan *plan;
  double began, deadline;
  pthread_mutex_t lock;
  pthread_cond_t ended;
  int running, next_restart, best_restart;
  AdmmFault fault;
  double ready, last_pass; /* times */
  starsolve_admm_progress progress;
  starsolve_admm_result *result;
} AdmmSolve;

typedef enum { PHASE_START, PHASE_FACTORS, PHASE_VARIABLES, PHASE_JUDGE } Phase;

typedef struct {
  AdmmSolve *solve;
  const AdmmPlan *plan;
  int restart;
  AdmmControl control;
  int64_t counted; /* iterations that the progress has */
  starsolve_admm_point point;
  double score;

  /* Each block has its own three buffers, after a place for its fixed one; then come the exchanges'. */
  Buffer *buffers;
  double *sums, *anchors; /* of the shared variables; two sums for each */

  Phase phase;
  atomic_int pending;
  int job_count;
  AdmmJob *jobs;
  double figures[ADMM_FIGURES];
} Run;

static inline int run_buffer_count(const AdmmPlan *plan) { return ADMM_BUFFERS * plan->part_count + plan->exchanges; }

/* The caller closes it, also after a failure. */
bool admm_run_open(Run *run, AdmmSolve *solve);
void admm_run_close(Run *run);
/* Takes restarts until none is left, then lowers the solve's `running`. */
void admm_run_launch(Run *run);

bool point_allocate(const AdmmPlan *plan, starsolve_admm_point *point);
void point_free(starsolve_admm_point *point);
/* These take all the run's buffers, in the host's memory. Saving reads the edges only for the duals. */
void point_load(Run *run, void *const *buffers);
void point_save(Run *run, void *const *buffers);
/* Updates an exchange's variables. `buffers` has each block's exports, then the exchange's own. */
void point_exchange(Run *run, int exchange, void *const *buffers, double *figures);

#endif
