/* After each task, decides what every idle worker does next.
 *
 * Workers of one kind pass parcels straight to each other. Between kinds, families go through the reserve: a GPU
 * spares a little for the cores, and the cores hand everything back when no GPU has work. */
#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "search/agent.h"

typedef struct {
  int searching, loaded; /* workers */
  int unserved;          /* hungry workers that no parcel is on its way to */
  int parcels;           /* on their way to a peer */
} Demand;

typedef struct {
  Demand of[DEVICE_KINDS];
  bool holding;   /* families are outside the reserve, or the model is being read */
  bool returning; /* a parcel is on its way to the reserve */
  bool dropping;  /* the open families are no longer needed */
} Survey;

static bool is_running(const Agent *agent, ErrandKind kind) {
  return agent->own.running && agent->own.errand.kind == kind;
}

static bool parcel_is_ready(const Agent *agent) {
  return agent->parcel_state != PARCEL_FREE && !agent->delivery.running &&
         !(agent->own.running && search_codelets[agent->own.errand.kind].nbuffers);
}

static Survey take_survey(Crew *crew) {
  const Proof *proof = crew->proof;
  Survey survey = {.dropping = proof->code || proof->done || proof_round_is_moot(proof) || crew->phase == CREW_CLOSING};
  survey.holding = pipeline_is_busy(crew->pipeline);
  for (Agent *agent = crew->agents; agent < crew->agents + crew->agent_count; agent++) {
    if (survey.dropping && parcel_is_ready(agent)) agent->parcel_state = PARCEL_FREE;
    if (survey.dropping && agent->frontier == FRONTIER_LOADED && !agent->own.running) agent->frontier = FRONTIER_EMPTY;
    agent->asked &= agent->frontier == FRONTIER_LOADED;
    Demand *demand = &survey.of[agent->kind];
    const bool serving = agent->parcel_state == PARCEL_FOR_PEER;
    demand->searching += agent->searches;
    demand->loaded += agent->frontier != FRONTIER_EMPTY;
    demand->parcels += serving;
    demand->unserved += (agent->searches && agent->frontier != FRONTIER_LOADED) - serving;
    survey.returning |= agent->parcel_state == PARCEL_FOR_RESERVE;
    survey.holding |=
        agent->frontier != FRONTIER_EMPTY || agent->parcel_state != PARCEL_FREE || is_running(agent, ERRAND_SAMPLE);
  }
  return survey;
}

static bool is_dry(const Proof *proof, const Survey *survey) {
  return !survey->holding && (!proof->reserve.count || proof_round_is_moot(proof));
}

static bool gpus_starve(const Survey *survey) {
  const Demand *gpus = &survey->of[DEVICE_CUDA];
  return gpus->searching && !gpus->loaded;
}

static void offer_parcel(Crew *crew, Agent *owner) {
  bool wanted = false;
  memset(owner->delivery.workers, 0, sizeof owner->delivery.workers);
  for (const Agent *agent = crew->agents; agent < crew->agents + crew->agent_count; agent++) {
    if (crew->phase != CREW_WORKING || agent->kind != owner->kind || !agent_is_hungry(agent)) continue;
    job_allow(&owner->delivery, agent->worker);
    wanted = true;
  }
  if (wanted)
    errand_submit(owner, ERRAND_ABSORB);
  else
    owner->parcel_state = PARCEL_FOR_RESERVE;
}

static void cut(Agent *agent, Share share, Survey *survey) {
  const bool for_peer = share == SHARE_HALF && !agent->asked;
  agent->asked = false;
  agent->own.errand.share = share;
  agent->parcel_state = for_peer ? PARCEL_FOR_PEER : PARCEL_FOR_RESERVE;
  survey->of[agent->kind].unserved -= for_peer;
  survey->returning |= !for_peer;
  errand_submit(agent, ERRAND_CUT);
}

static bool must_hand_back(const Agent *agent, const Survey *survey) {
  return agent->crew->phase == CREW_DRAINING ||
         (agent->kind == DEVICE_CPU && gpus_starve(survey) && !survey->of[DEVICE_CUDA].parcels);
}

static bool try_sharing(Agent *agent, Survey *survey) {
  if (agent->parcel_state != PARCEL_FREE || !agent->may_cut) return false;
  if (agent->asked)
    cut(agent, agent->crew->asked_share, survey);
  else if (agent->crew->proof->reserve.count)
    return false;
  else if (survey->of[agent->kind].unserved > 0)
    cut(agent, SHARE_HALF, survey);
  else if (agent->kind == DEVICE_CUDA && survey->of[DEVICE_CPU].unserved > 0 && !survey->returning)
    cut(agent, SHARE_LITTLE, survey);
  return agent->own.running;
}

