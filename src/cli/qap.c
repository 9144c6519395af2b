/* starsolve qap */
#include "qap/qap.h"

#include <errno.h>
#include <string.h>

#include "base/clock.h"
#include "cli/commands.h"
#include "cli/problems.h"

typedef struct {
  qap_model model;
  int start[QAP_MAX_SIZE];
  Exercise exercise;
} Layout;

/* The file's name without its folder and ending, in characters that are safe in JSON and in a path. */
static const char *name_instance(const char *source, Arena **memory) {
  const char *slash = strrchr(source, '/'), *base = slash ? slash + 1 : source, *dot = strrchr(base, '.');
  const int length = (int)(dot && dot > base ? (size_t)(dot - base) : strlen(base));
  char *name = is_piped(source) ? arena_print(memory, "stdin") : arena_print(memory, "%.*s", length, base);
  if (name) repair_name(name);
  return name;
}

static starsolve_code read_layout(const char *source, PathSet *paths, Layout *layout, starsolve_error *error) {
  Exercise *exercise = &layout->exercise;
  TRY(claim_input(paths, source, error));
  const bool piped = is_piped(source);
  const char *path = piped ? "standard input" : source;
  FILE *file = piped ? stdin : fopen(source, "r");
  if (!file) return BAD_INPUT(error, "%s: %s", source, strerror(errno));
  const starsolve_code code = qap_read(file, path, &layout->model, error);
  if (!piped) (void)fclose(file); /* it was only read */
  if (code) return code;
  starsolve_error cause;
  if (qap_task(&layout->model, &exercise->task, &cause)) return BAD_INPUT(error, "%s: %s", path, cause.message);
  exercise->size = layout->model.size;
  exercise->problem = qap_problem_for(&layout->model);
  exercise->name = name_instance(source, &paths->memory);
  return exercise->name ? STARSOLVE_OK : OUT_OF_MEMORY(error);
}

/* An order of locations has the same forms as one of jobs that have no names. */
static starsolve_code read_start(const Settings *s, PathSet *paths, Layout *layout, starsolve_error *error) {
  const char *names[QAP_MAX_SIZE];
  for (int i = 0; i < QAP_MAX_SIZE; i++) names[i] = "";
  const starsolve_instance instance = {
      .name = layout->exercise.name, .shop.jobs = layout->model.size, .job_names = names};
  layout->exercise.start = layout->start;
  TRY(claim_input(paths, s->start, error));
  return starsolve_flowshop_read_order(&instance, s->start, layout->start, error);
}

static starsolve_code solve_layout(const Settings *s, starsolve_error *error) {
  Layout layout = {.exercise.since = clock_seconds()};
  PathSet paths = {0};
  starsolve_code code = read_layout(s->operands[0], &paths, &layout, error);
  if (!code && s->start) code = read_start(s, &paths, &layout, error);
  if (!code) code = run_exercise(s, &paths, &layout.exercise, error);
  path_set_free(&paths);
  return code;
}

const Command qap_command = {
    .name = "qap",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .groups = IN_GROUP(SEARCH) | IN_GROUP(RUN) | IN_GROUP(PIPELINE) | IN_GROUP(REPORT),
    .summary = "Solve a quadratic assignment problem, and prove it",
    .details =
        "FILE, or - for standard input, is in QAPLIB's layout: the size, up to 64, then two square matrices, which "
        "need not be symmetric. The order is the location of each facility. GPUs take sizes up to 32.",
    .examples = {{"nug15.dat", "Find the best layout"},
                 {"nug20.dat --time-limit 10 --json", "Stop after 10 seconds, with a proved bound"}},
    .run = solve_layout,
};
