#include "cli/admm.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "cli/signals.h"

static const starsolve_admm_progress *row(const void *source) { return source; }

static void number_cell(char *text, double number) {
  if (isfinite(number)) append(text, CELL_SIZE, "%.2e", number);
}

static void time_cell(const void *p, char *text) { duration_cell(text, row(p)->seconds); }
static void iterations_cell(const void *p, char *text) { append(text, CELL_SIZE, "%" PRId64, row(p)->iterations); }
static void primal_cell(const void *p, char *text) { number_cell(text, row(p)->primal_residual); }
static void dual_cell(const void *p, char *text) { number_cell(text, row(p)->dual_residual); }
static void rho_cell(const void *p, char *text) { number_cell(text, row(p)->rho); }
static void restarts_cell(const void *p, char *text) { append(text, CELL_SIZE, "%d", row(p)->restarts); }
static void best_cell(const void *p, char *text) {
  if (isfinite(row(p)->score)) append(text, CELL_SIZE, "%.9f", -row(p)->score);
}

enum { RESTART_COLUMNS = 2 };
static const Column columns[] = {
    {"time", 6, time_cell}, {"iterations", 11, iterations_cell}, {"primal", 9, primal_cell}, {"dual", 9, dual_cell},
    {"rho", 9, rho_cell},   {"restarts", 9, restarts_cell},      {"best", 12, best_cell}};

static void show_progress(const starsolve_admm_progress *now, void *opaque) {
  AdmmSession *session = opaque;
  const double before = session->latest.score;
  const bool better = now->score < before - 1e-7 * fabs(before);
  session->latest = *now;
  live_table_update(&session->table, now, now->seconds, better ? "better" : NULL);
}

starsolve_code session_run(const Settings *s, starsolve_code (*command)(AdmmSession *, starsolve_error *),
                           starsolve_error *error) {
  AdmmSession session = {.settings = s, .since = clock_seconds(), .latest.score = NAN};
  const starsolve_code code = command(&session, error);
  starsolve_admm_result_free(&session.result);
  path_set_free(&session.paths);
  return code;
}

starsolve_code session_claim(AdmmSession *session, const char *option, const char *path, starsolve_error *error) {
  return claim_result(&session->paths, option, path, session->settings->json, error);
}

starsolve_code session_begin(AdmmSession *session, starsolve_admm_options o, starsolve_error *error) {
  const Settings *s = session->settings;
  if (s->admm_relaxation == 0) return BAD_INPUT(error, "the relaxation must be above 0");
  if (s->admm_method > 0) o.method = (starsolve_admm_method)s->admm_method;
  if (s->admm_tolerance >= 0) o.tolerance = s->admm_tolerance;
  if (o.tolerance == 0 || o.tolerance >= 1) return BAD_INPUT(error, "the tolerance must be above 0 and under 1");
  if (s->admm_iterations >= 0) o.max_iterations = s->admm_iterations;
  if (s->admm_rho >= 0) o.rho = s->admm_rho;
  if (s->admm_relaxation >= 0) o.relaxation = s->admm_relaxation;
  if (s->admm_dual_step >= 0) o.dual_step = s->admm_dual_step;
  if (s->time_limit >= 0) o.time_limit = fmax(s->time_limit - (clock_seconds() - session->since), 0);
  o.adaptive = !s->admm_fixed_rho;
  o.gpu_share = s->admm_gpu_share;
  o.trace = s->trace;
  o.cancel = &stop_signal;
  o.on_progress = s->quiet ? NULL : show_progress;
  o.user = session;
  session->options = o;
  session->table = live_table_start(columns, COUNT_OF(columns) - (o.restarts ? 0 : RESTART_COLUMNS));
  return catch_signals(error);
}

starsolve_code session_end(AdmmSession *session, starsolve_code code) {
  live_table_end(&session->table, &session->latest);
  return code;
}

const char *session_status(const AdmmSession *session) {
  static const char *const names[] = {[STARSOLVE_ADMM_SOLVED] = "solved",
                                      [STARSOLVE_ADMM_NOT_CONVERGED] = "not-converged",
                                      [STARSOLVE_ADMM_INFEASIBLE] = "infeasible",
                                      [STARSOLVE_ADMM_STOPPED] = "stopped"};
  return names[session->result.status];
}

static const char *stop_cause(const AdmmSession *session) {
  if (session->result.status != STARSOLVE_ADMM_STOPPED) return NULL;
  return stop_signal ? "signal" : "time-limit";
}

void session_report_status(const AdmmSession *session) {
  if (stop_cause(session))
    report_line("Status", "stopped (%s)", stop_cause(session));
  else
    report_line("Status", "%s", session_status(session));
}

void session_report_work(const AdmmSession *session) {
  const starsolve_admm_result *r = &session->result;
  if (!r->blocks) return;
  report_line("Residuals", "primal %.1e, dual %.1e", r->primal_residual, r->dual_residual);
  report_line("Iterations", "%" PRId64, r->iterations);
  report_line("Graph", "%" PRId64 " edges in %d block%s, %sB", r->edges, r->blocks, r->blocks == 1 ? "" : "s",
              abbreviate((double)r->bytes).text);
  report_usage(&r->usage, clock_seconds() - session->since);
}

void session_record_status(Record *r, const AdmmSession *session) {
  record_merge(r, json_pack("{ss ss?}", "status", session_status(session), "stopped_by", stop_cause(session)));
}

starsolve_code session_print_record(Record *r, const AdmmSession *session, starsolve_error *error) {
  const starsolve_admm_result *result = &session->result;
  record_merge(
      r, json_pack("{sI so so so sI si sI so so}", "iterations", (json_int_t)result->iterations, "primal_residual",
                   json_finite(result->primal_residual), "dual_residual", json_finite(result->dual_residual), "rho",
                   json_finite(result->point.rho), "edges", (json_int_t)result->edges, "blocks", result->blocks,
                   "bytes", (json_int_t)result->bytes, "setup_seconds", json_seconds(result->setup_seconds),
                   "iteration_seconds", json_seconds(result->iteration_seconds)));
  record_usage(r, &result->usage, clock_seconds() - session->since);
  return record_print(r, error);
}

json_t *json_finite(double number) { return isfinite(number) ? json_real(number) : json_null(); }
