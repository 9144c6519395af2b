/* Writes generated instances. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/support.h"
#include "starsolve/flowshop_io.h"

static void write_machine_rows(FILE *file, const starsolve_flowshop *shop) {
  for (int machine = 0; machine < shop->machines; machine++) {
    for (int job = 0; job < shop->jobs; job++) put(file, " %2" PRIu32, shop->times[job * shop->machines + machine]);
    put(file, "\n");
  }
}

static void write_job_rows(FILE *file, const starsolve_flowshop *shop, bool pairs) {
  for (int job = 0; job < shop->jobs; job++) {
    if (!pairs) put(file, "J%d", job + 1);
    for (int machine = 0; machine < shop->machines; machine++) {
      uint32_t time = shop->times[job * shop->machines + machine];
      if (pairs)
        put(file, " %d %2" PRIu32, machine, time);
      else
        put(file, ",%" PRIu32, time);
    }
    put(file, "\n");
  }
}

static void write_shop(FILE *file, const starsolve_flowshop *shop, int64_t seed, starsolve_format format) {
  if (format == STARSOLVE_FORMAT_TAILLARD) {
    put(file, "number of jobs, number of machines, initial seed :\n%d %d %" PRId64 "\nprocessing times :\n", shop->jobs,
        shop->machines, seed);
  } else if (format == STARSOLVE_FORMAT_CSV) {
    put(file, "job");
    for (int machine = 0; machine < shop->machines; machine++) put(file, ",M%d", machine + 1);
    put(file, "\n");
  } else {
    put(file, "%d %d\n", shop->jobs, shop->machines);
  }
  if (format == STARSOLVE_FORMAT_TAILLARD || format == STARSOLVE_FORMAT_MATRIX)
    write_machine_rows(file, shop);
  else
    write_job_rows(file, shop, format == STARSOLVE_FORMAT_PAIRS);
}

starsolve_code starsolve_flowshop_write_generated(FILE *file, const starsolve_recipe *recipe, starsolve_format format,
                                                  starsolve_error *error) {
  if (recipe->jobs < 1 || recipe->jobs > STARSOLVE_MAX_JOBS || recipe->machines < 1 ||
      recipe->machines > STARSOLVE_MAX_MACHINES)
    return BAD_INPUT(error, "the size must be 1 to %d jobs and 1 to %d machines", STARSOLVE_MAX_JOBS,
                     STARSOLVE_MAX_MACHINES);
  uint32_t *times = calloc((size_t)recipe->jobs * (size_t)recipe->machines, sizeof *times);
  if (!times) return OUT_OF_MEMORY(error);
  starsolve_code code = starsolve_flowshop_generate(recipe, times, error);
  if (!code) write_shop(file, &(starsolve_flowshop){recipe->jobs, recipe->machines, times}, recipe->seed, format);
  free(times);
  return code ? code : finish_writing(file, error);
}
