#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "codelets/parcel.h"
#include "search/agent.h"

static const char *const KIND_NAMES[DEVICE_KINDS] = {"cpu", "cuda"};

/* StarPU carves allocations of up to 4 MiB from its own blocks, which is far quicker than CUDA's allocator. */
static uint32_t parcel_capacity(DeviceKind kind, uint32_t stride) {
  return kind == DEVICE_CUDA ? (4U << 20) / (stride * (uint32_t)sizeof(Move)) : 128;
}

static bool enlist(Crew *crew, int worker) {
  const Proof *proof = crew->proof;
  const Problem *problem = proof->problem;
  const enum starpu_worker_archtype type = starpu_worker_get_type(worker);
  Agent *agent = &crew->agents[worker];
  *agent = (Agent){.crew = crew,
                   .worker = worker,
                   .kind = type == STARPU_CUDA_WORKER ? DEVICE_CUDA : DEVICE_CPU,
                   .own.agent = agent,
                   .delivery.agent = agent,
                   .incumbent = calloc((size_t)problem->depth, sizeof(int))};
  job_allow(&agent->own, worker);
  agent->parcel = parcel_register(parcel_capacity(agent->kind, problem_stride(problem)), problem_stride(problem));
  /* The first block of pinned host memory takes some 20 ms to allocate. */
  if (agent->kind == DEVICE_CUDA && starpu_data_acquire_on_node(agent->parcel, STARPU_MAIN_RAM, STARPU_W) == 0)
    starpu_data_release_on_node(agent->parcel, STARPU_MAIN_RAM);
  Team *team = &agent->station.team;
  *team = (Team){proof->options->seed, 0, starpu_worker_get_count_by_type(type),
                 agent->kind == DEVICE_CPU && starpu_cuda_worker_get_count() > 0};
  for (int other = 0; other < worker; other++) team->index += crew->agents[other].kind == agent->kind;
  if (proof_uses_heuristics(proof)) agent->station.heuristic_kernel = problem->heuristic[agent->kind];
  return agent->incumbent != NULL;
}

static bool init_signalling(Crew *crew) {
  pthread_condattr_t attributes;
  if (pthread_condattr_init(&attributes)) return false;
  const bool ready = !pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC) &&
                     !pthread_cond_init(&crew->changed, &attributes) && !pthread_mutex_init(&crew->lock, NULL);
  (void)pthread_condattr_destroy(&attributes);
  return ready;
}

Crew *crew_start(Proof *proof, Tally *tally, double deadline) {
  const int count = (int)starpu_worker_get_count();
  Crew *crew = calloc(1, sizeof *crew + (size_t)count * sizeof(Agent));
  if (!crew || !init_signalling(crew)) {
    free(crew);
    return NULL;
  }
  crew->proof = proof;
  crew->tally = tally;
  crew->deadline = deadline;
  crew->improved = tally->seconds;
  crew->forecast.width = 64;
  crew->agent_count = count;
  crew_lock(crew);
  for (int worker = 0; worker < count; worker++)
    if (!enlist(crew, worker)) proof_fail(proof, "out of memory");
  if (proof->problem->staging) crew->pipeline = pipeline_open(crew);
  for (int worker = 0; worker < count && !proof->code; worker++) errand_submit(&crew->agents[worker], ERRAND_OPEN);
  crew_dispatch(crew);
  return crew;
}

double crew_elapsed(const Crew *crew) {
  if (crew->phase == CREW_OPENING) return crew->tally->seconds;
  return crew->tally->seconds + (crew->ended > 0 ? crew->ended : clock_seconds()) - crew->started;
}

double crew_nodes_per_second(const Crew *crew) {
  double rate = 1 + crew->proof->elsewhere.nodes_per_second;
  for (const Agent *agent = crew->agents; agent < crew->agents + crew->agent_count; agent++)
    if (agent->explore_seconds > 0) rate += (double)agent->nodes / agent->explore_seconds;
  return rate;
}

/* Waking early or for no reason is harmless: callers look again. */
void crew_wait(Crew *crew, double until) {
  const struct timespec time = {(time_t)until, (long)(1e9 * (until - floor(until)))};
  if (crew->running || crew->proof->shared) (void)pthread_cond_timedwait(&crew->changed, &crew->lock, &time);
}

