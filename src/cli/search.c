#include "cli/search.h"

#include <glob.h>
#include <limits.h>

#include "base/clock.h"
#include "cli/problems.h"
#include "cli/progress.h"
#include "starsolve/cluster.h"

starsolve_code serve_searches(starsolve_error *error) {
  TRY(catch_signals(error));
  return starsolve_cluster_serve_problems(served_problems, &stop_signal, error);
}

starsolve_code plan_search(const Settings *s, PathSet *paths, SearchPlan *plan, starsolve_error *error) {
  if (is_piped(s->checkpoint)) return BAD_INPUT(error, "--checkpoint takes a file, not -");
  if (s->json && is_piped(s->list)) return BAD_INPUT(error, "--json leaves no room on standard output for --list -");
  if (s->checkpoint_interval == 0) return BAD_INPUT(error, "--checkpoint-interval must be over 0");
  if (s->split == 0) return BAD_INPUT(error, "--split must be 2 or more");
  TRY(expand_path(paths, s->merge, plan->name, &plan->merge, error));
  plan->below = STARSOLVE_NONE;
  starsolve_error cause;
  if (s->below && starsolve_parse_time(plan->units, s->below, &plan->below, &cause))
    return BAD_INPUT(error, "--below: %s", cause.message);
  TRY(claim_output(paths, "checkpoint", s->checkpoint, plan->name, &plan->checkpoint, error));
  return claim_output(paths, "list", s->list, plan->name, &plan->list, error);
}

typedef struct {
  ProgressTable progress;
  FILE *list;
  int length;
} Watcher;

static void show_progress(const starsolve_progress *progress, void *user) {
  Watcher *w = user;
  progress_update(&w->progress, progress);
}

static void list_solution(const int *solution, void *user) {
  const Watcher *w = user;
  for (int i = 0; i < w->length; i++) put(w->list, "%d%c", solution[i] + 1, i + 1 < w->length ? ' ' : '\n');
}

static starsolve_options choose_options(const Settings *s, const SearchPlan *plan, Watcher *w) {
  starsolve_options options = starsolve_default_options();
  options.below = plan->below;
  if (s->time_limit >= 0) options.time_limit = s->time_limit;
  if (s->gap >= 0) options.gap = s->gap;
  if (s->seed >= 0) options.seed = (uint64_t)s->seed;
  options.all = s->all || s->list;
  options.start = plan->start;
  options.checkpoint = plan->checkpoint;
  options.checkpoint_interval = s->checkpoint_interval;
  if (s->split > 0) options.split = s->split < INT_MAX ? (int)s->split : INT_MAX;
  options.trace = s->trace;
  options.cancel = &stop_signal;
  options.on_progress = show_progress;
  options.on_solution = plan->list ? list_solution : NULL;
  options.user = w;
  return options;
}

static const char *find_stop_cause(const Settings *s, const starsolve_result *result) {
  if (result->status != STARSOLVE_STOPPED) return NULL;
  if (stop_signal) return "signal";
  if (result->part_done) return "part-done";
  if (s->split > 0 || s->merge) return s->merge ? "merge" : "split";
  bool close = s->gap > 0 && result->solution && relative_gap(result->cost, result->lower_bound) <= s->gap;
  return close || s->time_limit < 0 ? "gap" : "time-limit";
}

static starsolve_code solve(const Settings *s, const SearchPlan *plan, starsolve_options options,
                            starsolve_result *result, starsolve_error *error) {
  if (!plan->merge) return plan->solve(plan->problem, s, &options, result, error);
  glob_t parts;
  const int failure = glob(plan->merge, GLOB_BRACE, NULL, &parts);
  if (failure == GLOB_NOSPACE) return OUT_OF_MEMORY(error);
  if (failure) return BAD_INPUT(error, "--merge %s matches no file", plan->merge);
  options.merge = (const char *const *)parts.gl_pathv;
  options.merge_count = (int)parts.gl_pathc;
  const starsolve_code code = plan->solve(plan->problem, s, &options, result, error);
  globfree(&parts);
  return code;
}

starsolve_code run_search(const Settings *s, const SearchPlan *plan, double since, Outcome *o, starsolve_error *error) {
  TRY(catch_signals(error));
  Watcher w = {.progress = progress_start(plan->units, s->quiet), .length = plan->length};
  if (plan->list) TRY(open_output(plan->list, &w.list, error));
  /* The list would break into the live line. */
  if (w.list == stdout) w.progress.table.terminal = false;
  *o = (Outcome){.units = plan->units};
  starsolve_code code = solve(s, plan, choose_options(s, plan, &w), &o->result, error);
  progress_end(&w.progress);
  starsolve_error later;
  starsolve_code closed = w.list ? close_output(plan->list, w.list, STARSOLVE_OK, code ? &later : error) : STARSOLVE_OK;
  if (code) return code;
  if (o->result.cancelled) stop_signal = o->result.cancelled;
  if (closed) starsolve_result_free(&o->result);
  o->stop_cause = find_stop_cause(s, &o->result);
  o->seconds = clock_seconds() - since;
  return closed;
}
