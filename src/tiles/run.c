#include "tiles/run.h"

#include <math.h>
#include <sched.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/support.h"
#include "runtime/runtime.h"

/* StarPU takes small tiles from chunks of this size, and waits for ever if it cannot have one. */
enum { CHUNK_BYTES = 32 << 20 };
enum { WINDOW = 4096, LEAST_RANGE_COST = 1 << 17, RANGES_PER_CORE = 8 };

/* Rough figures, which only decide where tasks go. */
static const double CORE_RATE = 6e10, GPU_RATE = 3e13, SLOW_GPU_RATE = 6e11, BUS_RATE = 1e10;
static const double GPU_START_SECONDS = 1, GPU_GRAPH_SECONDS = 0.01, PROGRESS_SECONDS = 0.25;

/* A default mutex fails only when it is misused. */
static void lock(TileRun *run) { (void)pthread_mutex_lock(&run->mutex); }
static void unlock(TileRun *run) { (void)pthread_mutex_unlock(&run->mutex); }

static bool gpu_pays(Workload work, double cores, double overhead) {
  return work.operations / (cores * CORE_RATE) > overhead + work.bytes / BUS_RATE;
}

static starsolve_code check_options(const starsolve_tile_options *options, starsolve_error *error) {
  if (options->tile < 0) return BAD_INPUT(error, "a tile cannot have %d rows", options->tile);
  if (!(options->time_limit >= 0)) return BAD_INPUT(error, "the time limit is %g seconds", options->time_limit);
  if ((unsigned)options->placement > STARSOLVE_ON_ALL) return BAD_INPUT(error, "there is no such placement");
  return STARSOLVE_OK;
}

starsolve_code tiles_open(TileRun *run, const starsolve_tile_options *options, Workload largest,
                          starsolve_error *error) {
  *run = (TileRun){.mutex = PTHREAD_MUTEX_INITIALIZER, .drained = PTHREAD_COND_INITIALIZER, .window = WINDOW};
  if (options) run->options = *options;
  options = &run->options;
  TRY(check_options(options, error));
  run->control.cancel = options->cancel;
  run->control.deadline = options->time_limit > 0 ? clock_seconds() + options->time_limit : INFINITY;
  run->control.rates[ON_CORE] = run->control.rates[ON_GPU] = CORE_RATE;
  cpu_set_t cores;
  const int count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : CPU_SETSIZE;
  const bool defer = options->placement == STARSOLVE_ON_CPU ||
                     (options->placement == STARSOLVE_ON_AUTO && !gpu_pays(largest, count, GPU_START_SECONDS));
  TRY(runtime_acquire_for_graph(&(RuntimeRequest){.defer_gpus = defer, .trace = options->trace}, largest.panels,
                                error));
  run->workers[ON_CORE] = (int)starpu_cpu_worker_get_count();
#ifdef STARSOLVE_CUDA
  run->workers[ON_GPU] = (int)starpu_cuda_worker_get_count();
#endif
  run->meter = usage_start();
  run->next_progress = clock_seconds() + PROGRESS_SECONDS;
  return STARSOLVE_OK;
}

starsolve_code tiles_close(TileRun *run, starsolve_code code, starsolve_tile_report *report, starsolve_error *error) {
  tiles_wait(run);
  const Fault fault = run->control.fault;
  if (fault) code = FAILURE(error, "a task failed: %s", fault);
  starsolve_error later;
  const starsolve_code counted = usage_finish(&run->meter, &run->report.usage, code ? &later : error);
  runtime_release();
  if (!code) code = counted;
  run->report.stopped = tiles_halted(run);
  if (code || !report) starsolve_tile_report_free(&run->report);
  if (report) *report = run->report;
  return code;
}

void starsolve_tile_report_free(starsolve_tile_report *report) {
  free(report->usage.workers);
  *report = (starsolve_tile_report){0};
}

/* Finds the least memory among the GPUs, and whether any is slow at doubles. */
static bool survey_gpus(double *bytes) {
  bool slow = false;
  *bytes = INFINITY;
#ifdef STARSOLVE_CUDA
  for (int worker = 0; worker < (int)starpu_worker_get_count(); worker++) {
    if (starpu_worker_get_type(worker) != STARPU_CUDA_WORKER) continue;
    const starpu_ssize_t total = starpu_memory_get_total(starpu_worker_get_memory_node((unsigned)worker));
    if (total > 0) *bytes = fmin(*bytes, fmax(0, (double)total - CHUNK_BYTES));
    int ratio = 0;
    if (!cudaDeviceGetAttribute(&ratio, cudaDevAttrSingleToDoublePrecisionPerfRatio, starpu_worker_get_devid(worker)))
      slow |= ratio > 4;
  }
#endif
  return slow;
}

