/* The scheduling policy that STARPU_SCHED names. */
#ifndef STARSOLVE_POLICY_H
#define STARSOLVE_POLICY_H

#include "starsolve/base.h"

const char *policy_name(void);

/* Refuses a name that StarPU would replace with its default, and a policy under which the search does not end. */
starsolve_code policy_check(const char *name, starsolve_error *error);

/* Only the second test: for a policy that is already running. */
starsolve_code policy_check_works(const char *name, starsolve_error *error);

#endif
