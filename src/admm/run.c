/* The last task of a phase submits the next phase from its callback. A graph of one block needs no exchange, so there a
 * task iterates for a whole slice of time. */
#include "admm/run.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "runtime/runtime.h"

static const double SLICE_SECONDS = 0.01;

/* A default mutex fails only when it is misused. */
static void lock(AdmmSolve *solve) { (void)pthread_mutex_lock(&solve->lock); }
static void unlock(AdmmSolve *solve) { (void)pthread_mutex_unlock(&solve->lock); }

static bool must_stop(const AdmmSolve *solve, double now) {
  const volatile sig_atomic_t *cancel = solve->plan->options->cancel;
  return now >= solve->deadline || (cancel && *cancel);
}

/* Returns the time. */
static double advance(Run *run, const double *figures) {
  const double now = clock_seconds();
  if (run->restart == 0 && run->control.iterations == 0 && run->control.step.pass == ADMM_MEASURE)
    run->solve->ready = now;
  run->control.interrupted = must_stop(run->solve, now);
  admm_control_advance(&run->control, figures);
  return now;
}

static void start(AdmmJob *job, void *const *buffers, void *stream) {
  (void)stream;
  point_load(job->owner, buffers);
}

static void sweep_factors(AdmmJob *job, void *const *buffers, void *stream) {
  Run *run = job->owner;
  const AdmmBlock *block = &run->plan->parts[job->index].block;
  const double until = clock_seconds() + SLICE_SECONDS;
  do job->fault = admm_pass(block, buffers, &run->control.step, job->figures, stream);
  while (!job->fault && run->plan->part_count == 1 && advance(run, job->figures) < until && !run->control.ended);
  if (!job->fault) job->fault = admm_device(block->gpu)->finish(NULL, NULL, stream);
}

static void update_variables(AdmmJob *job, void *const *buffers, void *stream) {
  (void)stream;
  point_exchange(job->owner, job->index, buffers, job->figures);
}

static void judge(AdmmJob *job, void *const *buffers, void *stream) {
  (void)stream;
  Run *run = job->owner;
  const starsolve_admm_options *o = run->plan->options;
  point_save(run, buffers);
  const double excess = o->audit && run->control.status == STARSOLVE_ADMM_SOLVED ? o->audit(&run->point, o->user) : 0;
  if (!(excess <= 1)) admm_control_reject(&run->control, excess);
  run->score = run->control.ended && o->score ? o->score(run->point.values, o->user) : NAN;
}

/* The places of the buffers that a task does not need hold a fixed one, so that the others keep theirs. */
static int list_all_data(const Run *run, struct starpu_data_descr *data) {
  const AdmmPlan *plan = run->plan;
  const bool starting = run->phase == PHASE_START;
  const bool edges = starting ? plan->options->duals != NULL : run->point.duals && !run->control.step.fresh;
  for (int i = 0; i < run_buffer_count(plan); i++) {
    const int kind = i < ADMM_BUFFERS * plan->part_count ? i % ADMM_BUFFERS : ADMM_BUFFERS;
    const bool needed = kind == ADMM_VARIABLES || (kind == ADMM_EDGES && edges) || (kind == ADMM_BUFFERS && starting);
    data[i] = needed ? (struct starpu_data_descr){run->buffers[i].handle, starting ? STARPU_W : STARPU_R}
                     : (struct starpu_data_descr){plan->parts->fixed.handle, STARPU_R};
  }
  return run_buffer_count(plan);
}

