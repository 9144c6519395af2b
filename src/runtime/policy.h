/* The scheduling policy that STARPU_SCHED names. */
#ifndef STARSOLVE_POLICY_H
#define STARSOLVE_POLICY_H

#include <stdbool.h>

#include "starsolve/base.h"

bool policy_is_given(void);
const char *policy_name(void);
/* The default for a graph of tasks with priorities. */
const char *policy_for_graphs(int gpus);

/* Refuses a name that StarPU would replace with its default, and a policy under which the search does not end. */
starsolve_code policy_check(const char *name, starsolve_error *error);

/* Only the second test: for a policy that is already running. */
starsolve_code policy_check_works(const char *name, starsolve_error *error);

#endif
