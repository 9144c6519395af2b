#include "cli/report.h"

#include <inttypes.h>
#include <string.h>

#include "base/support.h"

static const char *const status_names[] = {
    [STARSOLVE_OPTIMAL] = "optimal", [STARSOLVE_NONE_BELOW] = "none-below", [STARSOLVE_STOPPED] = "stopped"};

static void put_label(const char *label) { put(stdout, "%-13s", label); }

void report_list(const char *label, const char *const *names, const int *order, int count, const char *separator) {
  put_label(label);
  for (int i = 0; i < count; i++) put(stdout, "%s%s", names[order ? order[i] : i], i + 1 < count ? separator : "\n");
}

void report_line(const char *label, const char *format, ...) {
  put_label(label);
  va_list arguments;
  va_start(arguments, format);
  (void)vprintf(format, arguments); /* the stream keeps the error for the final flush */
  va_end(arguments);
  put(stdout, "\n");
}

ShortText abbreviate(double count) {
  const char *prefix = " kMGTPE";
  for (; count >= 999.5 && prefix[1]; prefix++) count /= 1000;
  ShortText s = {""};
  if (*prefix == ' ')
    append(s.text, sizeof s.text, "%.0f", count);
  else
    append(s.text, sizeof s.text, "%.*f%c", (count < 9.995) + (count < 99.95), count, *prefix);
  return s;
}

double relative_gap(int64_t best, int64_t lower_bound) {
  return best > lower_bound ? (double)(best - lower_bound) / (double)best : 0;
}

void report_status(const Outcome *o) {
  const starsolve_result *result = &o->result;
  if (o->stop_cause)
    report_line("Status", "stopped (%s)", o->stop_cause);
  else if (result->status == STARSOLVE_NONE_BELOW)
    report_line("Status", "none-below: no solution is under %s",
                starsolve_format_time(o->units, result->lower_bound).text);
  else
    report_line("Status", "%s", status_names[result->status]);
}

static void report_workers(const starsolve_worker *workers, int count, double seconds) {
  double nodes = 0;
  for (int i = 0; i < count; i++) nodes += (double)workers[i].nodes;
  if (count)
    report_line("Workers", "%-8s %4s %10s %7s%s", "", "rank", "tasks", "busy", nodes > 0 ? "    nodes   share" : "");
  for (const starsolve_worker *worker = workers; worker < workers + count; worker++) {
    int number = 0;
    for (const starsolve_worker *other = workers; other < worker; other++)
      number += other->rank == worker->rank && strcmp(other->kind, worker->kind) == 0;
    char share[64] = "";
    if (nodes > 0)
      append(share, sizeof share, " %8s %6.1f%%", abbreviate((double)worker->nodes).text,
             100 * (double)worker->nodes / nodes);
    report_line("", "%-4s %-3d %4d %10" PRIu64 " %6.1f%%%s", worker->kind, number, worker->rank, worker->tasks,
                seconds > 0 ? 100 * worker->busy_seconds / seconds : 0, share);
  }
}

void report_usage(const starsolve_usage *usage, double seconds) {
  report_line("Time", "%.2f s (tasks %.2f s)", seconds, usage->seconds);
  report_line("Scheduler", "%s", usage->scheduler);
  report_workers(usage->workers, usage->worker_count, usage->seconds);
}

void report_search(const Outcome *o) {
  const starsolve_result *result = &o->result;
  char gap[32] = "";
  if (o->stop_cause && result->solution)
    append(gap, sizeof gap, " (gap %.2f%%)", 100 * relative_gap(result->cost, result->lower_bound));
  if (!o->counting) report_line("Lower bound", "%s%s", starsolve_format_time(o->units, result->lower_bound).text, gap);
  if (*result->part) report_line("Part", "%s", result->part);
  if (result->solutions) report_line("Solutions", "%s", result->solutions);
  report_line("Nodes", "%" PRIu64, result->nodes);
  report_line("Time", "%.2f s (search %.2f s)", o->seconds, result->search_seconds);
  report_line("Method", "%s", result->method);
  report_line("CPU kernel", "%s", result->kernel);
  report_line("Scheduler", "%s", result->scheduler);
  report_workers(result->workers, result->worker_count, result->search_seconds);
}

void record_status(Record *r, const Outcome *o) {
  record_merge(r, json_pack("{ss ss?}", "status", status_names[o->result.status], "stopped_by", o->stop_cause));
}

static json_t *json_traffic(const starsolve_result *result) {
  json_t *ranks = json_array();
  for (const starsolve_traffic *sent = result->traffic; sent < result->traffic + result->ranks; sent++)
    ranks = json_push(ranks, json_pack("{sI sI sI}", "messages", (json_int_t)sent->messages, "bytes",
                                       (json_int_t)sent->bytes, "parcels", (json_int_t)sent->parcels));
  return ranks;
}

static json_t *json_workers(const starsolve_worker *workers, int count) {
  json_t *list = json_array();
  for (const starsolve_worker *worker = workers; worker < workers + count; worker++)
    list = json_push(list, json_pack("{ss si sI sI so}", "kind", worker->kind, "rank", worker->rank, "tasks",
                                     (json_int_t)worker->tasks, "nodes", (json_int_t)worker->nodes, "busy_seconds",
                                     json_seconds(worker->busy_seconds)));
  return list;
}

void record_usage(Record *r, const starsolve_usage *usage, double seconds) {
  record_set(r, "seconds", json_seconds(seconds));
  record_set(r, "search_seconds", json_seconds(usage->seconds));
  record_merge(r, json_pack("{ss si}", "scheduler", usage->scheduler, "ranks", 1));
  record_set(r, "workers", json_workers(usage->workers, usage->worker_count));
}

void record_search(Record *r, const Outcome *o) {
  const starsolve_result *result = &o->result;
  record_set(r, "lower_bound", json_time(o->units, result->lower_bound));
  record_set(r, "gap", result->solution ? json_real(relative_gap(result->cost, result->lower_bound)) : json_null());
  record_set(r, "nodes", json_integer((json_int_t)result->nodes));
  record_set(r, "seconds", json_seconds(o->seconds));
  record_set(r, "search_seconds", json_seconds(result->search_seconds));
  record_merge(r, json_pack("{ss ss ss si}", "method", result->method, "kernel", result->kernel, "scheduler",
                            result->scheduler, "ranks", result->ranks));
  record_set(r, "workers", json_workers(result->workers, result->worker_count));
  if (*result->part) record_set(r, "part", json_string(result->part));
  if (result->traffic) record_set(r, "traffic", json_traffic(result));
  record_numeral(r, "solutions", result->solutions);
}
