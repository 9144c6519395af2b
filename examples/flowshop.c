/* Solves a flow shop that is held in memory:  cc flowshop.c $(pkg-config --cflags --libs starsolve) */
#include <inttypes.h>
#include <starsolve/flowshop.h>
#include <stdio.h>

enum { JOBS = 6, MACHINES = 3 };

static void show_improvement(const starsolve_progress *progress, void *user) {
  (void)user;
  if (progress->finder) printf("%s found %" PRId64 "\n", progress->finder, progress->best);
}

int main(void) {
  static const uint32_t times[JOBS * MACHINES] = {5, 9, 4, 9, 3, 8, 8, 10, 5, 10, 1, 8, 1, 8, 7, 3, 6, 2};
  const starsolve_flowshop shop = {JOBS, MACHINES, times};
  starsolve_options options = starsolve_default_options();
  options.time_limit = 60;
  options.on_progress = show_improvement;

  starsolve_result result;
  starsolve_error error;
  starsolve_code code = starsolve_flowshop_solve(&shop, NULL, &options, &result, &error);
  if (!code) {
    printf("%s makespan %" PRId64 ":", result.status == STARSOLVE_OPTIMAL ? "optimal" : "best", result.cost);
    for (int i = 0; result.solution && i < JOBS; i++) printf(" %d", result.solution[i]);
    printf("\n");
    starsolve_result_free(&result);
    code = starsolve_shutdown(&error);
  }
  if (code) fprintf(stderr, "%s\n", error.message);
  return (int)code;
}
