/* The problems that a rank of a cluster can be asked to help with. */
#include "flowshop/serve.h"

#include <stdlib.h>

#include "base/error.h"
#include "problem/adapter.h"
#include "starsolve/cluster.h"

starsolve_code starsolve_cluster_serve_problems(const starsolve_problem *const *problems,
                                                const volatile sig_atomic_t *cancel, starsolve_error *error) {
  size_t count = 0;
  while (problems[count]) count++;
  Servant *servants = calloc(count + 2, sizeof *servants);
  if (!servants) return OUT_OF_MEMORY(error);
  for (size_t i = 0; i < count; i++) servants[i] = (Servant){problems[i]->name, adapter_serve, problems[i]};
  servants[count] = (Servant){"flowshop", flowshop_serve, NULL};
  const starsolve_code code = cluster_serve(servants, cancel, error);
  free(servants);
  return code;
}

starsolve_code starsolve_cluster_serve(const volatile sig_atomic_t *cancel, starsolve_error *error) {
  return starsolve_cluster_serve_problems((const starsolve_problem *[]){NULL}, cancel, error);
}
