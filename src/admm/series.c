#include "admm/series.h"

#include <math.h>

#include "base/clock.h"

Series series_start(const starsolve_admm_options *options) { return (Series){options, NULL, clock_seconds()}; }

static double time_left(const Series *s) { return fmax(s->began + s->options->time_limit - clock_seconds(), 0); }

bool series_must_stop(const Series *s) { return time_left(s) == 0 || (s->options->cancel && *s->options->cancel); }

static void forward_progress(const starsolve_admm_progress *progress, void *series) {
  const Series *s = series;
  starsolve_admm_progress p = *progress;
  p.seconds = clock_seconds() - s->began;
  if (s->total) {
    p.iterations += s->total->iterations;
    p.restarts = s->total->restarts;
    p.score = fmin(p.score, s->total->score);
  }
  s->options->on_progress(&p, s->options->user);
}

starsolve_code series_solve(Series *series, const starsolve_admm_graph *graph, starsolve_admm_options options,
                            starsolve_admm_result *result, starsolve_error *error) {
  options.time_limit = time_left(series);
  options.on_progress = series->options->on_progress ? forward_progress : NULL;
  options.user = series;
  return starsolve_admm_solve(graph, &options, result, error);
}

void series_add(starsolve_admm_result *total, starsolve_admm_result *more, bool adopt) {
  total->iterations += more->iterations;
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
