/* The problems that a rank of a cluster can be asked to help with. */
#include "flowshop/serve.h"
#include "cluster/cluster.h"
#include "starsolve/cluster.h"

starsolve_code starsolve_cluster_serve(const volatile sig_atomic_t *cancel, starsolve_error *error) {
  static const Servant servants[] = {{"flowshop", flowshop_serve}, {NULL, NULL}};
  return cluster_serve(servants, cancel, error);
}
