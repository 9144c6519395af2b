#include "cli/shop.h"

#include <string.h>

#include "cli/report.h"

starsolve_code read_source(const Settings *s, const char *source, PathSet *paths, starsolve_instances *list,
                           starsolve_error *error) {
  starsolve_read_options options = {.rows = (starsolve_rows)s->rows,
                                    .decimal = (starsolve_decimal)s->decimal,
                                    .instance = s->instance,
                                    .jobs = s->jobs,
                                    .machines = s->machines,
                                    .encoding = s->encoding,
                                    .round_to = s->round_to};
  TRY(claim_input(paths, source, error));
  return starsolve_flowshop_read(source, &options, list, error);
}

starsolve_code claim_schedule_files(const Settings *s, PathSet *paths, ShopFiles *files, starsolve_error *error) {
  if (is_piped(s->gantt) || is_piped(s->schedule))
    return BAD_INPUT(error, "--gantt and --schedule take a file; standard output has the report");
  TRY(claim_output(paths, "gantt", s->gantt, files->instance->name, &files->gantt, error));
  return claim_output(paths, "schedule", s->schedule, files->instance->name, &files->schedule, error);
}

starsolve_code write_schedule_files(const ShopFiles *files, const int *order, const char *remark,
                                    starsolve_error *error) {
  if (!order) {
    if (files->gantt || files->schedule) put(stderr, "starsolve: %s has no schedule to write\n", files->instance->name);
    return STARSOLVE_OK;
  }
  FILE *file = NULL;
  if (files->schedule) {
    TRY(open_output(files->schedule, &file, error));
    TRY(close_output(files->schedule, file, starsolve_flowshop_write_schedule(file, files->instance, order, error),
                     error));
  }
  if (files->gantt) {
    TRY(open_output(files->gantt, &file, error));
    TRY(close_output(files->gantt, file, starsolve_flowshop_write_gantt(file, files->instance, order, remark, error),
                     error));
  }
  return STARSOLVE_OK;
}

void report_instance(const ShopFiles *files) {
  const starsolve_instance *instance = files->instance;
  const starsolve_flowshop *shop = &instance->shop;
  if (strcmp(instance->name, files->source) == 0 || is_piped(files->source))
    report_line("Instance", "%s", instance->name);
  else
    report_line("Instance", "%s (%s)", instance->name, files->source);
  report_line("Read as", "%s", instance->layout);
  report_line("Size", "%d job%s, %d machine%s", shop->jobs, shop->jobs == 1 ? "" : "s", shop->machines,
              shop->machines == 1 ? "" : "s");
  if (instance->named_machines) report_list("Machines", instance->machine_names, NULL, shop->machines, ", ");
}

void report_schedule(const starsolve_instance *instance, const int *order, int64_t makespan) {
  if (!order) return;
  report_line("Makespan", "%s", starsolve_format_time(instance->units, makespan).text);
  report_list("Order", instance->job_names, order, instance->shop.jobs, instance->named_jobs ? ", " : " ");
}

static json_t *json_names(const char *const *names, int count) {
  json_t *array = json_array();
  for (int i = 0; i < count; i++) array = json_push(array, json_string(names[i]));
  return array;
}

void record_instance(Record *r, const starsolve_instance *instance) {
  record_merge(r, json_pack("{ss ss si si}", "instance", instance->name, "layout", instance->layout, "jobs",
                            instance->shop.jobs, "machines", instance->shop.machines));
  if (instance->named_jobs) record_set(r, "job_names", json_names(instance->job_names, instance->shop.jobs));
  if (instance->named_machines)
    record_set(r, "machine_names", json_names(instance->machine_names, instance->shop.machines));
}

void record_schedule(Record *r, const starsolve_instance *instance, const int *order, int64_t makespan) {
  record_set(r, "makespan", json_time(instance->units, makespan));
  if (instance->units.clock_fields)
    record_set(r, "makespan_clock",
               order ? json_string(starsolve_format_time(instance->units, makespan).text) : json_null());
  json_t *jobs = order ? json_array() : json_null();
  for (int i = 0; order && i < instance->shop.jobs; i++) jobs = json_push(jobs, json_integer(order[i] + 1));
  record_set(r, "order", jobs);
}
