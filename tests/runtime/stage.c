#include "tests/runtime/stage.h"

#include <limits.h>
#include <stdatomic.h>
#include <unistd.h>

#include "tests/runtime/harness.h"

enum { MAX_WORKERS = 32, MAX_RUNS = 64, NAP_MICROSECONDS = 200 };

typedef struct {
  void (*function)(void *);
  void *argument;
  uint32_t workers;
} Call;

static struct {
  atomic_int allowance; /* held while it is 0 */
  atomic_bool held;
  _Atomic(struct starpu_task *) order;
} gates[MAX_WORKERS];
static Run runs[MAX_RUNS];
static atomic_int run_count;

static void call(void **buffers, void *argument) {
  (void)buffers;
  const Call *what = argument;
  what->function(what->argument);
}

struct starpu_task *stage_task(void (*function)(void *), void *argument, uint32_t workers, int priority) {
  static struct starpu_codelet codelet = {
      .cpu_funcs = {call}, .cuda_funcs = {call}, .nbuffers = STARPU_VARIABLE_NBUFFERS};
  Call *what = malloc(sizeof *what);
  REQUIRE(what);
  *what = (Call){function, argument, workers};
  struct starpu_task *task = starpu_task_create();
  task->cl = &codelet;
  task->cl_arg = what;
  task->cl_arg_free = 1;
  task->priority = priority;
  task->workerids = &what->workers;
  task->workerids_len = workers != ANY_WORKER;
  return task;
}

static void hold(void *unused) {
  (void)unused;
  int worker = starpu_worker_get_id();
  gates[worker].held = true;
  while (gates[worker].allowance == 0) {
    struct starpu_task *order = gates[worker].order;
    if (order) {
      REQUIRE(starpu_task_submit(order) == 0);
      gates[worker].order = NULL;
    }
    usleep(NAP_MICROSECONDS);
  }
}

static void await_hold(int worker) {
  while (!gates[worker].held) usleep(NAP_MICROSECONDS);
}

static void log_run(void *unused) {
  int worker = starpu_worker_get_id();
  int index = run_count++;
  REQUIRE(index < MAX_RUNS);
  runs[index] = (Run){worker, starpu_task_get_current()->priority};
  if (--gates[worker].allowance == 0) hold(unused);
}

void stage_hold_all(void) {
  for (int worker = 0; worker < (int)starpu_worker_get_count(); worker++) {
    REQUIRE(starpu_task_submit(stage_task(hold, NULL, 1U << worker, 0)) == 0);
    await_hold(worker);
  }
}

void stage_submit_from(int worker, struct starpu_task *task) {
  gates[worker].order = task;
  while (gates[worker].order) usleep(NAP_MICROSECONDS);
}

void stage_offer(int worker, uint32_t workers, int priority) {
  struct starpu_task *task = stage_task(log_run, NULL, workers, priority);
  if (worker < 0)
    REQUIRE(starpu_task_submit(task) == 0);
  else
    stage_submit_from(worker, task);
}

void stage_advance(int worker, int count) {
  gates[worker].held = false;
  gates[worker].allowance = count;
  await_hold(worker);
}

void stage_release_all(void) {
  for (int worker = 0; worker < MAX_WORKERS; worker++) gates[worker].allowance = INT_MAX;
  REQUIRE(starpu_task_wait_for_all() == 0);
}

Run stage_run(int index) { return runs[index]; }

int stage_run_count(void) { return run_count; }
