/* The runtime and the tree policy with GPUs, which the stand-in plays. StarPU numbers their workers first. */
#include <string.h>
#include <unistd.h>

#include "schedulers/tree.h"
#include "starsolve/devices.h"
#include "tests/runtime/harness.h"
#include "tests/runtime/stage.h"
#include "tests/runtime/stand_in.h"

static const RuntimeRequest PLAIN = {0};
static const RuntimeRequest DEFERRING = {.defer_gpus = true};

/* Only the StarPU that the scripts build leaves the driver asleep, and measures a bus that has a full GPU on it. */
static bool starpu_is_patched(void) { return getenv("STARSOLVE_PATCHED_STARPU"); }

static starsolve_devices find_devices(void) {
  starsolve_devices devices;
  starsolve_error error;
  REQUIRE(starsolve_find_devices(&devices, &error) == STARSOLVE_OK);
  return devices;
}

static void runs_without_a_driver(void) {
  REQUIRE(strstr(find_devices().no_gpu_reason, "driver"));
  set_variable("STARPU_NCUDA", "1");
  acquire(DEFERRING);
  runtime_release();
  acquire(PLAIN);
  REQUIRE(!runtime_gpus_deferred() && starpu_cuda_worker_get_count() == 0 && starpu_cpu_worker_get_count() > 0);
  finish();
}

static void uses_every_gpu_and_gives_each_a_core(void) {
  int cores = find_devices().cpu_workers;
  stand_in_install(2);
  starsolve_devices devices = find_devices();
  REQUIRE(devices.gpu_count == 2 && devices.gpus[0].peers == 2 && devices.gpus[1].peers == 1);
  REQUIRE(devices.cpu_workers == STARPU_MAX(0, cores - 2));
  acquire(PLAIN);
  REQUIRE(starpu_cuda_worker_get_count() == 2 && (int)starpu_cpu_worker_get_count() == devices.cpu_workers);
  finish();
}

static void adds_deferred_gpus_later(void) {
  stand_in_install(2);
  set_variable("STARPU_NCUDA", "2");
  for (int run = 0; run < 2; run++) { /* the second finds the bus measured */
    stand_in.driver_calls = 0;
    acquire(DEFERRING);
    REQUIRE(runtime_gpus_deferred() && starpu_cuda_worker_get_count() == 0);
    if (starpu_is_patched()) REQUIRE(stand_in.driver_calls == 0);
    runtime_release();
    acquire(PLAIN);
    REQUIRE(!runtime_gpus_deferred() && starpu_cuda_worker_get_count() == 2);
    runtime_release();
    acquire(DEFERRING);
    REQUIRE(!runtime_gpus_deferred() && starpu_cuda_worker_get_count() == 2);
    finish();
  }
}

static void does_not_defer_without_cpus(void) {
  stand_in_install(1);
  set_variable("STARPU_NCUDA", "1");
  set_variable("STARPU_NCPU", "0");
  acquire(DEFERRING);
  REQUIRE(!runtime_gpus_deferred() && starpu_worker_get_count() == 1 && starpu_cuda_worker_get_count() == 1);
  finish();
}

static void leaves_out_full_gpus(void) {
  if (!starpu_is_patched()) skip_case("needs the StarPU of scripts/test");
  stand_in_install(3);
  stand_in.free_mib[0] = 0;
  stand_in.free_mib[1] = 100;
  starsolve_devices devices = find_devices();
  REQUIRE(!devices.gpus[0].workers && strstr(devices.gpus[0].reason, "memory"));
  REQUIRE(!devices.gpus[1].workers && strstr(devices.gpus[1].reason, "free"));
  for (int run = 0; run < 2; run++) { /* the second reads what the first could not measure */
    acquire(PLAIN);
    REQUIRE(starpu_cuda_worker_get_count() == 1 && starpu_worker_get_devid(0) == 2);
    finish();
  }
  stand_in.free_mib[2] = 1;
  acquire(PLAIN);
  REQUIRE(starpu_cuda_worker_get_count() == 0);
  finish();
  stand_in_install(3);
  set_variable("STARPU_SCHED", "dmda");
  acquire(PLAIN);
  REQUIRE(starpu_cuda_worker_get_count() == 3);
  stage_hold_all();
  stage_release_all();
  finish();
}

