#include "cluster/launch.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/environment.h"

/* The innermost launcher first: mpirun may itself be started by srun. */
static const struct {
  const char *rank, *size;
} LAUNCHERS[] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                 {"PMI_RANK", "PMI_SIZE"},
                 {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}};

static bool declined(void) {
  const char *wish = getenv("STARSOLVE_CLUSTER");
  return wish && strcmp(wish, "0") == 0;
}

Launch launch_find(void) {
  if (declined()) return (Launch){0};
  for (size_t i = 0; i < sizeof LAUNCHERS / sizeof *LAUNCHERS; i++) {
    const int size = environment_number(LAUNCHERS[i].size, 0);
    if (size > 0) return (Launch){size > 1, size, size > 1 ? environment_number(LAUNCHERS[i].rank, 0) : 0};
  }
  return (Launch){getenv("PMIX_RANK") != NULL, 0, environment_number("PMIX_RANK", 0)};
}

void launch_widen_binding(void) {
  /* mpirun passes on its --bind-to, --cpu-set, --cpus-per-proc, --rankfile and --map-by in these. */
  static const char *const choices[] = {"OMPI_MCA_hwloc_base_binding_policy", "OMPI_MCA_hwloc_base_cpu_list",
                                        "OMPI_MCA_hwloc_base_cpu_set", "OMPI_MCA_rmaps_base_cpus_per_proc",
                                        "OMPI_MCA_orte_rankfile"};
  const char *mapping = getenv("OMPI_MCA_rmaps_base_mapping_policy");
  if (declined() || !getenv("OMPI_MCA_orte_bound_at_launch") || (mapping && strcasestr(mapping, "pe="))) return;
  for (size_t i = 0; i < sizeof choices / sizeof *choices; i++)
    if (getenv(choices[i])) return;
  /* The parent is Open MPI's daemon, which has what the job may use. On failure the binding stays. */
  cpu_set_t allowed;
  if (sched_getaffinity(getppid(), sizeof allowed, &allowed) == 0) (void)sched_setaffinity(0, sizeof allowed, &allowed);
}
