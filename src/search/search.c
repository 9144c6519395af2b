/* The solving thread: it starts a crew, then only reports, saves and stops. */
#include "search/search.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/error.h"
#include "runtime/runtime.h"
#include "search/agent.h"
#include "search/parts.h"
#include "search/run.h"

static const double POLL_SECONDS = 0.01, PROGRESS_SECONDS = 0.1;

starsolve_options starsolve_default_options(void) {
  return (starsolve_options){.below = STARSOLVE_NONE, .time_limit = INFINITY, .seed = 1, .checkpoint_interval = 60};
}

void starsolve_result_free(starsolve_result *result) {
  free(result->solution);
  free(result->solutions);
  free(result->workers);
  free(result->traffic);
  *result = (starsolve_result){0};
}

bool run_must_stop(const Run *run) {
  const Proof *proof = &run->proof;
  const starsolve_options *options = proof->options;
  if (proof->best == STARSOLVE_NONE) {
    /* A heuristic's first slice gives a solution, and no run should end without one. */
    if (proof_uses_heuristics(proof) && proof->problem->heuristic[DEVICE_CPU] &&
        clock_seconds() < run->deadline + 0.3 && !run->tally.worker_count)
      return options->cancel && *options->cancel && clock_seconds() > run->began + 0.3;
  } else if (proof->best > proof->lower_bound &&
             (double)(proof->best - proof->lower_bound) <= options->gap * (double)proof->best) {
    return true;
  }
  return clock_seconds() >= run->deadline || (options->cancel && *options->cancel);
}

void run_report(Run *run, Crew *crew) {
  Proof *proof = &run->proof;
  const starsolve_options *options = proof->options;
  run->next_progress = clock_seconds() + PROGRESS_SECONDS;
  if (!options->on_progress) return;
  memcpy(run->shown, proof->solution, (size_t)proof->problem->depth * sizeof(int));
  const starsolve_progress progress = {.seconds = clock_seconds() - run->began,
                                       .nodes = proof->nodes + proof->elsewhere.nodes,
                                       .best = proof->best,
                                       .solution = proof->best == STARSOLVE_NONE ? NULL : run->shown,
                                       .lower_bound = proof->lower_bound,
                                       .limit = proof_limit(proof),
                                       .seconds_left = crew ? crew_seconds_left(crew) : -1,
                                       .finder = proof->finder,
                                       .warning = run->warned ? run->warning.message : NULL};
  proof->finder = NULL;
  run->warned = false;
  if (crew) crew_unlock(crew);
  options->on_progress(&progress, options->user);
  if (crew) crew_lock(crew);
}

void run_save(Run *run, MoreFamilies *more) {
  const starsolve_options *options = run->proof.options;
  if (!options->checkpoint || run->proof.code) return;
  runtime_event("checkpoint");
  if (checkpoint_write(&run->proof, more, options->checkpoint, &run->warning)) run->warned = true;
  run->next_checkpoint = clock_seconds() + options->checkpoint_interval;
}

/* Returns when the proof ends, must stop, or has had `seconds` of search. */
static void watch(Run *run, Crew *crew, double seconds) {
  const Proof *proof = &run->proof;
  for (;;) {
    crew_wait(crew, fmin(clock_seconds() + POLL_SECONDS, fmax(run->deadline, clock_seconds() + 0.001)));
    if (proof->done || proof->code) return;
    run->stopped = run_must_stop(run);
    if (run->stopped || crew_elapsed(crew) >= seconds) return;
    if (clock_seconds() >= run->next_progress) run_report(run, crew);
    if (proof->options->checkpoint && clock_seconds() >= run->next_checkpoint) {
      crew_drain(crew);
      run_save(run, NULL);
      crew_resume(crew);
    }
  }
}

/* Starting a GPU takes some tenths of a second, in which the cores finish an easy proof, or a short time limit. */
static double seconds_before_gpus(const Run *run) {
  const Problem *problem = run->proof.problem;
  if (!problem->frontier[DEVICE_CUDA] && !(problem->staging && problem->staging->kernels[DEVICE_CUDA])) return INFINITY;
  if (!runtime_gpus_deferred() || run->deadline - clock_seconds() < 1) return INFINITY;
  return proof_uses_heuristics(&run->proof) ? 0.15 : 0.02;
}

static starsolve_code work(Run *run, bool defer_gpus, starsolve_result *result) {
  Proof *proof = &run->proof;
  const starsolve_code code = runtime_acquire(&(RuntimeRequest){defer_gpus, proof->options->trace}, proof->error);
  if (code) return code;
  (void)snprintf(result->scheduler, sizeof result->scheduler, "%s", runtime_scheduler());
  Crew *crew = crew_start(proof, &run->tally, run->deadline);
  if (crew) {
    watch(run, crew, defer_gpus ? seconds_before_gpus(run) : INFINITY);
    if (!run->stopped || proof->options->checkpoint) crew_drain(crew);
    crew_finish(crew);
  } else {
    proof_fail(proof, "out of memory");
  }
  runtime_release();
  return proof->code;
}

