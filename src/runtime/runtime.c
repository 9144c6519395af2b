#include "runtime/runtime.h"

#include <pthread.h>
#include <starpu.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "runtime/calibration.h"
#include "runtime/gpus.h"
#include "runtime/plan.h"
#include "runtime/policy.h"
#include "runtime/trace.h"

/* StarPU is one to a process, and so is this. */
static struct {
  pthread_mutex_t mutex;
  int users;
  bool started; /* by us; we never pause or end a StarPU that the host program started */
  bool gpus_deferred;
  bool for_graph; /* what it was started for */
  char *trace;
  Claims claims;
  char scheduler[64];
  int rank;
  const Hardware *share; /* NULL outside a cluster */
} runtime = {.mutex = PTHREAD_MUTEX_INITIALIZER};

/* A default mutex fails only when it is misused. */
static void lock(void) { (void)pthread_mutex_lock(&runtime.mutex); }
static void unlock(void) { (void)pthread_mutex_unlock(&runtime.mutex); }

static void note_scheduler(void) {
  const struct starpu_sched_policy *policy = starpu_sched_get_sched_policy();
  (void)snprintf(runtime.scheduler, sizeof runtime.scheduler, "%s",
                 policy && policy->policy_name ? policy->policy_name : "unnamed");
}

static void forget_start(void) {
  cores_release(&runtime.claims);
  free(runtime.trace);
  runtime.trace = NULL;
  runtime.started = runtime.gpus_deferred = false;
}

static starsolve_code stop(starsolve_error *error) {
  if (runtime.users) return FAILURE(error, "cannot shut down while a solve is running");
  if (!runtime.started) return STARSOLVE_OK;
  starpu_resume();
  starpu_shutdown();
  const bool alone = !runtime.share || runtime.for_graph; /* a graph runs on one rank */
  starsolve_code code = runtime.trace && alone ? trace_finish(runtime.trace, 1, error) : STARSOLVE_OK;
  forget_start();
  return code;
}

static starsolve_code no_worker(const starsolve_devices *devices, starsolve_error *error) {
  return FAILURE(error,
                 "there is no worker: STARPU_NCPU or STARPU_RESERVE_NCPU leaves no core, and no GPU is usable (%s)",
                 devices->gpu_count ? devices->gpus[0].reason : devices->no_gpu_reason);
}

/* Leaves StarPU paused. */
static starsolve_code start(const Plan *plan, const char *trace, Overrides *overrides, starsolve_error *error) {
  if (plan->devices.cpu_workers + plan->gpus == 0) return no_worker(&plan->devices, error);
  starsolve_code code = trace ? trace_prepare(trace, runtime.rank, overrides, error) : STARSOLVE_OK;
  if (code) return code;
  struct starpu_conf conf;
  if (starpu_conf_init(&conf) != 0) return FAILURE(error, "StarPU gives no default settings");
  int calibration_lock = -1;
  code = calibration_prepare(plan->gpus ? plan->devices.gpu_count : 0, overrides, &calibration_lock, error);
  if (code) return code;
  plan_configure(plan, &conf, overrides, &runtime.claims);
  runtime.trace = trace ? strdup(trace) : NULL;
  int status = overrides->failed || (trace && !runtime.trace) ? -ENOMEM : starpu_init(&conf);
  (void)close(calibration_lock);
  if (status != 0) {
    forget_start();
    return FAILURE(error, "StarPU does not start: %s", strerror(-status));
  }
  starpu_pause();
  runtime.started = true;
  return STARSOLVE_OK;
}

static bool wants_new_trace(const RuntimeRequest *request) {
  return request->trace && (!runtime.trace || strcmp(request->trace, runtime.trace) != 0);
}

/* A restart would end a trace, and take StarPU from under StarPU-MPI. */
static bool wants_new_policy(bool for_graph) {
  return for_graph != runtime.for_graph && !policy_is_given() && !runtime.trace && !runtime.share;
}

typedef struct {
  bool for_graph, two_streams;
} Purpose;

static void set_defaults(bool with_gpus, Purpose purpose, Overrides *overrides) {
  plan_limit_hwloc(with_gpus, overrides);
  if (purpose.two_streams) environment_default(overrides, "STARPU_NWORKER_PER_CUDA", "2");
}