static bool try_loading(Agent *agent, Survey *survey) {
  const size_t stock = agent->crew->proof->reserve.count;
  Demand *demand = &survey->of[agent->kind];
  if (!stock || !agent_is_hungry(agent) || agent->parcel_state != PARCEL_FREE || demand->unserved <= 0) return false;
  if (agent->kind == DEVICE_CPU && (gpus_starve(survey) || survey->of[DEVICE_CUDA].unserved > 0)) return false;
  const size_t even_share = (stock - 1) / (size_t)demand->unserved-- + 1;
  const size_t most = agent->kind == DEVICE_CPU ? 32 : UINT32_MAX; /* a core absorbs one family in each lane */
  agent->parcel_count = (uint32_t)(even_share < most ? even_share : most);
  agent->parcel_state = PARCEL_FOR_PEER;
  demand->parcels++;
  errand_submit(agent, ERRAND_LOAD);
  return true;
}

/* Slices are short early on, when rounds are too. A GPU pays for each launch, so it keeps them short only for news. */
static double slice_seconds(const Agent *agent) {
  const double longest = agent->kind == DEVICE_CUDA ? 0.01 : 0.005;
  if (agent->kind == DEVICE_CUDA && !proof_uses_heuristics(agent->crew->proof)) return longest;
  return fmin(longest, fmax(longest / 25, crew_elapsed(agent->crew) / 50));
}

static bool try_heuristic(Agent *agent, const Survey *survey) {
  const Proof *proof = agent->crew->proof;
  if (!agent->station.heuristic || !proof_uses_heuristics(proof)) return false;
  const bool needed = agent->searches && !is_dry(proof, survey); /* a dry rank waits for the others */
  /* Until there is a solution, each has one slice first. A user's heuristic may never find any. */
  const bool first = proof->best == STARSOLVE_NONE && (!proof->problem->findings || agent->heuristic_credit == 0);
  if (needed && agent->heuristic_credit <= 0 && !first) return false;
  agent->own.errand.attempt.seconds = slice_seconds(agent);
  errand_submit(agent, ERRAND_HEURISTIC);
  return true;
}

/* A GPU samples only if there is no core, as it idles meanwhile. */
static bool try_sampling(Agent *agent) {
  Crew *crew = agent->crew;
  if (!crew->forecast.wanted || agent->worker != crew->agent_count - 1) return false;
  crew->forecast.wanted = false;
  errand_submit(agent, ERRAND_SAMPLE);
  return true;
}

static void assign(Agent *agent, Survey *survey) {
  const bool loaded = agent->frontier == FRONTIER_LOADED;
  if (agent->parcel_state == PARCEL_FOR_RESERVE && parcel_is_ready(agent)) {
    errand_submit(agent, ERRAND_STASH);
  } else if (loaded && must_hand_back(agent, survey)) {
    if (agent->parcel_state == PARCEL_FREE) cut(agent, SHARE_ALL, survey);
  } else if (agent->crew->phase == CREW_WORKING) {
    if ((loaded ? try_sharing(agent, survey) : try_loading(agent, survey)) || try_sampling(agent) ||
        try_heuristic(agent, survey) || !loaded)
      return;
    /* A GPU cannot be interrupted, so it looks up sooner while another waits. */
    const bool awaited = agent->kind == DEVICE_CUDA && survey->of[DEVICE_CUDA].unserved > 0;
    agent->own.errand.slice.seconds = awaited ? 0.0003 : slice_seconds(agent);
    errand_submit(agent, ERRAND_EXPLORE);
  }
}

/* Ends the slices of as many cores as must give something. */
static void interrupt_cores(Crew *crew, const Survey *survey) {
  int wanted = crew->proof->reserve.count ? 0 : survey->of[DEVICE_CPU].unserved;
  for (int i = 0; i < crew->agent_count; i++) {
    Agent *agent = &crew->agents[(crew->rotation + i) % crew->agent_count];
    if (agent->kind != DEVICE_CPU || !is_running(agent, ERRAND_EXPLORE)) continue;
    if (!survey->dropping && !must_hand_back(agent, survey) &&
        (agent->parcel_state != PARCEL_FREE || (!agent->asked && wanted-- <= 0)))
      continue;
    __atomic_store_n(&agent->interrupt, 1, __ATOMIC_RELAXED);
  }
  if (survey->of[DEVICE_CPU].unserved <= 0) crew->rotation = (crew->rotation + 1) % crew->agent_count;
}

