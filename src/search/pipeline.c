#include "search/pipeline.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "search/agent.h"
#include "search/pacing.h"
#include "search/pipeline_tracks.h"

typedef struct {
  Chain chain; /* first, so that the codelets' argument leads back here */
  Pipeline *pipeline;
  Track *track;
  bool live;
  uint32_t size, taken; /* children, solutions included: the most to take, and how many it took */
  uint64_t solutions;
} Slot;

struct Pipeline {
  Crew *crew;
  Plant plant;
  Track tracks[DEVICE_KINDS];
  size_t claimed; /* the sizes of the batches that have yet to be filled */
  int live, slot_count;
  Slot slots[]; /* the large batches first */
};

/* Leaves `family` its last `room` children, and gives the others back. */
static bool split(Reserve *reserve, Move *family, uint32_t room) {
  Move *children = family + FAMILY_PATH + family[FAMILY_DEPTH];
  family[FAMILY_CHILDREN] -= (Move)room;
  const bool stored = reserve_add(reserve, family, 1);
  memmove(children, children + family[FAMILY_CHILDREN], room * sizeof(Move));
  family[FAMILY_CHILDREN] = (Move)room;
  return stored;
}

/* Takes only as many at a time as must fit, so that none but the last family is ever split. */
static void take_families(Slot *slot, Proof *proof, Move *family) {
  const uint32_t stride = problem_stride(proof->problem), widest = stride - FAMILY_PATH;
  uint32_t room = slot->size, count = 0;
  while (room && proof->reserve.count) {
    const uint32_t taken = reserve_take(&proof->reserve, family, room > widest ? room / widest : 1);
    for (const Move *end = family + (size_t)taken * stride; family < end; family += stride) {
      if (family[FAMILY_CHILDREN] > room && !split(&proof->reserve, family, room)) proof_fail(proof, "out of memory");
      room -= family[FAMILY_CHILDREN] ? family[FAMILY_CHILDREN] : 1U;
    }
    count += taken;
  }
  slot->chain.family_count = count;
  slot->taken = slot->size - room;
}

/* The limit may have dropped since these children were kept. The family is spent afterwards. */
static void judge_solutions(Slot *slot, Goal goal, Move *family) {
  Crew *crew = slot->pipeline->crew;
  const Plant *plant = slot->chain.plant;
  Move *path = family + FAMILY_PATH, *children = path + family[FAMILY_DEPTH];
  for (int child = 0; child < family[FAMILY_CHILDREN]; child++) {
    children[0] = children[child];
    const int64_t cost = plant->staging->cost(plant->model, path);
    if (cost >= slot->chain.limit) continue;
    slot->solutions++;
    if (goal == GOAL_COUNT) continue;
    crew_lock(crew);
    proof_offer_path(crew->proof, path, cost);
    slot->chain.limit = proof_limit(crew->proof);
    crew_unlock(crew);
  }
}

static void fill(Chain *chain, Move *families, Origin *origins) {
  Slot *slot = (Slot *)chain;
  Crew *crew = slot->pipeline->crew;
  Proof *proof = crew->proof;
  crew_lock(crew);
  take_families(slot, proof, families);
  chain->limit = proof_limit(proof);
  const Goal goal = proof->goal;
  crew_unlock(crew);
  uint32_t nodes = 0;
  for (uint32_t index = 0; index < chain->family_count; index++) {
    Move *family = families + (size_t)index * problem_stride(proof->problem);
    if (family[FAMILY_DEPTH] + 1 == proof->problem->depth)
      judge_solutions(slot, goal, family);
    else
      for (uint32_t child = 0; child < family[FAMILY_CHILDREN]; child++) origins[nodes++] = (Origin){index, child};
  }
  chain->nodes = nodes;
}

static void shelve(Chain *chain, const Move *survivors, uint32_t count) {
  Crew *crew = ((Slot *)chain)->pipeline->crew;
  crew_lock(crew);
  if (!reserve_add(&crew->proof->reserve, survivors, count)) proof_fail(crew->proof, "out of memory");
  crew_unlock(crew);
}

/* A batch's nodes go to the worker that bounded it. */
static void account(Crew *crew, const Link *link) {
  Agent *agent = &crew->agents[link->worker];
  if (link->fault)
    proof_fail(crew->proof, "a stage failed on %s worker %d: %s", agent->kind == DEVICE_CUDA ? "CUDA" : "CPU",
               link->worker, link->fault);
  link_calibrate(link);
  agent->tasks++;
  agent->busy_seconds += link->seconds;
  agent->explore_seconds += link->seconds;
  if (link->step == STEP_BOUND) agent->nodes += link->chain->nodes;
  if (!agent->station.heuristic || !proof_uses_heuristics(crew->proof)) return;
  const Pace pace = {crew_elapsed(crew), crew->deadline - clock_seconds(), crew->improved, crew_nodes_per_second(crew)};
  const double share = pacing_heuristic_share(crew->proof, pace);
  agent->heuristic_credit += link->seconds * share / (1 - share);
}

