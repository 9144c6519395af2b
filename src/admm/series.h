/* For a client whose set-up and solves share one time limit, and are reported as one. */
#ifndef STARSOLVE_ADMM_SERIES_H
#define STARSOLVE_ADMM_SERIES_H

#include "starsolve/admm.h"

typedef struct {
  const starsolve_admm_options *options; /* the caller's */
  const starsolve_admm_result *total;    /* what the progress adds to, or NULL */
  double began;
} Series;

Series series_start(const starsolve_admm_options *options);
/* At the time limit, or on a cancel. */
bool series_must_stop(const Series *series);
/* The callbacks of `options` get `series`, so a client makes it the first member of its own state. */
starsolve_code series_solve(Series *series, const starsolve_admm_graph *graph, starsolve_admm_options options,
                            starsolve_admm_result *result, starsolve_error *error);
/* Adds the work of `more` to `total`, and frees `more`. With `adopt`, its point and status become the total's. */
void series_add(starsolve_admm_result *total, starsolve_admm_result *more, bool adopt);

#endif