/* A core adds a hundredth to a GPU's search, so beside one it is better spent on heuristics. */
static void choose_searchers(Crew *crew) {
  bool gpu = false, any = false;
  for (Agent *agent = crew->agents; agent < crew->agents + crew->agent_count; agent++)
    gpu |= agent->kind == DEVICE_CUDA && agent->station.frontier;
  for (Agent *agent = crew->agents; agent < crew->agents + crew->agent_count; agent++) {
    const bool spared =
        gpu && agent->kind == DEVICE_CPU && agent->station.heuristic && proof_uses_heuristics(crew->proof);
    agent->searches = crew->pipeline || (agent->station.frontier && !spared);
    any |= agent->searches;
  }
  if (!any && crew->proof->reserve.count)
    proof_fail(crew->proof, "no worker can search: the GPU has too little free memory, and there is no CPU worker");
}

static void close_agents(Crew *crew) {
  for (Agent *agent = crew->agents; agent < crew->agents + crew->agent_count; agent++) {
    if (agent->closed) continue;
    agent->closed = true;
    errand_submit(agent, ERRAND_CLOSE);
  }
}

static void advance(Crew *crew) {
  Proof *proof = crew->proof;
  Survey survey = take_survey(crew);
  if (proof->shared && !survey.holding && !survey.dropping) { /* another rank may have begun a round */
    choose_searchers(crew);
    survey = take_survey(crew);
  }
  while (is_dry(proof, &survey) && !proof->shared && !proof->done && !proof->code && crew->phase != CREW_CLOSING) {
    proof_end_round(proof);
    choose_searchers(crew);
    survey = take_survey(crew);
  }
  if (!survey.of[DEVICE_CPU].searching && !survey.of[DEVICE_CUDA].searching) choose_searchers(crew);
  for (Agent *agent = crew->agents; agent < crew->agents + crew->agent_count && !survey.dropping; agent++) {
    if (agent->parcel_state == PARCEL_FOR_PEER && parcel_is_ready(agent)) offer_parcel(crew, agent);
    if (!agent->own.running && agent->frontier != FRONTIER_ABSORBING) assign(agent, &survey);
  }
  if (crew->pipeline && crew->phase == CREW_WORKING && !survey.dropping) pipeline_feed(crew->pipeline);
  interrupt_cores(crew, &survey);
}

void crew_dispatch(Crew *crew) {
  if (crew->phase == CREW_OPENING) {
    if (crew->running) return;
    crew->phase = CREW_WORKING;
    crew->started = clock_seconds();
    choose_searchers(crew);
  }
  advance(crew);
  if (crew->running) return;
  if (crew->proof->done || crew->proof->code || crew->phase == CREW_CLOSING) {
    crew->phase = CREW_CLOSING;
    if (crew->ended == 0) crew->ended = clock_seconds();
    close_agents(crew);
  }
  if (!crew->running) (void)pthread_cond_signal(&crew->changed);
}

bool crew_is_dry(Crew *crew) {
  const Survey survey = take_survey(crew);
  return is_dry(crew->proof, &survey);
}

bool crew_is_searching(const Crew *crew) {
  for (const Agent *agent = crew->agents; agent < crew->agents + crew->agent_count; agent++)
    if (agent->frontier == FRONTIER_LOADED) return true;
  return pipeline_is_busy(crew->pipeline);
}

void crew_ask(Crew *crew, Share share) {
  const DeviceKind kind = take_survey(crew).of[DEVICE_CUDA].loaded ? DEVICE_CUDA : DEVICE_CPU;
  crew->asked_share = share;
  if (share != SHARE_LITTLE) pipeline_ask(crew->pipeline); /* it spares a little unasked */
  for (Agent *agent = crew->agents; agent < crew->agents + crew->agent_count; agent++)
    agent->asked = agent->kind == kind && agent->frontier == FRONTIER_LOADED;
  crew_dispatch(crew);
}

bool crew_has_answered(const Crew *crew) {
  for (const Agent *agent = crew->agents; agent < crew->agents + crew->agent_count; agent++)
    if (agent->asked || agent->parcel_state == PARCEL_FOR_RESERVE) return false;
  return !pipeline_is_asked(crew->pipeline);
}
