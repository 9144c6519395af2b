/* The steps of a solve, for the thread that watches the crew. search_solve takes them in order on one machine. */
#ifndef STARSOLVE_RUN_H
#define STARSOLVE_RUN_H

#include "search/checkpoint.h"
#include "search/crew.h"

typedef struct {
  Proof proof;
  Tally tally;
  double began, deadline, next_progress, next_checkpoint;
  int *shown; /* a copy of the incumbent for progress, as workers go on meanwhile */
  bool stopped;
  bool warned; /* progress has yet to report `warning` */
  starsolve_error warning;
} Run;

/* run_close must follow, even a failure. */
starsolve_code run_open(Run *run, Problem *problem, const starsolve_options *options, starsolve_error *error);
void run_close(Run *run);

/* Reads the checkpoint, or begins the first round. */
starsolve_code run_begin(Run *run, starsolve_error *error);

bool run_must_stop(const Run *run);

/* `crew` may be NULL. Otherwise it is unlocked meanwhile, so that a slow callback does not hold up the workers. */
void run_report(Run *run, Crew *crew);

/* The reserve and `more` must hold every open family. A failure leaves the last good file, and the run goes on. */
void run_save(Run *run, MoreFamilies *more);

/* Reports for the last time, and fills all of `result` but `scheduler`, `method` and `kernel`. */
starsolve_code run_conclude(Run *run, starsolve_result *result, starsolve_error *error);

#endif
