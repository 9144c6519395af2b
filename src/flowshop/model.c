/* The flow shop's limits, and the checker that every reported schedule passes through. */
#include <inttypes.h>

#include "base/error.h"
#include "starsolve/flowshop.h"

static int64_t larger(int64_t a, int64_t b) { return a > b ? a : b; }

/* A makespan is the weight of a staircase through the matrix of times. Each of its cells is the first that it visits
 * of a job or of a machine, so it weighs no more than the longest times of all jobs and of all machines together. */
int64_t starsolve_flowshop_horizon(const starsolve_flowshop *shop) {
  int64_t total = 0;
  int64_t staircase = 0;
  for (int job = 0; job < shop->jobs; job++) {
    int64_t longest = 0;
    for (int machine = 0; machine < shop->machines; machine++) {
      total += shop->times[job * shop->machines + machine];
      longest = larger(longest, shop->times[job * shop->machines + machine]);
    }
    staircase += longest;
  }
  for (int machine = 0; machine < shop->machines; machine++) {
    int64_t longest = 0;
    for (int job = 0; job < shop->jobs; job++) longest = larger(longest, shop->times[job * shop->machines + machine]);
    staircase += longest;
  }
  return total < staircase ? total : staircase;
}

starsolve_code starsolve_flowshop_validate(const starsolve_flowshop *shop, starsolve_error *error) {
  if (shop->jobs < 1 || shop->jobs > STARSOLVE_MAX_JOBS)
    return BAD_INPUT(error, "%d jobs: there must be 1 to %d", shop->jobs, STARSOLVE_MAX_JOBS);
  if (shop->machines < 1 || shop->machines > STARSOLVE_MAX_MACHINES)
    return BAD_INPUT(error, "%d machines: there must be 1 to %d", shop->machines, STARSOLVE_MAX_MACHINES);
  if (!shop->times) return BAD_INPUT(error, "the flow shop has no times");
  int64_t horizon = starsolve_flowshop_horizon(shop);
  if (horizon > STARSOLVE_MAX_HORIZON)
    return BAD_INPUT(error, "the times are too large: a schedule could take %" PRId64 ", and the limit is %d", horizon,
                     STARSOLVE_MAX_HORIZON);
  return STARSOLVE_OK;
}

starsolve_code starsolve_flowshop_check(const starsolve_flowshop *shop, const int *order, int64_t *makespan,
                                        int64_t *ends, starsolve_error *error) {
  starsolve_code code = starsolve_flowshop_validate(shop, error);
  if (code) return code;
  bool seen[STARSOLVE_MAX_JOBS] = {false};
  int64_t machine_free[STARSOLVE_MAX_MACHINES] = {0};
  for (int position = 0; position < shop->jobs; position++) {
    int job = order[position];
    if (job < 0 || job >= shop->jobs)
      return BAD_INPUT(error, "entry %d of the order is not one of the %d jobs", position + 1, shop->jobs);
    if (seen[job]) return BAD_INPUT(error, "entry %d of the order repeats an earlier job", position + 1);
    seen[job] = true;
    int64_t end = 0;
    for (int machine = 0; machine < shop->machines; machine++) {
      end = larger(end, machine_free[machine]) + shop->times[job * shop->machines + machine];
      machine_free[machine] = end;
      if (ends) ends[job * shop->machines + machine] = end;
    }
  }
  *makespan = machine_free[shop->machines - 1];
  return STARSOLVE_OK;
}