void crew_await_opening(Crew *crew) {
  while (crew->phase == CREW_OPENING) crew_wait(crew, clock_seconds() + 0.001);
}

static void settle(Crew *crew, CrewPhase phase) {
  crew_await_opening(crew);
  if (crew->phase != CREW_CLOSING) crew->phase = phase;
  crew_dispatch(crew);
  while (crew->running) (void)pthread_cond_wait(&crew->changed, &crew->lock);
}

void crew_drain(Crew *crew) { settle(crew, CREW_DRAINING); }

void crew_close(Crew *crew) { settle(crew, CREW_CLOSING); }

void crew_resume(Crew *crew) {
  if (crew->phase == CREW_DRAINING) crew->phase = CREW_WORKING;
  crew_dispatch(crew);
}

double crew_seconds_left(Crew *crew) {
  const Proof *proof = crew->proof;
  Forecast *forecast = &crew->forecast;
  if (proof->lineage.splits) return -1; /* a sample is of the whole tree */
  const double done = (double)(proof->round.nodes + proof->elsewhere.nodes), rate = crew_nodes_per_second(crew);
  if (forecast->limit != proof_limit(proof)) {
    forecast->limit = proof_limit(proof);
    forecast->nodes = forecast->count = 0;
  }
  forecast->wanted = done > rate / 2 && clock_seconds() >= forecast->next && forecast->count < 1000;
  if (!forecast->count || forecast->nodes / forecast->count < done) return -1;
  double busy = 0, exploring = 0;
  for (const Agent *agent = crew->agents; agent < crew->agents + crew->agent_count; agent++) {
    busy += agent->searches ? agent->busy_seconds : 0;
    exploring += agent->explore_seconds;
  }
  return (forecast->nodes / forecast->count - done) / rate * busy / exploring;
}

/* A worker continues the line of the earlier crew's worker of the same kind and index. */
static bool add_to_tally(Tally *tally, const Agent *agent) {
  int at = 0;
  for (int index = 0; at < tally->worker_count; at++)
    if (tally->workers[at].kind == KIND_NAMES[agent->kind] && index++ == agent->station.team.index) break;
  if (at == tally->worker_count) {
    starsolve_worker *workers = reallocarray(tally->workers, (size_t)at + 1, sizeof *workers);
    if (!workers) return false;
    workers[tally->worker_count++] = (starsolve_worker){.kind = KIND_NAMES[agent->kind]};
    tally->workers = workers;
  }
  tally->workers[at].tasks += agent->tasks;
  tally->workers[at].nodes += agent->nodes;
  tally->workers[at].busy_seconds += agent->busy_seconds;
  return true;
}

/* A core that now drives a GPU is no worker any more. What it did before goes to the first core's line. */
static void fold_retired_cores(Tally *tally, int cores) {
  for (int at = tally->worker_count - 1; cores && at >= cores; at--) {
    starsolve_worker *line = &tally->workers[at];
    if (line->kind != KIND_NAMES[DEVICE_CPU] || tally->workers[0].kind != line->kind) continue;
    tally->workers[0].tasks += line->tasks;
    tally->workers[0].nodes += line->nodes;
    memmove(line, line + 1, (size_t)(--tally->worker_count - at) * sizeof *line);
  }
}

void crew_finish(Crew *crew) {
  crew_close(crew);
  crew->tally->seconds = crew_elapsed(crew);
  crew_unlock(crew);
  pipeline_close(crew->pipeline);
  fold_retired_cores(crew->tally, (int)starpu_cpu_worker_get_count());
  for (Agent *agent = crew->agents; agent < crew->agents + crew->agent_count; agent++) {
    if (!add_to_tally(crew->tally, agent)) proof_fail(crew->proof, "out of memory");
    starpu_data_unregister(agent->parcel);
    free(agent->incumbent);
  }
  (void)pthread_cond_destroy(&crew->changed);
  (void)pthread_mutex_destroy(&crew->lock);
  free(crew);
}
