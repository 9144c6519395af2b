/* What the commands for problems on the public interface share. */
#ifndef STARSOLVE_CLI_PROBLEMS_H
#define STARSOLVE_CLI_PROBLEMS_H

#include "cli/search.h"
#include "starsolve/problem.h"

/* For the ranks that serve. Ends with NULL. */
extern const starsolve_problem *const served_problems[];

typedef struct {
  const char *name; /* of the instance */
  int size;
  const starsolve_problem *problem;
  starsolve_task task;
  const int *start;
  double since; /* when its clock began */
} Exercise;

/* Solves and reports. `paths` holds the inputs. */
starsolve_code run_exercise(const Settings *s, PathSet *paths, const Exercise *exercise, starsolve_error *error);

#endif
