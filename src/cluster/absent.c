/* What a build without MPI has of the cluster. */
#include "base/error.h"
#include "cluster/cluster.h"
#include "cluster/launch.h"
#include "search/search.h"
#include "starsolve/cluster.h"

starsolve_code starsolve_cluster_join(int *rank, starsolve_error *error) {
  const Launch launch = launch_find();
  *rank = launch.rank;
  launch_widen_binding();
  if (launch.size <= 1) return STARSOLVE_OK;
  return BAD_INPUT(error,
                   "%d processes were started, but this build has no MPI; STARSOLVE_CLUSTER=0 lets each run alone",
                   launch.size);
}

starsolve_code starsolve_cluster_leave(starsolve_error *error) {
  (void)error;
  return STARSOLVE_OK;
}

starsolve_code cluster_serve(const Servant *servants, const volatile sig_atomic_t *cancel, starsolve_error *error) {
  (void)servants;
  (void)cancel;
  return FAILURE(error, "there is no rank to serve: this build has no MPI");
}

starsolve_code cluster_solve(Problem *problem, const Recipe *recipe, const starsolve_options *options,
                             starsolve_result *result, starsolve_error *error) {
  (void)recipe;
  return search_solve(problem, options, result, error);
}
