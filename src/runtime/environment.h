/* StarPU takes many settings from the environment alone. We change them for its start and then put them back. */
#ifndef STARSOLVE_ENVIRONMENT_H
#define STARSOLVE_ENVIRONMENT_H

#include <stdbool.h>

#include "starsolve/base.h"

enum { MAX_OVERRIDES = 24 };

/* All zeros is the empty set. */
typedef struct {
  struct {
    const char *name;
    char *former; /* NULL if it was unset */
  } saved[MAX_OVERRIDES];
  int count;
  bool failed; /* out of memory: check once, after the last change */
} Overrides;

void environment_override(Overrides *overrides, const char *name, const char *value);

/* Yields to a value that the user has set. */
void environment_default(Overrides *overrides, const char *name, const char *value);

void environment_restore(Overrides *overrides);

/* Refuses the values on which StarPU would abort. */
starsolve_code environment_check(starsolve_error *error);

/* Only for variables that environment_check has passed. */
int environment_number(const char *name, int fallback);

#endif
