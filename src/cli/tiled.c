#include "cli/tiled.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "cli/signals.h"

static starsolve_code check_input(TiledJob *job, int files, starsolve_error *error) {
  const Settings *s = job->settings;
  if (s->tiled_random >= 0 && s->operand_count) return BAD_INPUT(error, "give a file or --random, not both");
  if (s->tiled_random < 0 && s->operand_count < files)
    return BAD_INPUT(error, "expected %s, or --random N", files > 1 ? "two files" : "a file");
  if (s->tiled_random == 0 || s->tiled_random > INT_MAX) return BAD_INPUT(error, "--random takes 1 to %d", INT_MAX);
  if (s->tiled_tile == 0 || s->tiled_tile > INT_MAX) return BAD_INPUT(error, "--tile takes 1 to %d", INT_MAX);
  for (int i = 0; i < s->operand_count; i++) TRY(claim_input(&job->paths, s->operands[i], error));
  return STARSOLVE_OK;
}

starsolve_code tiled_run(const Settings *s, int files, TiledCommand *command, starsolve_error *error) {
  TiledJob job = {.settings = s, .since = clock_seconds()};
  starsolve_code code = check_input(&job, files, error);
  if (!code) code = command(&job, error);
  record_free(&job.record);
  path_set_free(&job.paths);
  return code;
}

starsolve_code tiled_claim(TiledJob *job, const char *option, const char *path, starsolve_error *error) {
  job->silent |= is_piped(path);
  return claim_result(&job->paths, option, path, job->settings->json, error);
}

starsolve_matrix_format format_of_path(const char *path) {
  const char *ending = strrchr(path, '.');
  if (ending && strcasecmp(ending, ".npy") == 0) return STARSOLVE_AS_NPY;
  return ending && strcasecmp(ending, ".mtx") == 0 ? STARSOLVE_AS_MARKET : STARSOLVE_AS_CSV;
}

starsolve_code write_matrix_file(const char *path, const starsolve_matrix *matrix, starsolve_error *error) {
  if (!path) return STARSOLVE_OK;
  FILE *file = NULL;
  TRY(open_output(path, &file, error));
  return close_output(path, file, starsolve_matrix_write(file, format_of_path(path), matrix, error), error);
}

static void time_cell(const void *job, char *text) {
  duration_cell(text, clock_seconds() - ((const TiledJob *)job)->since);
}
static void done_cell(const void *job, char *text) {
  append(text, CELL_SIZE, "%.0f%%", 100 * ((const TiledJob *)job)->fraction);
}

static void show_progress(double fraction, void *user) {
  TiledJob *job = user;
  const double seconds = clock_seconds() - job->since;
  job->fraction = fmax(job->fraction, fraction); /* the short graphs that check the answer start from 0 again */
  if (seconds >= 1) live_table_update(&job->progress, job, seconds, NULL);
}

starsolve_code tiled_begin(TiledJob *job, starsolve_error *error) {
  static const Column columns[] = {{"time", 6, time_cell}, {"done", 6, done_cell}};
  const Settings *s = job->settings;
  const double left = fmax(s->time_limit - (clock_seconds() - job->since), 1e-12);
  job->options = (starsolve_tile_options){.tile = s->tiled_tile > 0 ? (int)s->tiled_tile : 0,
                                          .placement = (starsolve_placement)s->tiled_on,
                                          .time_limit = s->time_limit < 0 ? 0 : left,
                                          .cancel = &stop_signal,
                                          .trace = s->trace,
                                          .on_progress = s->quiet ? NULL : show_progress,
                                          .user = job};
  job->progress = live_table_start(columns, COUNT_OF(columns));
  return catch_signals(error);
}

starsolve_code tiled_end(TiledJob *job, starsolve_code code) {
  live_table_end(&job->progress, job);
  return code;
}

void tell_status(TiledJob *job, const char *status, const starsolve_tile_report *report) {
  const char *cause = stop_signal ? "signal" : "time-limit";
  record_merge(&job->record, json_pack("{ss ss?}", "status", report->stopped ? "stopped" : status, "stopped_by",
                                       report->stopped ? cause : NULL));
  if (in_words(job) && report->stopped) report_line("Status", "stopped (%s), with no result", cause);
  if (in_words(job) && !report->stopped) report_line("Status", "%s", status);
  if (job->silent && (report->stopped || strcmp(status, "solved") != 0))
    put(stderr, "starsolve: nothing is written, as the status is %s\n", report->stopped ? "stopped" : status);
}

void tell_numeral(TiledJob *job, const char *key, const char *label, const char *numeral) {
  record_numeral(&job->record, key, numeral);
  if (in_words(job) && label && numeral) report_line(label, "%s", numeral);
}

void tell_whole(TiledJob *job, const char *key, const char *label, int64_t value) {
  char text[32] = "";
  append(text, sizeof text, "%" PRId64, value);
  tell_numeral(job, key, label, text);
}

void tell_real(TiledJob *job, const char *key, const char *label, int digits, double value) {
  char text[32] = "";
  append(text, sizeof text, "%.*g", digits, value);
  tell_numeral(job, key, label, isfinite(value) ? text : NULL);
}

starsolve_code tell_work(TiledJob *job, const starsolve_tile_report *report, starsolve_error *error) {
  const double seconds = clock_seconds() - job->since;
  if (in_words(job) && report->tile && !report->stopped)
    report_line("Tiles", "of %d: %s operations in %.3f s, %s a second", report->tile,
                abbreviate(report->operations).text, report->graph_seconds,
                abbreviate(report->operations / report->graph_seconds).text);
  if (in_words(job)) report_usage(&report->usage, seconds);
  if (!job->settings->json) return STARSOLVE_OK;
  record_merge(&job->record, json_pack("{si sf so}", "tile", report->tile, "operations", round(report->operations),
                                       "graph_seconds", json_seconds(report->graph_seconds)));
  record_usage(&job->record, &report->usage, seconds);
  return record_print(&job->record, error);
}