static bool submit(Slot *slot, Step step, void (*callback)(void *slot)) {
  struct starpu_task *task = chain_task(&slot->chain, step);
  task->where = slot->track->where[step];
  /* The tree policy reads this as a size, and offers such a task to a GPU first. */
  task->priority = slot->track->large && task->where != STARPU_CPU && starpu_sched_get_max_priority() > 0;
  task->callback_func = callback;
  task->callback_arg = slot;
  const int status = starpu_task_submit(task);
  if (!status) return true;
  task->destroy = 0;
  starpu_task_destroy(task);
  proof_fail(slot->pipeline->crew->proof, "StarPU refused a task: %s", strerror(-status));
  return false;
}

static void set_live(Slot *slot, bool live) {
  slot->live = live;
  slot->pipeline->live += live ? 1 : -1;
  slot->pipeline->crew->running += live ? 1 : -1;
}

static void chain_ended(void *argument) {
  Slot *slot = argument;
  const Chain *chain = &slot->chain;
  Crew *crew = slot->pipeline->crew;
  crew_lock(crew);
  for (int step = STEP_BRANCH; step < STEPS; step++) account(crew, &chain->links[step]);
  crew->proof->nodes += chain->nodes;
  crew->proof->round.nodes += chain->nodes;
  tuner_record(&slot->track->tuner, slot->taken, clock_seconds() - chain->links[STEP_FILL].began);
  set_live(slot, false);
  crew_dispatch(crew);
  crew_unlock(crew);
}

/* The other four tasks are submitted together, now that there is known to be something for them. */
static void batch_filled(void *argument) {
  Slot *slot = argument;
  Crew *crew = slot->pipeline->crew;
  crew_lock(crew);
  account(crew, &slot->chain.links[STEP_FILL]);
  crew->proof->solutions += slot->solutions;
  slot->pipeline->claimed -= slot->size;
  bool going = slot->chain.nodes > 0;
  for (int step = STEP_BRANCH; going && step < STEPS; step++)
    going = submit(slot, (Step)step, step == STEP_SHELVE ? chain_ended : NULL);
  if (!going) set_live(slot, false);
  crew_dispatch(crew);
  crew_unlock(crew);
}

void pipeline_feed(Pipeline *pipeline) {
  const Reserve *reserve = &pipeline->crew->proof->reserve;
  for (Slot *slot = pipeline->slots; slot < pipeline->slots + pipeline->slot_count; slot++) {
    if (reserve->count <= pipeline->claimed) return;
    if (slot->live) continue;
    slot->chain.nodes = slot->size = slot->track->tuner.size; /* for the performance model, until it is filled */
    slot->solutions = 0;
    if (!submit(slot, STEP_FILL, batch_filled)) return;
    pipeline->claimed += slot->size;
    set_live(slot, true);
  }
}

bool pipeline_is_busy(const Pipeline *pipeline) { return pipeline && pipeline->live; }

static bool open_slots(Pipeline *pipeline, Track *track) {
  if (track->tuner.most > pipeline->plant.most_nodes) pipeline->plant.most_nodes = track->tuner.most;
  for (int i = 0; i < track->chains; i++) {
    Slot *slot = &pipeline->slots[pipeline->slot_count++];
    slot->pipeline = pipeline;
    slot->track = track;
    if (!chain_open(&slot->chain, &pipeline->plant, track->tuner.most)) return false;
  }
  return true;
}

Pipeline *pipeline_open(Crew *crew) {
  Proof *proof = crew->proof;
  const Problem *problem = proof->problem;
  Track tracks[DEVICE_KINDS];
  const char *lacking = tracks_arrange(problem, tracks);
  if (lacking) {
    proof_fail(proof, "this arrangement of the staged pipeline needs %s, and none is in use", lacking);
    return NULL;
  }
  const int chains = tracks[DEVICE_CPU].chains + tracks[DEVICE_CUDA].chains;
  Pipeline *pipeline = calloc(1, sizeof *pipeline + (size_t)chains * sizeof(Slot));
  if (pipeline) {
    pipeline->crew = crew;
    pipeline->plant = (Plant){.staging = problem->staging,
                              .model = problem->model,
                              .version = &problem->version,
                              .family_bytes = problem_stride(problem) * sizeof(Move),
                              .fill = fill,
                              .shelve = shelve};
    memcpy(pipeline->tracks, tracks, sizeof tracks);
  }
  if (!pipeline || !open_slots(pipeline, &pipeline->tracks[DEVICE_CUDA]) ||
      !open_slots(pipeline, &pipeline->tracks[DEVICE_CPU]))
    proof_fail(proof, "out of memory");
  return pipeline;
}

void pipeline_close(Pipeline *pipeline) {
  if (!pipeline) return;
  for (int i = 0; i < pipeline->slot_count; i++) chain_close(&pipeline->slots[i].chain);
  const Fault fault = plant_close(&pipeline->plant);
  if (fault) proof_fail(pipeline->crew->proof, "%s", fault);
  free(pipeline);
}
