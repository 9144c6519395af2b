/* Starting StarPU on CPUs, in awkward surroundings. */
#include <linux/capability.h>
#include <sched.h>
#include <signal.h>
#include <starpu.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "runtime/cores.h"
#include "starsolve/devices.h"
#include "tests/runtime/harness.h"

static const RuntimeRequest PLAIN = {0};

static void note_affinity(void **buffers, void *mask) {
  (void)buffers;
  REQUIRE(sched_getaffinity(0, sizeof(cpu_set_t), mask) == 0);
}

/* Also shows that tasks run. */
static cpu_set_t affinity_of_a_worker(void) {
  static struct starpu_codelet codelet = {.cpu_funcs = {note_affinity}};
  cpu_set_t mask;
  CPU_ZERO(&mask);
  struct starpu_task *task = starpu_task_create();
  task->cl = &codelet;
  task->cl_arg = &mask;
  REQUIRE(starpu_task_submit(task) == 0 && starpu_task_wait_for_all() == 0 && CPU_COUNT(&mask) > 0);
  return mask;
}

static void run_once(void) {
  set_variable("STARPU_NCUDA", "0");
  acquire(PLAIN);
  affinity_of_a_worker();
  finish();
}

static void resumes_and_restarts(void) {
  starsolve_error error;
  REQUIRE(starsolve_shutdown(&error) == STARSOLVE_OK);
  acquire(PLAIN);
  REQUIRE(strcmp(runtime_scheduler(), "tree") == 0);
  REQUIRE(starsolve_shutdown(&error) == STARSOLVE_FAILED);
  runtime_release();
  REQUIRE(starpu_is_initialized());
  run_once();
  REQUIRE(!starpu_is_initialized());
  run_once();
}

static void two_solves_share_the_workers(void) {
  acquire(PLAIN);
  acquire(PLAIN);
  runtime_release();
  affinity_of_a_worker();
  finish();
}

static void leaves_the_environment_and_signals_alone(void) {
  set_variable("STARPU_SCHED", "tree");
  REQUIRE(signal(SIGINT, SIG_IGN) != SIG_ERR);
  acquire(PLAIN);
  REQUIRE(signal(SIGINT, SIG_DFL) == SIG_IGN);
  const char *policy = getenv("STARPU_SCHED");
  REQUIRE(policy && strcmp(policy, "tree") == 0);
  REQUIRE(!getenv("STARPU_SILENT") && !getenv("STARPU_HOSTNAME") && !getenv("HWLOC_COMPONENTS"));
  finish();
}

static void follows_starpu_variables(void) {
  set_variable("STARPU_SCHED", "eager");
  set_variable("STARPU_NCPU", "5");
  set_variable("STARPU_RESERVE_NCPU", "2");
  set_variable("STARPU_HOME", "elsewhere");
  starsolve_devices devices;
  starsolve_error error;
  REQUIRE(starsolve_find_devices(&devices, &error) == STARSOLVE_OK);
  REQUIRE(devices.cpu_workers == 3 && strcmp(devices.scheduler, "eager") == 0 && !starpu_is_initialized());
  acquire(PLAIN);
  REQUIRE(starpu_cpu_worker_get_count() == 3 && strcmp(runtime_scheduler(), "eager") == 0);
  REQUIRE(access("elsewhere/.starpu/sampling/bus", F_OK) == 0 && access(".starpu", F_OK) != 0);
  finish();
}

static void reserves_a_core_for_a_bound_main_thread(void) {
  set_variable("STARPU_NCPU", "3");
  set_variable("STARPU_MAIN_THREAD_BIND", "1");
  acquire(PLAIN);
  REQUIRE(starpu_cpu_worker_get_count() == 2);
  finish();
}

static void refuses_bad_variables(void) {
  set_variable("STARPU_SCHED", "dmdass");
  acquire_fails(PLAIN, STARSOLVE_BAD_INPUT, "'dmdass'");
  acquire_fails(PLAIN, STARSOLVE_BAD_INPUT, ", lws, ws,");
  set_variable("STARPU_SCHED", "modular-heft");
  acquire_fails(PLAIN, STARSOLVE_BAD_INPUT, "'modular-heft' is refused");
  set_variable("STARPU_SCHED", "lws");
  set_variable("STARPU_NCPU", "many");
  acquire_fails(PLAIN, STARSOLVE_BAD_INPUT, "STARPU_NCPU");
  set_variable("STARPU_NCPU", "-1");
  acquire_fails(PLAIN, STARSOLVE_BAD_INPUT, "STARPU_NCPU");
  set_variable("STARPU_NCPU", "0");
  set_variable("STARPU_NCUDA", "0");
  acquire_fails(PLAIN, STARSOLVE_FAILED, "no worker");
  set_variable("STARPU_NCPU", "1");
  run_once();
}