static void follows_the_users_choice_of_gpus(void) {
  stand_in_install(3);
  set_variable("STARPU_WORKERS_CUDAID", "first");
  acquire_fails(PLAIN, STARSOLVE_BAD_INPUT, "STARPU_WORKERS_CUDAID");
  set_variable("STARPU_WORKERS_CUDAID", "7 1 2");
  set_variable("STARPU_NCUDA", "1");
  acquire(PLAIN);
  REQUIRE(starpu_cuda_worker_get_count() == 1 && starpu_worker_get_devid(0) == 1);
  finish();
}

static void two_workers_on_a_gpu_run_at_once(void) {
  stand_in_install(1);
  set_variable("STARPU_NWORKER_PER_CUDA", "2");
  acquire(PLAIN);
  REQUIRE(starpu_cuda_worker_get_count() == 2 && starpu_worker_get_memory_node(0) == starpu_worker_get_memory_node(1));
  stage_hold_all();
  stage_release_all();
  finish();
}

enum { GPU, CPU, OTHER_CPU };

static void start_held(void) {
  stand_in_install(1);
  set_variable("STARPU_NCPU", "2");
  acquire(PLAIN);
  stage_hold_all();
}

static void a_gpu_gets_parcels_until_it_is_full(void) {
  start_held();
  for (int i = 0; i < TREE_GPU_FILL; i++) stage_offer(CPU, 1U << GPU | 1U << OTHER_CPU, 9);
  stage_offer(CPU, 1U << GPU | 1U << OTHER_CPU, 1);
  stage_advance(OTHER_CPU, 1);
  REQUIRE(stage_run(0).priority == 1);
  stage_release_all();
  for (int i = 1; i <= TREE_GPU_FILL; i++) REQUIRE(stage_run(i).worker == GPU);
  finish();
}

static void a_gpu_steals_enough_to_fill_it(void) {
  start_held();
  for (int i = 0; i < TREE_GPU_FILL; i++) stage_offer(CPU, ANY_WORKER, 0);
  stage_advance(GPU, 1);
  stage_offer(OTHER_CPU, ANY_WORKER, -1);
  stage_advance(CPU, 1);
  REQUIRE(stage_run(1).priority == -1); /* it has nothing of its own left, and cannot take any back */
  stage_release_all();
  finish();
}

static void do_nothing(void *unused) { (void)unused; }

static void data_is_requested_when_a_task_is_placed(void) {
  start_held();
  int value = 7;
  starpu_data_handle_t handle = NULL;
  starpu_variable_data_register(&handle, STARPU_MAIN_RAM, (uintptr_t)&value, sizeof value);
  struct starpu_task *task = stage_task(do_nothing, NULL, ANY_WORKER, 1);
  task->nbuffers = 1;
  task->handles[0] = handle;
  task->modes[0] = STARPU_R;
  int requested = 0;
  int node = (int)starpu_worker_get_memory_node(GPU);
  starpu_data_query_status(handle, node, NULL, NULL, &requested);
  REQUIRE(!requested);
  stage_submit_from(CPU, task);
  starpu_data_query_status(handle, node, NULL, NULL, &requested);
  REQUIRE(requested);
  stage_release_all();
  starpu_data_unregister(handle);
  finish();
}

int main(void) {
  const Case cases[] = {
      CASE(runs_without_a_driver),
      CASE(uses_every_gpu_and_gives_each_a_core),
      CASE(adds_deferred_gpus_later),
      CASE(does_not_defer_without_cpus),
      CASE(leaves_out_full_gpus),
      CASE(follows_the_users_choice_of_gpus),
      CASE(two_workers_on_a_gpu_run_at_once),
      CASE(a_gpu_gets_parcels_until_it_is_full),
      CASE(a_gpu_steals_enough_to_fill_it),
      CASE(data_is_requested_when_a_task_is_placed),
  };
  return RUN_CASES(cases);
}
