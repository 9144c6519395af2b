/* For scripts/benchmark: solves through the shared library, and prints seconds.
 *
 *   timing              1,000 random instances of 10 jobs and 5 machines, StarPU's start and end included
 *   timing NAME BELOW   the search alone, of an instance under a limit */
#include <stdlib.h>

#include "base/clock.h"
#include "starsolve/flowshop_io.h"

static starsolve_code solve_many(double *seconds, starsolve_error *error) {
  enum { JOBS = 10, MACHINES = 5 };
  const double start = clock_seconds();
  starsolve_code code = STARSOLVE_OK;
  for (int seed = 1; !code && seed <= 1000; seed++) {
    uint32_t times[JOBS * MACHINES];
    starsolve_result result = {0};
    code = starsolve_flowshop_generate(&(starsolve_recipe){JOBS, MACHINES, seed * 2000003, 99}, times, error);
    if (!code)
      code = starsolve_flowshop_solve(&(starsolve_flowshop){JOBS, MACHINES, times}, NULL, NULL, &result, error);
    starsolve_result_free(&result);
  }
  if (!code) code = starsolve_shutdown(error);
  *seconds = clock_seconds() - start;
  return code;
}

static starsolve_code solve_one(const char *name, int64_t below, double *seconds, starsolve_error *error) {
  starsolve_instances list;
  starsolve_code code = starsolve_flowshop_read(name, &(starsolve_read_options){0}, &list, error);
  if (code) return code;
  starsolve_options options = starsolve_default_options();
  options.below = below;
  starsolve_result result = {0};
  code = starsolve_flowshop_solve(&list.instances->shop, NULL, &options, &result, error);
  *seconds = result.search_seconds;
  starsolve_result_free(&result);
  starsolve_instances_free(&list);
  return code ? code : starsolve_shutdown(error);
}

int main(int argc, char **argv) {
  starsolve_error error;
  double seconds = 0;
  const starsolve_code code =
      argc == 3 ? solve_one(argv[1], strtoll(argv[2], NULL, 10), &seconds, &error) : solve_many(&seconds, &error);
  if (code)
    (void)fprintf(stderr, "%s\n", error.message);
  else
    printf("%f\n", seconds);
  return (int)code;
}