void tiles_place(TileRun *run, Workload work) {
  const starsolve_placement placement = run->options.placement;
  const int cores = run->workers[ON_CORE];
  const bool slow = survey_gpus(&run->gpu_bytes) && work.doubles;
  const bool automatic = placement == STARSOLVE_ON_AUTO;
  const bool wanted = automatic ? !cores || gpu_pays(work, cores, GPU_GRAPH_SECONDS) : placement != STARSOLVE_ON_CPU;
  run->uses[ON_GPU] = run->workers[ON_GPU] && (wanted || !cores);
  /* Beside a fast GPU all the cores add a few hundredths, and one tile on a core would hold up the rest. */
  run->uses[ON_CORE] = cores && (!run->uses[ON_GPU] || placement == STARSOLVE_ON_ALL || (automatic && slow));
  if (!run->uses[ON_GPU]) run->gpu_bytes = INFINITY;
  run->control.rates[ON_GPU] = slow ? SLOW_GPU_RATE : GPU_RATE;
  run->window = WINDOW;
  run->operations = work.operations;
  run->done = 0;
}

void tiles_report(TileRun *run, int tile, double began) {
  if (run->report.tile) return;
  run->report.tile = tile;
  run->report.operations = run->operations;
  run->report.graph_seconds = clock_seconds() - began;
}

static void wait_for(TileRun *run, int pending) {
  lock(run);
  run->awaited = pending;
  while (run->pending > pending) {
    const double now = clock_seconds(), next = run->next_progress;
    if (now < next) {
      const struct timespec until = {(time_t)next, (long)(1e9 * (next - floor(next)))};
      (void)pthread_cond_clockwait(&run->drained, &run->mutex, CLOCK_MONOTONIC, &until); /* the loop asks why */
      continue;
    }
    run->next_progress = now + PROGRESS_SECONDS;
    const double fraction = run->operations > 0 ? fmin(1, run->done / run->operations) : 0;
    unlock(run);
    if (run->options.on_progress) run->options.on_progress(fraction, run->options.user);
    lock(run);
  }
  unlock(run);
}

void tiles_wait(TileRun *run) { wait_for(run, 0); }

/* A task's cl_arg, which StarPU frees. */
typedef struct {
  TileArgument base;
  TileRun *run;
  double operations;
  RangeFunction *function;
  void *context;
  int end;
} Ticket;

static int count_pending(TileRun *run, int change, double done) {
  lock(run);
  const int pending = run->pending += change;
  run->done += done;
  if (pending == run->awaited && change < 0) (void)pthread_cond_signal(&run->drained); /* cannot fail */
  unlock(run);
  return pending;
}

static void note_end(void *argument) {
  const Ticket *ticket = argument;
  (void)count_pending(ticket->run, -1, ticket->operations);
}

static void submit(struct starpu_task *task, Ticket ticket) {
  TileRun *run = ticket.run;
  task->callback_func = note_end;
  task->cl_arg = task->callback_arg = malloc(sizeof ticket);
  task->cl_arg_size = sizeof ticket;
  task->cl_arg_free = 1;
  if (task->cl_arg) *(Ticket *)task->cl_arg = ticket;
  const int pending = count_pending(run, 1, 0);
  if (!task->cl_arg || starpu_task_submit(task) != 0) {
    tile_fail(&run->control, task->cl_arg ? "StarPU has no worker for it" : "out of memory");
    (void)count_pending(run, -1, 0);
    task->destroy = 0;
    starpu_task_destroy(task);
  }
  if (pending >= run->window) wait_for(run, run->window - run->window / 4 - 1);
}

void tiles_submit(TileRun *run, TileTask tile_task) {
  if (tile_halted(&run->control)) return;
  struct starpu_task *task = starpu_task_create(); /* aborts rather than fail */
  task->cl = &tile_task.codelet->base;
  for (int i = 0; i < task->cl->nbuffers; i++) task->handles[i] = tile_task.tiles[i];
  task->where = (int32_t)((run->uses[ON_CORE] ? STARPU_CPU : 0) | (run->uses[ON_GPU] ? STARPU_CUDA : 0));
  task->priority = tile_task.priority;
  task->flops = tile_task.operations;
  submit(task, (Ticket){{&run->control, tile_task.codelet, tile_task.argument}, run, .operations = task->flops});
}

static void run_range(void *buffers[], void *argument) {
  (void)buffers;
  const Ticket *ticket = argument;
  TileControl *control = ticket->base.control;
  if (!tile_halted(control)) tile_fail(control, ticket->function(ticket->context, ticket->base.argument, ticket->end));
}

void tiles_for_ranges(TileRun *run, const char *name, int count, double cost, RangeFunction *function, void *context) {
  static struct starpu_codelet codelet = {.name = "range", .cpu_funcs = {run_range}, .model = &tile_model};
  const int cores = run->workers[ON_CORE];
  /* Ranges are short enough for a stop to be prompt. */
  const double balanced = fmin(count * cost / (RANGES_PER_CORE * fmax(cores, 1)), 256.0 * LEAST_RANGE_COST);
  const int step = (int)fmin(count, ceil(fmax(balanced, LEAST_RANGE_COST) / cost));
  for (int first = 0, end = 0; first < count && !tile_halted(&run->control); first = end) {
    end = count - first > step ? first + step : count;
    Ticket ticket = {{.control = &run->control, .argument = first}, run, 0, function, context, end};
    if (!cores || step == count) {
      run_range(NULL, &ticket);
      continue;
    }
    struct starpu_task *task = starpu_task_create();
    task->cl = &codelet;
    task->name = name;
    task->flops = 50 * cost * (end - first);
    submit(task, ticket);
  }
  tiles_wait(run);
}
