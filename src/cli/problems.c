#include "cli/problems.h"

#include <inttypes.h>

#include "qap/qap.h"
#include "queens/queens.h"

const starsolve_problem *const served_problems[] = {&queens_problem, &qap_problem, &qap_large_problem, NULL};

static starsolve_code solve(const void *opaque, const Settings *s, const starsolve_options *options,
                            starsolve_result *result, starsolve_error *error) {
  const Exercise *exercise = opaque;
  starsolve_task task = exercise->task;
  task.pipeline = (starsolve_pipeline)s->pipeline;
  task.arrangement = (starsolve_arrangement)s->arrangement;
  return starsolve_solve(exercise->problem, &task, options, result, error);
}

static starsolve_code print_record(const Exercise *exercise, const Outcome *o, starsolve_error *error) {
  const int *solution = o->result.solution;
  Record r = {0};
  record_merge(&r, json_pack("{ss si}", "instance", exercise->name, "size", exercise->size));
  record_status(&r, o);
  if (!exercise->task.count) {
    json_t *order = solution ? json_array() : json_null();
    for (int i = 0; solution && i < exercise->size; i++) order = json_push(order, json_integer(solution[i] + 1));
    record_set(&r, "cost", json_time(o->units, o->result.cost));
    record_set(&r, "order", order);
  }
  record_search(&r, o);
  return record_print(&r, error);
}

static starsolve_code print_report(const Exercise *exercise, const Outcome *o, starsolve_error *error) {
  report_line("Instance", "%s (size %d)", exercise->name, exercise->size);
  report_status(o);
  if (o->result.solution) {
    char order[4 * QAP_MAX_SIZE] = "";
    for (int i = 0; i < exercise->size; i++)
      append(order, sizeof order, "%s%d", i ? " " : "", o->result.solution[i] + 1);
    report_line("Cost", "%" PRId64, o->result.cost);
    report_line("Order", "%s", order);
  }
  report_search(o);
  return finish_writing(stdout, error);
}

starsolve_code run_exercise(const Settings *s, PathSet *paths, const Exercise *exercise, starsolve_error *error) {
  SearchPlan plan = {.name = exercise->name,
                     .units = {.step = 1},
                     .length = exercise->size,
                     .start = exercise->start,
                     .problem = exercise,
                     .solve = solve};
  Outcome o;
  TRY(plan_search(s, paths, &plan, error));
  TRY(run_search(s, &plan, exercise->since, &o, error));
  o.counting = exercise->task.count;
  const starsolve_code code = s->json ? print_record(exercise, &o, error) : print_report(exercise, &o, error);
  starsolve_result_free(&o.result);
  return code;
}