static int list_factor_data(const Run *run, int part, struct starpu_data_descr *data) {
  const Buffer *own = run->buffers + ADMM_BUFFERS * part,
               *exchanges = run->buffers + ADMM_BUFFERS * run->plan->part_count;
  data[ADMM_FIXED] = (struct starpu_data_descr){run->plan->parts[part].fixed.handle, STARPU_R};
  data[ADMM_EDGES] = (struct starpu_data_descr){own[ADMM_EDGES].handle, run->control.step.fresh ? STARPU_W : STARPU_RW};
  data[ADMM_VARIABLES] = (struct starpu_data_descr){own[ADMM_VARIABLES].handle, STARPU_RW};
  data[ADMM_EXPORTS] = (struct starpu_data_descr){own[ADMM_EXPORTS].handle, STARPU_W};
  for (int i = 0; i < run->plan->exchanges; i++)
    data[ADMM_BUFFERS + i] = (struct starpu_data_descr){exchanges[i].handle, STARPU_R};
  return ADMM_BUFFERS + run->plan->exchanges;
}

static int list_variable_data(const Run *run, int exchange, struct starpu_data_descr *data) {
  const int parts = run->plan->part_count;
  for (int i = 0; i < parts; i++)
    data[i] = (struct starpu_data_descr){run->buffers[ADMM_BUFFERS * i + ADMM_EXPORTS].handle, STARPU_R};
  data[parts] = (struct starpu_data_descr){run->buffers[ADMM_BUFFERS * parts + exchange].handle, STARPU_RW};
  return parts + 1;
}

static void job_ended(void *job);

static AdmmFault submit_job(Run *run, int index) {
  static void (*const work[])(AdmmJob *, void *const *, void *) = {start, sweep_factors, update_variables, judge};
  static const AdmmTaskKind kinds[] = {ADMM_TASK_START, ADMM_TASK_FACTORS, ADMM_TASK_VARIABLES, ADMM_TASK_JUDGE};
  struct starpu_data_descr data[ADMM_MAX_TASK_BUFFERS];
  run->jobs[index] = (AdmmJob){.work = work[run->phase], .owner = run, .index = index};
  TaskOrder order = {.kind = kinds[run->phase], .job = &run->jobs[index], .data = data, .ended = job_ended};
  if (run->phase == PHASE_FACTORS && run->plan->parts[index].block.gpu) {
    order.kind = ADMM_TASK_GPU_FACTORS;
    order.workers = run->plan->parts[index].workers;
  }
  if (run->phase == PHASE_FACTORS)
    order.data_count = list_factor_data(run, index, data);
  else
    order.data_count = run->phase == PHASE_VARIABLES ? list_variable_data(run, index, data) : list_all_data(run, data);
  return admm_submit(&order);
}

/* Once the last task is submitted, the run may end and be freed at any moment. */
static void enter(Run *run, Phase phase) {
  const int counts[] = {1, run->plan->part_count, run->plan->exchanges, 1}, count = counts[phase];
  run->phase = phase;
  run->pending = run->job_count = count;
  for (int i = 0; i < count; i++) {
    const AdmmFault fault = submit_job(run, i);
    if (!fault) continue;
    run->jobs[i].fault = fault;
    job_ended(&run->jobs[i]);
  }
}

void admm_run_launch(Run *run) {
  AdmmSolve *solve = run->solve;
  lock(solve);
  run->restart = solve->next_restart;
  const bool more = !solve->fault && run->restart < run->plan->options->restarts &&
                    (run->restart == 0 || !must_stop(solve, clock_seconds()));
  solve->next_restart += more;
  if (!more && --solve->running == 0) (void)pthread_cond_signal(&solve->ended); /* fails only when misused */
  unlock(solve);
  if (!more) return;
  run->control = admm_control_start(run->plan->options);
  run->counted = 0;
  enter(run, PHASE_START);
}

static void report(Run *run, AdmmFault fault) {
  AdmmSolve *solve = run->solve;
  lock(solve);
  if (!solve->fault) solve->fault = fault;
  solve->progress.iterations += run->control.iterations - run->counted;
  run->counted = run->control.iterations;
  solve->progress.primal_residual = run->control.primal;
  solve->progress.dual_residual = run->control.dual;
  solve->progress.rho = run->control.step.rho;
  solve->last_pass = clock_seconds();
  unlock(solve);
}

