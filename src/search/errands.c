/* Turns an agent's errand into a StarPU task, and takes in its answer. */
#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "base/random.h"
#include "search/agent.h"
#include "search/pacing.h"
#include "search/sample.h"

static Agent *agent_of(Errand *errand) { return ((Job *)errand)->agent; }

static Station *claim(Errand *errand, int worker) {
  Crew *crew = agent_of(errand)->crew;
  Agent *agent = &crew->agents[worker];
  crew_lock(crew);
  const bool claimed = agent_is_hungry(agent) && crew->phase == CREW_WORKING;
  if (claimed) agent->frontier = FRONTIER_ABSORBING;
  crew_unlock(crew);
  return claimed ? &agent->station : NULL;
}

static void report_path(void *context, const Move *path, int64_t cost) {
  Crew *crew = context;
  crew_lock(crew);
  proof_offer_path(crew->proof, path, cost);
  crew_unlock(crew);
}

static void report_solution(void *context, const int *solution, int64_t cost, const char *finder) {
  Crew *crew = context;
  crew_lock(crew);
  if (cost < crew->proof->best) crew->improved = crew_elapsed(crew);
  proof_offer(crew->proof, solution, cost, finder);
  crew_unlock(crew);
}

static void load(Errand *errand, Families *families) {
  Agent *agent = agent_of(errand);
  crew_lock(agent->crew);
  const uint32_t most = agent->parcel_count < families->capacity ? agent->parcel_count : families->capacity;
  errand->families = families->count = reserve_take(&agent->crew->proof->reserve, families->moves, most);
  crew_unlock(agent->crew);
}

static void stash(Errand *errand, Families *families) {
  Agent *agent = agent_of(errand);
  Proof *proof = agent->crew->proof;
  crew_lock(agent->crew);
  if (!reserve_add(&proof->reserve, families->moves, agent->parcel_count)) proof_fail(proof, "out of memory");
  crew_unlock(agent->crew);
}

/* Takes a two-hundredth of one worker's time, with as wide a sample as fits. */
static void sample(Errand *errand, Families *families) {
  (void)families;
  const double seconds = 0.02, start = clock_seconds();
  Crew *crew = agent_of(errand)->crew;
  Forecast *forecast = &crew->forecast;
  crew_lock(crew);
  const Sampling sampling = {forecast->limit, random_next(&forecast->seed), forecast->width, seconds};
  crew_unlock(crew);
  const double nodes = sample_nodes(crew->proof->problem, NULL, sampling), spent = clock_seconds() - start;
  crew_lock(crew);
  if (nodes >= 0 && sampling.limit == forecast->limit) {
    forecast->nodes += nodes;
    forecast->count++;
  }
  if (nodes < 0) forecast->width = (forecast->width + 1) / 2;
  if (spent < seconds / 4 && forecast->width < 1024) forecast->width *= 2;
  forecast->next = start + 200 * spent;
  crew_unlock(crew);
}

void agent_has_searched(Agent *agent, double seconds) {
  const Crew *crew = agent->crew;
  agent->explore_seconds += seconds;
  if (!agent->station.heuristic || !proof_uses_heuristics(crew->proof)) return;
  const Pace pace = {crew_elapsed(crew), crew->deadline - clock_seconds(), crew->improved, crew_nodes_per_second(crew)};
  const double share = pacing_heuristic_share(crew->proof, pace);
  agent->heuristic_credit += seconds * share / (1 - share);
}

static void after_explore(Agent *agent, const Errand *errand) {
  Proof *proof = agent->crew->proof;
  const Slice *slice = &errand->slice;
  agent->nodes += slice->nodes;
  proof->nodes += slice->nodes;
  proof->round.nodes += slice->nodes;
  proof->solutions += slice->solutions;
  agent->may_cut = true;
  __atomic_store_n(&agent->interrupt, 0, __ATOMIC_RELAXED);
  if (slice->empty) agent->frontier = FRONTIER_EMPTY;
  agent_has_searched(agent, errand->seconds);
}

