#include "runtime/plan.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "config.h"
#include "runtime/gpus.h"
#include "runtime/policy.h"
#include "schedulers/tree.h"

/* With any of these the user places the threads. */
static const char *const BINDING_VARIABLES[] = {
    "STARPU_WORKERS_CPUID",    "STARPU_WORKERS_COREID",    "STARPU_WORKERS_NOBIND",     "STARPU_HWLOC_INPUT",
    "STARPU_MAIN_THREAD_BIND", "STARPU_MAIN_THREAD_CPUID", "STARPU_MAIN_THREAD_COREID", "STARPU_WORKERS_GETBIND",
};

int plan_requested_cpus(void) { return environment_number("STARPU_NCPU", environment_number("STARPU_NCPUS", -1)); }

/* Our GPU tasks wait for their kernels, so two streams overlap only if each has a thread. */
static bool thread_per_gpu_worker(void) {
  return environment_number("STARPU_CUDA_THREAD_PER_WORKER", !getenv("STARPU_CUDA_THREAD_PER_DEV"));
}

static void describe_build(starsolve_devices *devices) {
  int version[3];
  starpu_get_version(&version[0], &version[1], &version[2]);
  (void)snprintf(devices->starpu_version, sizeof devices->starpu_version, "%d.%d.%d", version[0], version[1],
                 version[2]);
#ifdef STARSOLVE_CUDA
  devices->cuda = true;
#endif
#ifdef STARSOLVE_MPI
  devices->mpi = true;
#endif
#ifdef STARSOLVE_TRACING
  devices->tracing = true;
#endif
}

static void count_workers(Plan *plan) {
  starsolve_devices *devices = &plan->devices;
  int gpu_workers = 0;
  for (int id = 0; id < devices->gpu_count; id++) {
    plan->gpus += devices->gpus[id].workers > 0;
    gpu_workers += devices->gpus[id].workers;
  }
  plan->gpu_threads = thread_per_gpu_worker() ? gpu_workers : plan->gpus;
  int cpus = plan_requested_cpus();
  if (cpus < 0) cpus = cores_capacity(&plan->cores) - plan->gpu_threads;
  cpus -= environment_number("STARPU_RESERVE_NCPU", 0) + (environment_number("STARPU_MAIN_THREAD_BIND", 0) != 0);
  devices->cpu_workers = STARPU_MAX(0, STARPU_MIN(cpus, STARPU_NMAXWORKERS - gpu_workers));
}

void plan_limit_hwloc(bool with_gpus, Overrides *overrides) {
  environment_default(overrides, "HWLOC_PLUGINS_BLACKLIST",
                      with_gpus ? "hwloc_gl,hwloc_opencl,hwloc_levelzero,hwloc_rsmi,hwloc_xml_libxml"
                                : "hwloc_gl,hwloc_opencl,hwloc_levelzero,hwloc_rsmi,hwloc_xml_libxml,"
                                  "hwloc_pci,hwloc_cuda,hwloc_nvml");
  /* hwloc ignores a topology that the user gives if it also gets a list of components. */
  bool given = getenv("HWLOC_XMLFILE") || getenv("HWLOC_SYNTHETIC") || getenv("HWLOC_FSROOT");
  if (!with_gpus && !given) environment_default(overrides, "HWLOC_COMPONENTS", "-linux:pci,-linux:io");
}

starsolve_code plan_make(bool with_gpus, const Hardware *share, Plan *plan, starsolve_error *error) {
  memset(plan, 0, sizeof *plan);
  starsolve_devices *devices = &plan->devices;
  starsolve_code code = policy_check(policy_name(), error);
  if (!code) code = cores_find(&plan->cores, error);
  if (!code && share) cores_keep(&plan->cores, &share->cores);
  if (!code && with_gpus) code = gpus_find(devices, share ? &share->gpus : NULL, error);
  if (code) return code;
  (void)snprintf(devices->scheduler, sizeof devices->scheduler, "%s", policy_name());
  (void)snprintf(devices->cpu, sizeof devices->cpu, "%s", plan->cores.model);
  devices->cores = plan->cores.found;
  devices->allowed_cores = plan->cores.allowed;
  devices->cpu_quota = plan->cores.quota;
  describe_build(devices);
  count_workers(plan);
  if (plan->gpus * environment_number("STARPU_NWORKER_PER_CUDA", 1) > STARPU_NMAXWORKERS)
    return BAD_INPUT(error, "STARPU_NWORKER_PER_CUDA asks for more than StarPU's %d workers", STARPU_NMAXWORKERS);
  return STARSOLVE_OK;
}

