#include "admm/results.h"

#include <math.h>

void results_add(starsolve_admm_result *total, starsolve_admm_result *more, bool adopt) {
  total->iterations += more->iterations;
  total->restarts += more->restarts;
  total->setup_seconds += more->setup_seconds;
  total->iteration_seconds += more->iteration_seconds;
  total->usage.seconds += more->usage.seconds;
  for (int i = 0; i < total->usage.worker_count && i < more->usage.worker_count; i++) {
    total->usage.workers[i].tasks += more->usage.workers[i].tasks;
    total->usage.workers[i].busy_seconds += more->usage.workers[i].busy_seconds;
  }
  if (adopt) {
    const starsolve_admm_point old = total->point;
    total->point = more->point;
    more->point = old;
    total->status = more->status;
    total->score = more->score;
    total->primal_residual = more->primal_residual;
    total->dual_residual = more->dual_residual;
  }
  starsolve_admm_result_free(more);
}

static double seconds_of(const starsolve_admm_result *r) {
  return fmax(r->usage.seconds, r->setup_seconds + r->iteration_seconds);
}

double results_time_left(const starsolve_admm_options *options, const starsolve_admm_result *total) {
  return fmax(options->time_limit - seconds_of(total), 0);
}

void results_forward_progress(const starsolve_admm_options *options, const starsolve_admm_result *before,
                              const starsolve_admm_progress *progress) {
  starsolve_admm_progress p = *progress;
  if (before) {
    p.seconds += seconds_of(before);
    p.iterations += before->iterations;
    p.restarts = before->restarts;
    p.score = fmin(p.score, before->score);
  }
  if (options->on_progress) options->on_progress(&p, options->user);
}
