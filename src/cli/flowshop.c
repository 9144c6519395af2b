/* starsolve flowshop */
#include <limits.h>
#include <string.h>

#include "base/clock.h"
#include "cli/commands.h"
#include "cli/search.h"
#include "cli/shop.h"

typedef struct {
  ShopFiles files;
  SearchPlan search;
} Task;

typedef struct {
  starsolve_instances *lists; /* one for each operand */
  Task *tasks;
  int count;
  PathSet paths;
  Arena *memory;
} Batch;

static starsolve_code solve_shop(const void *shop, const Settings *s, const starsolve_options *options,
                                 starsolve_result *result, starsolve_error *error) {
  starsolve_flowshop_method method = {.bound = (starsolve_bound)s->bound,
                                      .branch = (starsolve_branch)s->branch,
                                      .pipeline = (starsolve_pipeline)s->pipeline,
                                      .arrangement = (starsolve_arrangement)s->arrangement};
  return starsolve_flowshop_solve(shop, &method, options, result, error);
}

static starsolve_code read_all(const Settings *s, Batch *b, starsolve_error *error) {
  for (int i = 0; i < s->operand_count; i++) {
    TRY(read_source(s, s->operands[i], &b->paths, &b->lists[i], error));
    b->count += b->lists[i].count;
  }
  b->tasks = arena_allocate(&b->memory, b->count, sizeof *b->tasks);
  if (!b->tasks) return OUT_OF_MEMORY(error);
  Task *next = b->tasks;
  for (int i = 0; i < s->operand_count; i++) {
    for (int k = 0; k < b->lists[i].count; k++) {
      const starsolve_instance *instance = &b->lists[i].instances[k];
      *next++ = (Task){.files = {.instance = instance, .source = s->operands[i]},
                       .search = {.name = instance->name,
                                  .units = instance->units,
                                  .length = instance->shop.jobs,
                                  .problem = &instance->shop,
                                  .solve = solve_shop}};
    }
  }
  return STARSOLVE_OK;
}

static starsolve_code read_start(const Settings *s, Batch *b, Task *t, starsolve_error *error) {
  if (b->count > 1 && !strstr(s->start, "{}"))
    return BAD_INPUT(
        error,
        "--start cannot serve several instances; put {} in a path for each one's name, or pick one with --instance");
  int *order = arena_allocate(&b->memory, t->search.length, sizeof *order);
  if (!order) return OUT_OF_MEMORY(error);
  t->search.start = order;
  const char *source = NULL;
  TRY(expand_path(&b->paths, s->start, t->search.name, &source, error));
  TRY(claim_input(&b->paths, source, error));
  return starsolve_flowshop_read_order(t->files.instance, source, order, error);
}

/* Everything is read and checked first, so that no mistake in the last file waits behind hours of search. */
static starsolve_code plan_all(const Settings *s, Batch *b, starsolve_error *error) {
  TRY(read_all(s, b, error));
  for (int i = 0; s->start && i < b->count; i++) TRY(read_start(s, b, &b->tasks[i], error));
  for (int i = 0; i < b->count; i++) {
    TRY(claim_schedule_files(s, &b->paths, &b->tasks[i].files, error));
    TRY(plan_search(s, &b->paths, &b->tasks[i].search, error));
  }
  return STARSOLVE_OK;
}

static starsolve_code report(const Settings *s, const Task *t, const Outcome *o, starsolve_error *error) {
  const starsolve_instance *instance = t->files.instance;
  if (s->json) {
    Record r = {0};
    record_instance(&r, instance);
    record_status(&r, o);
    record_schedule(&r, instance, o->result.solution, o->result.cost);
    record_search(&r, o);
    return record_print(&r, error);
  }
  report_status(o);
  report_schedule(instance, o->result.solution, o->result.cost);
  report_search(o);
  return finish_writing(stdout, error);
}

static starsolve_code solve_one(const Settings *s, const Task *t, double since, starsolve_error *error) {
  if (!s->json) {
    report_instance(&t->files);
    put(stdout, "\n");
    TRY(finish_writing(stdout, error));
  } else if (!s->quiet) {
    const starsolve_instance *instance = t->files.instance;
    put(stderr, "%s (%dx%d): %s\n", instance->name, instance->shop.jobs, instance->shop.machines, instance->layout);
  }
  Outcome o;
  TRY(run_search(s, &t->search, since, &o, error));
  char remark[128] = "proved optimal";
  if (o.result.lower_bound < o.result.cost) {
    *remark = '\0';
    append(remark, sizeof remark, "lower bound %s", starsolve_format_time(o.units, o.result.lower_bound).text);
  }
  starsolve_code code = report(s, t, &o, error);
  if (!code) code = write_schedule_files(&t->files, o.result.solution, remark, error);
  starsolve_result_free(&o.result);
  return code;
}

static starsolve_code solve_all(const Settings *s, starsolve_error *error) {
  double since = clock_seconds();
  Batch b = {0};
  b.lists = arena_allocate(&b.memory, s->operand_count, sizeof *b.lists);
  if (!b.lists) return OUT_OF_MEMORY(error);
  starsolve_code code = plan_all(s, &b, error);
  for (int i = 0; !code && i < b.count && !stop_signal; i++) {
    if (i && !s->json) put(stdout, "\n");
    code = solve_one(s, &b.tasks[i], since, error);
    since = clock_seconds();
  }
  for (int i = 0; i < s->operand_count; i++) starsolve_instances_free(&b.lists[i]);
  path_set_free(&b.paths);
  arena_free(&b.memory);
  return code;
}

const Command flowshop_command = {
    .name = "flowshop",
    .operands = "INSTANCE...",
    .min_operands = 1,
    .max_operands = INT_MAX,
    .groups = IN_GROUP(SEARCH) | IN_GROUP(RUN) | IN_GROUP(METHOD) | IN_GROUP(PIPELINE) | IN_GROUP(INPUT) |
              IN_GROUP(SCHEDULE) | IN_GROUP(REPORT),
    .summary = "Find the order of jobs with the least makespan, and prove it",
    .details =
        "INSTANCE is ta001 to ta120, a file, or - for standard input. A file is a matrix, a Taillard, OR-Library or "
        "VRF file, CSV, TSV, xlsx or JSON, of up to 2000 jobs and 200 machines. Several instances are solved in turn; "
        "{} in the path of an output or of --start then stands for each one's name.",
    .examples = {{"ta021", "Solve one of Taillard's instances"},
                 {"orders.xlsx --gantt plan.svg --schedule plan.csv", "Plan from a spreadsheet"},
                 {"orders.csv --machines Cut,Weld,Paint", "Leave out the other columns"},
                 {"ta056 --time-limit 3600 --checkpoint ta056.save", "Work for an hour; run it again to go on"},
                 {"ta021 --below 2297", "Prove that no schedule beats 2297"},
                 {"tai20_5.txt --json --gantt '{}.svg'", "Solve each instance of a file"}},
    .run = solve_all,
};