/* Ties go to the earlier restart, so that the order in which they end does not matter. */
static void hand_in(Run *run) {
  AdmmSolve *solve = run->solve;
  starsolve_admm_result *result = solve->result;
  lock(solve);
  const double score = isnan(run->score) ? INFINITY : run->score,
               best = isnan(result->score) ? INFINITY : result->score;
  if (!solve->progress.restarts++ || score < best || (score == best && run->restart < solve->best_restart)) {
    const starsolve_admm_point spare = result->point;
    result->point = run->point;
    run->point = spare;
    result->status = run->control.status;
    result->primal_residual = run->control.primal;
    result->dual_residual = run->control.dual;
    solve->progress.score = result->score = run->score;
    solve->best_restart = run->restart;
    runtime_event("restart %d is the best: score %g", run->restart, run->score);
  }
  result->restarts += run->control.status != STARSOLVE_ADMM_STOPPED;
  unlock(solve);
}

static void job_ended(void *job) {
  Run *run = ((AdmmJob *)job)->owner;
  if (--run->pending) return;
  AdmmFault fault = NULL;
  if (run->phase == PHASE_FACTORS) memset(run->figures, 0, sizeof run->figures);
  for (const AdmmJob *j = run->jobs; j < run->jobs + run->job_count; j++) {
    if (j->fault) fault = j->fault;
    admm_merge_figures(run->figures, j->figures);
  }
  if (!fault && run->phase == PHASE_FACTORS && run->plan->exchanges) {
    enter(run, PHASE_VARIABLES);
    return;
  }
  const bool passed = run->phase == PHASE_FACTORS || run->phase == PHASE_VARIABLES;
  if (!fault && passed && run->plan->part_count > 1) advance(run, run->figures);
  if (fault || passed) report(run, fault);
  if (!fault && run->control.ended && run->phase == PHASE_JUDGE) hand_in(run);
  if (fault || (run->control.ended && run->phase == PHASE_JUDGE))
    admm_run_launch(run);
  else
    enter(run, run->control.ended ? PHASE_JUDGE : PHASE_FACTORS);
}

bool admm_run_open(Run *run, AdmmSolve *solve) {
  const AdmmPlan *plan = solve->plan;
  const size_t shared = (size_t)plan->cuts[plan->exchanges];
  *run = (Run){.solve = solve,
               .plan = plan,
               .buffers = calloc((size_t)run_buffer_count(plan), sizeof *run->buffers),
               .sums = calloc(2 * shared + 1, sizeof(double)),
               .anchors = calloc(shared + 1, sizeof(double)),
               .jobs = calloc((size_t)plan->part_count + (size_t)plan->exchanges, sizeof *run->jobs)};
  if (!point_allocate(plan, &run->point) || !run->buffers || !run->sums || !run->anchors || !run->jobs) return false;
  for (int i = 0; i < run_buffer_count(plan); i++) {
    const int exchange = i - ADMM_BUFFERS * plan->part_count;
    if (exchange < 0 && i % ADMM_BUFFERS == ADMM_FIXED) continue;
    const size_t bytes = exchange < 0 ? plan->parts[i / ADMM_BUFFERS].block.bytes[i % ADMM_BUFFERS]
                                      : 2 * sizeof(double) * (size_t)(plan->cuts[exchange + 1] - plan->cuts[exchange]);
    if (!admm_buffer_allocate(&run->buffers[i], bytes)) return false;
    admm_buffer_register(&run->buffers[i], bytes);
  }
  return true;
}

void admm_run_close(Run *run) {
  for (int i = 0; run->buffers && i < run_buffer_count(run->plan); i++) admm_buffer_free(&run->buffers[i]);
  free(run->buffers);
  free(run->sums);
  free(run->anchors);
  free(run->jobs);
  point_free(&run->point);
}
