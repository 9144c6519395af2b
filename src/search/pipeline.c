#include "search/pipeline.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "search/agent.h"
#include "search/pipeline_slot.h"

struct Pipeline {
  Crew *crew;
  Plant plant;
  Track tracks[DEVICE_KINDS];
  size_t claimed; /* by the slots that have just woken */
  int live, slot_count;
  Slot slots[]; /* the large batches first */
};

/* A batch's nodes go to the worker that bounded it. */
static void account(Crew *crew, const Link *link) {
  Agent *agent = &crew->agents[link->worker];
  if (link->fault)
    proof_fail(crew->proof, "a stage failed on %s worker %d: %s", agent->kind == DEVICE_CUDA ? "CUDA" : "CPU",
               link->worker, link->fault);
  link_calibrate(link);
  agent->tasks++;
  agent->busy_seconds += link->seconds;
  if (link->step == STEP_BOUND) agent->nodes += link->chain->nodes;
  agent_has_searched(agent, link->seconds);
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
  proof_fail(slot->crew->proof, "StarPU refused a task: %s", strerror(-status));
  return false;
}

static void batch_filled(void *argument);

static bool start_batch(Slot *slot) {
  const Pipeline *pipeline = slot->crew->pipeline;
  const Proof *proof = slot->crew->proof;
  slot->chain.nodes = slot->size = slot->track->tuner.size; /* for the performance model, until it is filled */
  slot->chain.limit = proof_limit(proof);
  slot->goal = proof->goal;
  const bool awaited = pipeline->live < pipeline->slot_count && slot->stock.count > slot_share(slot);
  slot->sharing = !proof->reserve.count && slot->stock.count && (slot->has_surplus || awaited);
  return submit(slot, STEP_FILL, batch_filled);
}

static void set_live(Slot *slot, bool live) {
  slot->live = live;
  slot->crew->pipeline->live += live ? 1 : -1;
  slot->crew->running += live ? 1 : -1;
}

static void end_batch(Slot *slot) {
  const Proof *proof = slot->crew->proof;
  const bool wanted = slot->crew->phase == CREW_WORKING && !proof->code && !proof->done && !proof_round_is_moot(proof);
  if (wanted && !slot->asked && slot->stock.count && start_batch(slot)) return;
  slot->asked = false;
  slot_hand_back(slot);
  set_live(slot, false);
}

static void batch_shelved(void *argument) {
  Slot *slot = argument;
  const Chain *chain = &slot->chain;
  Crew *crew = slot->crew;
  crew_lock(crew);
  for (int step = STEP_BRANCH; step < STEPS; step++) account(crew, &chain->links[step]);
  crew->proof->nodes += chain->nodes;
  crew->proof->round.nodes += chain->nodes;
  tuner_record(&slot->track->tuner, slot->taken, clock_seconds() - chain->links[STEP_FILL].began);
  end_batch(slot);
  crew_dispatch(crew);
  crew_unlock(crew);
}

/* The other four tasks are submitted together, now that there is known to be something for them. A refusal fails the
 * proof, and those before it do not touch the stock. */
static void batch_filled(void *argument) {
  Slot *slot = argument;
  Crew *crew = slot->crew;
  crew_lock(crew);
  account(crew, &slot->chain.links[STEP_FILL]);
  crew->proof->solutions += slot->solutions;
  crew->pipeline->claimed -= slot->claim;
  slot->claim = 0;
  bool going = slot->chain.nodes > 0;
  for (int step = STEP_BRANCH; going && step < STEPS; step++)
    going = submit(slot, (Step)step, step == STEP_SHELVE ? batch_shelved : NULL);
  if (!going) end_batch(slot);
  crew_dispatch(crew);
  crew_unlock(crew);
}

void pipeline_feed(Pipeline *pipeline) {
  const Reserve *reserve = &pipeline->crew->proof->reserve;
  for (Slot *slot = pipeline->slots; slot < pipeline->slots + pipeline->slot_count; slot++) {
    if (reserve->count <= pipeline->claimed) return;
    if (slot->live) continue;
    if (!start_batch(slot)) return;
    pipeline->claimed += slot->claim = slot->size;
    set_live(slot, true);
  }
}

bool pipeline_is_busy(const Pipeline *pipeline) { return pipeline && pipeline->live; }

void pipeline_ask(Pipeline *pipeline) {
  for (int i = 0; pipeline && i < pipeline->slot_count; i++) pipeline->slots[i].asked = pipeline->slots[i].live;
}

bool pipeline_is_asked(const Pipeline *pipeline) {
  for (int i = 0; pipeline && i < pipeline->slot_count; i++)
    if (pipeline->slots[i].asked) return true;
  return false;
}

static bool open_slots(Pipeline *pipeline, Track *track) {
  if (track->tuner.most > pipeline->plant.most_nodes) pipeline->plant.most_nodes = track->tuner.most;
  for (int i = 0; i < track->chains; i++) {
    Slot *slot = &pipeline->slots[pipeline->slot_count++];
    slot->crew = pipeline->crew;
    slot->track = track;
    if (!reserve_open(&slot->stock, pipeline->crew->proof->problem->depth,
                      problem_stride(pipeline->crew->proof->problem)) ||
        !chain_open(&slot->chain, &pipeline->plant, track->tuner.most))
      return false;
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
                              .fill = slot_fill,
                              .shelve = slot_shelve};
    memcpy(pipeline->tracks, tracks, sizeof tracks);
  }
  if (!pipeline || !open_slots(pipeline, &pipeline->tracks[DEVICE_CUDA]) ||
      !open_slots(pipeline, &pipeline->tracks[DEVICE_CPU]))
    proof_fail(proof, "out of memory");
  return pipeline;
}

void pipeline_close(Pipeline *pipeline) {
  if (!pipeline) return;
  for (Slot *slot = pipeline->slots; slot < pipeline->slots + pipeline->slot_count; slot++) {
    chain_close(&slot->chain);
    reserve_close(&slot->stock);
  }
  const Fault fault = plant_close(&pipeline->plant);
  if (fault) proof_fail(pipeline->crew->proof, "%s", fault);
  free(pipeline);
}