static void after_absorb(Agent *owner, const Errand *errand) {
  Agent *taker = &owner->crew->agents[errand->worker];
  if (!errand->station) return;
  taker->frontier = errand->families ? FRONTIER_LOADED : FRONTIER_EMPTY;
  taker->searches = taker->station.frontier != NULL;
  taker->may_cut = false;
  owner->parcel_count -= errand->families;
}

static void take_answer(Agent *agent, const Errand *errand) {
  switch (errand->kind) {
    case ERRAND_ABSORB:
      after_absorb(agent, errand);
      break;
    case ERRAND_EXPLORE:
      after_explore(agent, errand);
      break;
    case ERRAND_CUT:
      if (errand->empty) agent->frontier = FRONTIER_EMPTY;
      agent->may_cut = false;
      agent->parcel_count = errand->families;
      break;
    case ERRAND_LOAD:
      agent->parcel_count = errand->families;
      break;
    case ERRAND_STASH:
      agent->parcel_count = 0;
      break;
    case ERRAND_HEURISTIC:
      agent->heuristic_credit -= errand->seconds;
      break;
    default:
      break;
  }
  if (search_codelets[errand->kind].nbuffers && !agent->parcel_count) agent->parcel_state = PARCEL_FREE;
}

static void job_ended(void *argument) {
  Job *job = argument;
  const Errand *errand = &job->errand;
  Crew *crew = job->agent->crew;
  crew_lock(crew);
  Agent *runner = &crew->agents[errand->worker];
  if (errand->kind != ERRAND_OPEN && errand->kind != ERRAND_CLOSE) {
    runner->tasks++;
    runner->busy_seconds += errand->seconds;
  }
  if (errand->fault)
    proof_fail(crew->proof, "%s failed on %s worker %d: %s", search_codelets[errand->kind].name,
               runner->kind == DEVICE_CUDA ? "CUDA" : "CPU", errand->worker, errand->fault);
  take_answer(job->agent, errand);
  job->running = false;
  crew->running--;
  crew_dispatch(crew);
  crew_unlock(crew);
}

static void fill_arguments(Agent *agent, Errand *errand) {
  Crew *crew = agent->crew;
  const Proof *proof = crew->proof;
  const Problem *problem = proof->problem;
  errand->station = &agent->station;
  errand->model = problem->model;
  errand->kernel = problem->frontier[agent->kind];
  errand->version = problem->version;
  errand->claim = claim;
  errand->unabsorbed = agent->parcel_count;
  errand->on_host = errand->kind == ERRAND_LOAD ? load : errand->kind == ERRAND_STASH ? stash : sample;
  errand->slice = (Slice){.seconds = errand->slice.seconds,
                          .interrupt = &agent->interrupt,
                          .limit = proof_limit(proof),
                          .goal = proof->goal,
                          .report = report_path,
                          .context = crew};
  if (errand->kind != ERRAND_HEURISTIC) return;
  memcpy(agent->incumbent, proof->solution, (size_t)problem->depth * sizeof(int));
  errand->attempt = (Attempt){.seconds = errand->attempt.seconds,
                              .best = proof->best == STARSOLVE_NONE ? NULL : agent->incumbent,
                              .best_cost = proof->best,
                              .lower_bound = proof->lower_bound,
                              .report = report_solution,
                              .context = crew};
}

void errand_submit(Agent *agent, ErrandKind kind) {
  Job *job = kind == ERRAND_ABSORB ? &agent->delivery : &agent->own;
  job->errand.kind = kind;
  fill_arguments(agent, &job->errand);

  struct starpu_task *task = starpu_task_create();
  task->cl = &search_codelets[kind];
  task->cl_arg = &job->errand;
  task->cl_arg_size = sizeof job->errand;
  if (task->cl->nbuffers) task->handles[0] = agent->parcel;
  task->workerids = job->workers;
  task->workerids_len = sizeof job->workers / sizeof job->workers[0];
  task->priority = kind == ERRAND_ABSORB && starpu_sched_get_max_priority() > 0;
  task->callback_func = job_ended;
  task->callback_arg = job;
  const int status = starpu_task_submit(task);
  if (status) {
    task->destroy = 0;
    starpu_task_destroy(task);
    proof_fail(agent->crew->proof, "StarPU refused a task: %s", strerror(-status));
    return;
  }
  job->running = true;
  agent->crew->running++;
}
