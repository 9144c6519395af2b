/* starsolve generate */
#include <limits.h>
#include <string.h>

#include "base/support.h"
#include "cli/commands.h"
#include "starsolve/flowshop_io.h"

static starsolve_code find_recipe(const Settings *s, const char *operand, starsolve_recipe *recipe,
                                  starsolve_error *error) {
  if (starsolve_taillard_recipe(operand, recipe)) return STARSOLVE_OK;
  char jobs[32] = "";
  size_t length = strcspn(operand, "xX");
  append(jobs, sizeof jobs, "%.*s", (int)length, operand);
  *recipe = (starsolve_recipe){whole_number(jobs), operand[length] ? whole_number(operand + length + 1) : -1,
                               s->generator_seed, s->max_time};
  if (recipe->jobs >= 0 && recipe->machines >= 0) return STARSOLVE_OK;
  return BAD_INPUT(error, "'%s' is neither one of ta001 to ta120 nor a size such as 50x10", operand);
}

static starsolve_code generate(const Settings *s, starsolve_error *error) {
  if (s->format == STARSOLVE_FORMAT_CSV && s->operand_count > 1)
    return BAD_INPUT(error, "a CSV file holds one instance");
  starsolve_recipe recipe;
  for (int i = 0; i < s->operand_count; i++) TRY(find_recipe(s, s->operands[i], &recipe, error));
  for (int i = 0; i < s->operand_count; i++) {
    TRY(find_recipe(s, s->operands[i], &recipe, error));
    TRY(starsolve_flowshop_write_generated(stdout, &recipe, (starsolve_format)s->format, error));
  }
  return STARSOLVE_OK;
}

const Command generate_command = {
    .name = "generate",
    .operands = "INSTANCE...",
    .min_operands = 1,
    .max_operands = INT_MAX,
    .groups = IN_GROUP(GENERATOR),
    .summary = "Print Taillard's or random flow shops",
    .details = "INSTANCE is ta001 to ta120, or JOBSxMACHINES for uniform times from Taillard's generator.",
    .examples = {{"50x10 --seed 7 --format csv", "A random table of 50 jobs and 10 machines"},
                 {"ta056 --format matrix", "The size, then a row for each machine"}},
    .run = generate,
};
