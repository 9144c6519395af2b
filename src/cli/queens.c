/* starsolve queens */
#include "queens/queens.h"

#include "base/clock.h"
#include "cli/commands.h"
#include "cli/problems.h"

static starsolve_code count_queens(const Settings *s, starsolve_error *error) {
  const int size = whole_number(s->operands[0]);
  if (size < 1 || size > QUEENS_MAX_SIZE)
    return BAD_INPUT(error, "N is '%s'; it must be a whole number from 1 to %d", s->operands[0], QUEENS_MAX_SIZE);
  if (s->below || s->start || s->gap >= 0)
    return BAD_INPUT(error, "queens counts, so it has no use for --below, --gap or --start");
  char name[32] = "";
  append(name, sizeof name, "queens%d", size);
  queens_model model;
  const Exercise exercise = {name, size, &queens_problem, queens_task(size, s->list, &model), NULL, clock_seconds()};
  PathSet paths = {0};
  const starsolve_code code = run_exercise(s, &paths, &exercise, error);
  path_set_free(&paths);
  return code;
}

const Command queens_command = {
    .name = "queens",
    .operands = "N",
    .min_operands = 1,
    .max_operands = 1,
    .groups = IN_GROUP(SEARCH) | IN_GROUP(RUN) | IN_GROUP(PIPELINE) | IN_GROUP(REPORT),
    .summary = "Count the ways to place N queens that do not attack each other",
    .details = "N is 1 to 28. --list writes the column of each row's queen, and is much slower than a count.",
    .examples = {{"15", "Count for a board of 15 by 15"},
                 {"8 --list -", "Print the 92 solutions"},
                 {"21 --checkpoint queens.save", "Save as it goes; run it again to go on"}},
    .run = count_queens,
};
