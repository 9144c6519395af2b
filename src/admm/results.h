/* For a client that makes several solves and reports them as one. */
#ifndef STARSOLVE_ADMM_RESULTS_H
#define STARSOLVE_ADMM_RESULTS_H

#include "starsolve/admm.h"

/* Adds the work of `more` to `total`, and frees `more`. With `adopt`, its point and status become the total's. */
void results_add(starsolve_admm_result *total, starsolve_admm_result *more, bool adopt);
double results_time_left(const starsolve_admm_options *options, const starsolve_admm_result *total);
/* Reports a solve's progress to the options' callback, as coming after `before`, which may be NULL. */
void results_forward_progress(const starsolve_admm_options *options, const starsolve_admm_result *before,
                              const starsolve_admm_progress *progress);

#endif