starsolve_code run_begin(Run *run, starsolve_error *error) {
  Proof *proof = &run->proof;
  const starsolve_options *options = proof->options;
  if (!(options->time_limit >= 0) || !(options->gap >= 0) || !(options->checkpoint_interval >= 0))
    return BAD_INPUT(error, "the time limit, the gap and the checkpoint interval must not be negative");
  bool resumed = false;
  starsolve_code code =
      options->checkpoint ? checkpoint_read(proof, options->checkpoint, &resumed, error) : STARSOLVE_OK;
  int64_t cost = 0;
  if (!code && options->start) code = proof->problem->check(proof->problem, options->start, &cost, error);
  if (code) return code;
  if (options->start) proof_offer(proof, options->start, cost, "start");
  const double start = clock_seconds();
  if (!resumed && !proof->code) proof_begin_round(proof);
  run->tally.seconds += clock_seconds() - start; /* planning a round is part of the search */
  if (proof->code || !options->checkpoint) return proof->code;
  /* Better to learn now than after the first interval that the file cannot be written. */
  if (resumed) return checkpoint_probe(options->checkpoint, error);
  return checkpoint_write(proof, NULL, options->checkpoint, error) ? STARSOLVE_BAD_INPUT : STARSOLVE_OK;
}

starsolve_code run_conclude(Run *run, starsolve_result *result, starsolve_error *error) {
  Proof *proof = &run->proof;
  run_report(run, NULL);
  const bool found = proof->best != STARSOLVE_NONE;
  const bool proved = proof->done && !proof->lineage.splits;
  const bool answered = found || proof->problem->counts;
  if (proved && answered && proof->options->all && asprintf(&result->solutions, "%" PRIu64, proof->solutions) < 0) {
    result->solutions = NULL;
    return OUT_OF_MEMORY(error);
  }
  result->part_done = proof->done && !proved;
  parts_describe(&proof->lineage, result->part, sizeof result->part);
  result->status = !proved ? STARSOLVE_STOPPED : answered ? STARSOLVE_OPTIMAL : STARSOLVE_NONE_BELOW;
  result->cost = proof->best;
  result->lower_bound = proof->lower_bound;
  result->nodes = proof->nodes;
  result->search_seconds = run->tally.seconds;
  result->ranks = 1;
  result->worker_count = run->tally.worker_count;
  result->workers = run->tally.workers;
  run->tally.workers = NULL;
  if (found) {
    result->solution = proof->solution;
    proof->solution = NULL;
  }
  return STARSOLVE_OK;
}

starsolve_code run_open(Run *run, Problem *problem, const starsolve_options *options, starsolve_error *error) {
  const double now = clock_seconds();
  *run = (Run){.began = now,
               .deadline = now + options->time_limit,
               .next_progress = now + PROGRESS_SECONDS,
               .next_checkpoint = now + options->checkpoint_interval,
               .shown = calloc((size_t)problem->depth, sizeof(int))};
  const starsolve_code code = proof_open(&run->proof, problem, options, error);
  return code || run->shown ? code : OUT_OF_MEMORY(error);
}

void run_close(Run *run) {
  free(run->tally.workers);
  free(run->shown);
  proof_close(&run->proof);
}

static starsolve_code rearrange(Run *run, starsolve_error *error) {
  Proof *proof = &run->proof;
  const starsolve_options *options = proof->options;
  if (!options->checkpoint) return BAD_INPUT(error, "--split and --merge need --checkpoint");
  if (options->on_solution) return BAD_INPUT(error, "parts cannot list solutions; list from the merged checkpoint");
  if (options->split && options->merge_count) return BAD_INPUT(error, "give --split or --merge, not both");
  if (options->merge_count > 0)
    return parts_merge(proof, options->merge, options->merge_count, options->checkpoint, error);
  if (options->split < 2 || options->split > MAX_PARTS) return BAD_INPUT(error, "--split takes 2 to %d", MAX_PARTS);
  const starsolve_code code = run_begin(run, error);
  return code ? code : parts_split(proof, options->checkpoint, options->split, error);
}

static starsolve_code search(Run *run, starsolve_result *result, starsolve_error *error) {
  starsolve_code code = run_begin(run, error);
  if (!code) code = work(run, true, result);
  if (!code && !run->proof.done && !run->stopped) code = work(run, false, result);
  if (!code) run_save(run, NULL);
  return code;
}

starsolve_code search_solve(Problem *problem, const starsolve_options *options, starsolve_result *result,
                            starsolve_error *error) {
  Run run;
  *result = (starsolve_result){0};
  starsolve_code code = run_open(&run, problem, options, error);
  if (!code) code = search_only_rearranges(options) ? rearrange(&run, error) : search(&run, result, error);
  if (!code) code = run_conclude(&run, result, error);
  run_close(&run);
  return code;
}
