/* Runs one search for any problem: its options, files, progress and signals. */
#ifndef STARSOLVE_CLI_SEARCH_H
#define STARSOLVE_CLI_SEARCH_H

#include "cli/files.h"
#include "cli/options.h"
#include "cli/report.h"
#include "cli/signals.h"

/* The caller fills the first part; plan_search fills the rest. */
typedef struct {
  const char *name;
  starsolve_units units;
  int length; /* of a solution */
  const int *start;
  const void *problem;
  starsolve_code (*solve)(const void *problem, const Settings *s, const starsolve_options *options,
                          starsolve_result *result, starsolve_error *error);

  int64_t below;
  const char *checkpoint, *list, *merge;
} SearchPlan;

/* Finds the mistakes in the options, so that none waits behind a long search. */
starsolve_code plan_search(const Settings *s, PathSet *paths, SearchPlan *plan, starsolve_error *error);
/* From now on SIGINT and SIGTERM stop the search instead of the process. `since` is when the instance's clock began.
 * On success the caller frees the outcome's result. */
starsolve_code run_search(const Settings *s, const SearchPlan *plan, double since, Outcome *o, starsolve_error *error);
/* On a rank other than 0: takes part in that one's searches, which a signal here also stops. */
starsolve_code serve_searches(starsolve_error *error);

#endif