static void configure_gpus(const Plan *plan, struct starpu_conf *conf, Overrides *overrides) {
  conf->ncuda = plan->gpus;
  conf->nhip = conf->nopencl = conf->nmax_fpga = conf->nmpi_ms = conf->ntcpip_ms = 0;
  if (!plan->gpus) return;
  if (plan->gpu_threads > plan->gpus) environment_default(overrides, "STARPU_CUDA_THREAD_PER_WORKER", "1");
  /* Given a list, StarPU no longer looks for a core near each GPU, so we give none unless we must. */
  if (plan->gpus == plan->devices.gpu_count && !getenv("STARPU_WORKERS_CUDAID")) return;
  char list[4 * STARSOLVE_MAX_GPUS] = "";
  for (int id = 0; id < plan->devices.gpu_count; id++)
    if (plan->devices.gpus[id].workers) (void)snprintf(list + strlen(list), sizeof list - strlen(list), "%d ", id);
  environment_override(overrides, "STARPU_WORKERS_CUDAID", list);
}

static void configure_binding(const Plan *plan, struct starpu_conf *conf, Overrides *overrides, Claims *claims) {
  for (size_t i = 0; i < sizeof BINDING_VARIABLES / sizeof *BINDING_VARIABLES; i++)
    if (getenv(BINDING_VARIABLES[i])) return;
  int threads = plan->devices.cpu_workers + plan->gpu_threads;
  if (cores_claim(&plan->cores, threads, claims, conf->workers_bindid)) {
    /* StarPU reads the whole array. */
    for (int i = threads; i < STARPU_NMAXWORKERS; i++) conf->workers_bindid[i] = conf->workers_bindid[i % threads];
  } else {
    /* The kernel then places the threads. StarPU still wants a valid core for each. */
    environment_override(overrides, "STARPU_WORKERS_NOBIND", "1");
    for (int i = 0; i < STARPU_NMAXWORKERS; i++)
      conf->workers_bindid[i] = plan->cores.threads[i % plan->cores.count].logical;
  }
  conf->use_explicit_workers_bindid = 1;
}

void plan_configure(const Plan *plan, struct starpu_conf *conf, Overrides *overrides, Claims *claims) {
  conf->precedence_over_environment_variables = 1; /* the plan has taken them into account */
  conf->catch_signals = environment_number("STARPU_CATCH_SIGNALS", 0);
  conf->ncpus = plan->devices.cpu_workers;
  conf->reserve_ncpus = environment_number("STARPU_MAIN_THREAD_BIND", 0) ? 0 : -1;
  if (conf->reserve_ncpus == 0 && conf->ncpus > 0) conf->ncpus++; /* StarPU takes the main thread's core off again */
  environment_default(overrides, "STARPU_SILENT", "1");
  configure_gpus(plan, conf, overrides);
  configure_binding(plan, conf, overrides, claims);
  if (strcmp(plan->devices.scheduler, tree_policy.policy_name) == 0) {
    conf->sched_policy = &tree_policy;
    conf->sched_policy_name = NULL;
    environment_override(overrides, "STARPU_SCHED", ""); /* or StarPU warns that it does not know the name */
  } else if (!policy_is_given()) {
    conf->sched_policy_name = policy_for_graphs(plan->gpus);
    environment_override(overrides, "STARPU_SCHED", conf->sched_policy_name); /* it may be set, and empty */
  }
}

starsolve_code starsolve_find_devices(starsolve_devices *devices, starsolve_error *error) {
  Plan plan;
  starsolve_code code = environment_check(error);
  if (!code) code = plan_make(true, NULL, &plan, error);
  if (!code) *devices = plan.devices;
  return code;
}