static starsolve_code start_or_restart(const RuntimeRequest *request, Purpose purpose, starsolve_error *error) {
  const bool for_graph = purpose.for_graph;
  starsolve_code code = environment_check(error);
  if (code) return code;
  bool defer = request->defer_gpus && !request->trace && plan_requested_cpus() != 0 && gpus_likely();
  Overrides overrides = {0};
  set_defaults(false, purpose, &overrides);
  Plan plan;
  code = plan_make(!defer, runtime.share, &plan, error);
  if (!code && defer && plan.devices.cpu_workers == 0) {
    defer = false;
    code = plan_make(true, runtime.share, &plan, error);
  }
  if (!code && (!runtime.started || plan.gpus || wants_new_trace(request) || wants_new_policy(for_graph))) {
    if (for_graph && !policy_is_given())
      (void)snprintf(plan.devices.scheduler, sizeof plan.devices.scheduler, "%s", policy_for_graphs(plan.gpus));
    environment_restore(&overrides);
    set_defaults(plan.gpus > 0, purpose, &overrides);
    code = stop(error);
    if (!code) code = start(&plan, request->trace, &overrides, error);
    runtime.for_graph = for_graph;
  }
  environment_restore(&overrides);
  if (!code) runtime.gpus_deferred = defer;
  return code;
}

static starsolve_code acquire(const RuntimeRequest *request, Purpose purpose, starsolve_error *error) {
  bool shared = runtime.users > 0 || (!runtime.started && starpu_is_initialized());
  if (shared && wants_new_trace(request))
    return BAD_INPUT(error, "a trace must begin with StarPU, which is already in use; set STARPU_FXT_TRACE=1 instead");
  starsolve_code code = STARSOLVE_OK;
  const bool wants_gpus = runtime.gpus_deferred && !request->defer_gpus;
  if (!shared && (!runtime.started || wants_new_trace(request) || wants_gpus || wants_new_policy(purpose.for_graph)))
    code = start_or_restart(request, purpose, error);
  if (code) return code;
  if (runtime.users == 0) note_scheduler();
  code = policy_check_works(runtime.scheduler, error);
  if (code) return code;
  if (runtime.users++ == 0 && runtime.started) starpu_resume();
  return STARSOLVE_OK;
}

starsolve_code runtime_acquire(const RuntimeRequest *request, starsolve_error *error) {
  lock();
  starsolve_code code = acquire(request, (Purpose){0}, error);
  unlock();
  return code;
}

starsolve_code runtime_acquire_for_graph(const RuntimeRequest *request, bool two_streams, starsolve_error *error) {
  lock();
  starsolve_code code = acquire(request, (Purpose){true, two_streams}, error);
  unlock();
  return code;
}

void runtime_release(void) {
  lock();
  if (--runtime.users == 0 && runtime.started) starpu_pause();
  unlock();
}

bool runtime_gpus_deferred(void) {
  lock();
  bool deferred = runtime.gpus_deferred;
  unlock();
  return deferred;
}

const char *runtime_scheduler(void) { return runtime.scheduler; }

starsolve_code runtime_find_hardware(Hardware *hardware, starsolve_error *error) {
  Overrides overrides = {0};
  Cores cores = {0};
  plan_limit_hwloc(false, &overrides);
  starsolve_code code = environment_check(error);
  if (!code) code = cores_find(&cores, error);
  environment_restore(&overrides);
  *hardware = (Hardware){.cores.count = cores.count};
  for (int i = 0; i < cores.count; i++) hardware->cores.names[i] = cores.threads[i].system;
  if (!code) gpus_list(&hardware->gpus);
  return code;
}

starsolve_code runtime_restart_as(int rank, const Hardware *share, starsolve_error *error) {
  lock();
  starsolve_code code = stop(error);
  if (!code && share && starpu_is_initialized())
    code = FAILURE(error, "a cluster run must start StarPU itself, and the program has started it");
  runtime.rank = rank;
  runtime.share = share;
  unlock();
  return code;
}

starsolve_code starsolve_shutdown(starsolve_error *error) {
  lock();
  starsolve_code code = runtime.share ? FAILURE(error, "leave the cluster before shutting down") : STARSOLVE_OK;
  if (!code) code = stop(error);
  unlock();
  return code;
}
