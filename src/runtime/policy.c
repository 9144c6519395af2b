#include "runtime/policy.h"

#include <starpu.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "schedulers/tree.h"

/* Seen with StarPU 1.4.7 on two CPU workers, where each task names the workers that may run it. */
static const char *const HANGING[] = {"graph_test",
                                      "heteroprio",
                                      "modular-eager",
                                      "modular-eager-prefetching",
                                      "modular-heft",
                                      "modular-heft-prio",
                                      "modular-heft2",
                                      "modular-heteroprio",
                                      "modular-pheft",
                                      "modular-prandom",
                                      "modular-prandom-prio",
                                      "modular-random",
                                      "modular-random-prefetching",
                                      NULL};
static const char *const ABORTING[] = {"modular-dmda", "modular-dmdap", "modular-dmdar", "modular-dmdas", NULL};

static bool is_among(const char *name, const char *const *names) {
  while (*names && strcmp(name, *names) != 0) names++;
  return *names;
}

static const char *fault_of(const char *name) {
  if (is_among(name, HANGING)) return "hangs";
  return is_among(name, ABORTING) ? "aborts" : NULL;
}

static bool is_known(const char *name) {
  for (struct starpu_sched_policy **policy = starpu_sched_get_predefined_policies(); *policy; policy++)
    if (strcmp(name, (*policy)->policy_name) == 0) return true;
  return strcmp(name, tree_policy.policy_name) == 0;
}

static void append_choices(starsolve_error *error) {
  size_t used = strlen(error->message);
  (void)snprintf(error->message + used, sizeof error->message - used, "; choose from %s", tree_policy.policy_name);
  for (struct starpu_sched_policy **policy = starpu_sched_get_predefined_policies(); *policy; policy++) {
    if (fault_of((*policy)->policy_name)) continue;
    used = strlen(error->message);
    (void)snprintf(error->message + used, sizeof error->message - used, ", %s", (*policy)->policy_name);
  }
}

bool policy_is_given(void) {
  const char *name = getenv("STARPU_SCHED");
  return name && *name;
}

const char *policy_name(void) { return policy_is_given() ? getenv("STARPU_SCHED") : tree_policy.policy_name; }

/* Cores share their memory, so one queue serves them best. GPUs need their tiles fetched ahead. */
const char *policy_for_graphs(int gpus) { return gpus ? "dmdas" : "prio"; }

starsolve_code policy_check_works(const char *name, starsolve_error *error) {
  const char *fault = fault_of(name);
  if (!fault) return STARSOLVE_OK;
  error_format(error, "the scheduling policy '%s' is refused, because it %s on the search's tasks", name, fault);
  append_choices(error);
  return STARSOLVE_BAD_INPUT;
}

starsolve_code policy_check(const char *name, starsolve_error *error) {
  /* Only StarPU can tell which names a policy library has. */
  if (is_known(name) || getenv("STARPU_SCHED_LIB")) return policy_check_works(name, error);
  error_format(error, "STARPU_SCHED is '%.100s', which names no scheduling policy", name);
  append_choices(error);
  return STARSOLVE_BAD_INPUT;
}