static void survives_a_home_that_is_no_folder(void) {
  set_variable("HOME", "/dev/null");
  run_once();
  REQUIRE(unsetenv("HOME") == 0);
  run_once();
}

static void survives_a_read_only_home(void) {
  /* Root, too, obeys permissions once it has given up its capabilities. */
  struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
  struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {{0}};
  REQUIRE(syscall(SYS_capset, &header, none) == 0 && mkdir("home", 0555) == 0);
  set_variable("HOME", "home");
  run_once();
  REQUIRE(access("home/.starpu", F_OK) != 0);
}

static void survives_first_runs_at_once(void) {
  enum { ROUNDS = 4, RUNS = 9 };
  set_variable("STARPU_NCPU", "1");
  for (int round = 0; round < ROUNDS; round++) {
    set_variable("STARPU_HOME", (char[]){(char)('a' + round), '\0'});
    pid_t runs[RUNS];
    for (int i = 0; i < RUNS; i++) runs[i] = spawn(run_once);
    for (int i = 0; i < RUNS; i++) REQUIRE(succeeded(runs[i]));
  }
}

static void keeps_within_the_affinity_mask(void) {
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET((size_t)sched_getcpu(), &one);
  REQUIRE(sched_setaffinity(0, sizeof one, &one) == 0);
  set_variable("STARPU_NCUDA", "0");
  acquire(PLAIN);
  cpu_set_t mask = affinity_of_a_worker();
  REQUIRE(starpu_worker_get_count() == 1 && CPU_EQUAL(&mask, &one));
  finish();
}

/* A claim belongs to an open file, so this process can play the other run. */
static void never_pins_to_a_claimed_core(void) {
  Cores cores;
  starsolve_error error;
  REQUIRE(cores_find(&cores, &error) == STARSOLVE_OK);
  Claims other = {0};
  unsigned logical = 0;
  if (cores.count < 2 || !cores_claim(&cores, 1, &other, &logical)) skip_case("needs two cores, one of them unclaimed");
  int taken = 0;
  while (cores.threads[taken].logical != logical) taken++;
  set_variable("STARPU_NCUDA", "0");
  acquire(PLAIN);
  cpu_set_t mask = affinity_of_a_worker();
  REQUIRE(CPU_COUNT(&mask) > 1); /* it wants every core, so it pins to none */
  finish();
  set_variable("STARPU_NCPU", "1");
  acquire(PLAIN);
  mask = affinity_of_a_worker();
  REQUIRE(CPU_COUNT(&mask) > 1 || !CPU_ISSET(cores.threads[taken].system, &mask));
  finish();
}

static void joins_the_host_programs_starpu(void) {
  set_variable("STARPU_SILENT", "1");
  set_variable("HWLOC_PLUGINS_PATH", "none"); /* they leak */
  set_variable("STARPU_SCHED", "prio");
  set_variable("STARPU_NCUDA", "0");
  REQUIRE(starpu_init(NULL) == 0);
  acquire_fails((RuntimeRequest){.trace = "trace"}, STARSOLVE_BAD_INPUT, "already in use");
  acquire((RuntimeRequest){.defer_gpus = true});
  REQUIRE(strcmp(runtime_scheduler(), "prio") == 0 && !runtime_gpus_deferred());
  finish();
  affinity_of_a_worker(); /* neither paused nor ended */
  starpu_shutdown();
}

static void refuses_a_trace_that_it_cannot_write(void) {
  acquire_fails((RuntimeRequest){.trace = "/dev/null/trace"}, STARSOLVE_BAD_INPUT, "/dev/null/trace");
  run_once();
}

int main(void) {
  const Case cases[] = {
      CASE(resumes_and_restarts),
      CASE(two_solves_share_the_workers),
      CASE(leaves_the_environment_and_signals_alone),
      CASE(follows_starpu_variables),
      CASE(reserves_a_core_for_a_bound_main_thread),
      CASE(refuses_bad_variables),
      CASE(survives_a_home_that_is_no_folder),
      CASE(survives_a_read_only_home),
      CASE(survives_first_runs_at_once),
      CASE(keeps_within_the_affinity_mask),
      CASE(never_pins_to_a_claimed_core),
      CASE(joins_the_host_programs_starpu),
      CASE(refuses_a_trace_that_it_cannot_write),
  };
  return RUN_CASES(cases);
}
