/* starsolve check */
#include <limits.h>

#include "cli/commands.h"
#include "cli/shop.h"

/* An order that was typed without quotes arrives as an operand for each job. */
static starsolve_code join_order(const Settings *s, Arena **memory, const char **order, starsolve_error *error) {
  if (s->operand_count - 1 > STARSOLVE_MAX_JOBS)
    return BAD_INPUT(error, "the order lists over %d jobs", STARSOLVE_MAX_JOBS);
  *order = s->operands[1];
  for (int i = 2; *order && i < s->operand_count; i++) *order = arena_print(memory, "%s,%s", *order, s->operands[i]);
  return *order ? STARSOLVE_OK : OUT_OF_MEMORY(error);
}

static starsolve_code evaluate(const Settings *s, starsolve_instances *list, PathSet *paths, starsolve_error *error) {
  TRY(read_source(s, s->operands[0], paths, list, error));
  if (list->count > 1)
    return BAD_INPUT(error, "%s has %d instances; pick one with --instance", s->operands[0], list->count);
  const starsolve_instance *instance = list->instances;
  const char *source = NULL;
  int order[STARSOLVE_MAX_JOBS];
  int64_t makespan = 0;
  TRY(join_order(s, &paths->memory, &source, error));
  TRY(starsolve_flowshop_read_order(instance, source, order, error));
  TRY(starsolve_flowshop_check(&instance->shop, order, &makespan, NULL, error));

  ShopFiles files = {.instance = instance, .source = s->operands[0]};
  TRY(claim_input(paths, source, error));
  TRY(claim_schedule_files(s, paths, &files, error));
  if (s->json) {
    Record r = {0};
    record_instance(&r, instance);
    record_schedule(&r, instance, order, makespan);
    TRY(record_print(&r, error));
  } else {
    report_instance(&files);
    report_schedule(instance, order, makespan);
  }
  return write_schedule_files(&files, order, NULL, error);
}

static starsolve_code check(const Settings *s, starsolve_error *error) {
  starsolve_instances list = {0};
  PathSet paths = {0};
  starsolve_code code = evaluate(s, &list, &paths, error);
  path_set_free(&paths);
  starsolve_instances_free(&list);
  return code;
}

const Command check_command = {
    .name = "check",
    .operands = "INSTANCE ORDER",
    .min_operands = 2,
    .max_operands = INT_MAX,
    .groups = IN_GROUP(INPUT) | IN_GROUP(SCHEDULE) | IN_GROUP(REPORT),
    .summary = "Evaluate an order of a flow shop's jobs",
    .details =
        "ORDER lists every job once, by name or by number. It can also be a file, or - for standard input, with such "
        "a list or with the output of --json or --schedule.",
    .examples = {{"orders.csv Door,Frame,Hood --gantt today.svg", "Draw the order that is in use"},
                 {"ta001 result.json", "Verify a saved result"}},
    .run = check,
};
