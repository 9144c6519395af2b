#include "search/pipeline_slot.h"

#include <string.h>

#include "search/agent.h"

/* Leaves `family` its last `room` children, and gives the others back. */
static bool split(Reserve *reserve, Move *family, uint32_t room) {
  Move *children = family + FAMILY_PATH + family[FAMILY_DEPTH];
  family[FAMILY_CHILDREN] -= (Move)room;
  const bool stored = reserve_add(reserve, family, 1);
  memmove(children, children + family[FAMILY_CHILDREN], room * sizeof(Move));
  family[FAMILY_CHILDREN] = (Move)room;
  return stored;
}

/* Adds to the batch until it is full. Takes only as many at a time as must fit, so that none but the last family is
 * ever split. False without memory. */
static bool take_families(Slot *slot, Reserve *reserve, Move *families) {
  const size_t stride = reserve->stride, widest = stride - FAMILY_PATH;
  Move *family = families + slot->chain.family_count * stride;
  uint32_t room = slot->size - slot->taken;
  bool stored = true;
  while (room && reserve->count) {
    const uint32_t count = reserve_take(reserve, family, room > widest ? room / (uint32_t)widest : 1);
    for (const Move *end = family + count * stride; family < end; family += stride) {
      if (family[FAMILY_CHILDREN] > room) stored = split(reserve, family, room);
      room -= family[FAMILY_CHILDREN] ? family[FAMILY_CHILDREN] : 1U;
    }
    slot->chain.family_count += count;
  }
  slot->taken = slot->size - room;
  return stored;
}

static bool share_stock(Slot *slot, Move *scratch) {
  const uint32_t count = reserve_part(&slot->stock, 0.5, false, scratch, slot_share(slot));
  crew_lock(slot->crew);
  const bool stored = reserve_add(&slot->crew->proof->reserve, scratch, count);
  crew_unlock(slot->crew);
  return stored;
}

static bool gather(Slot *slot, Move *families) {
  slot->chain.family_count = slot->taken = 0;
  if (slot->sharing && !share_stock(slot, families)) return false;
  if (!take_families(slot, &slot->stock, families)) return false;
  slot->has_surplus = slot->stock.count > 0;
  if (slot->taken == slot->size || (slot->sharing && slot->taken)) return true;
  crew_lock(slot->crew);
  const bool stored = take_families(slot, &slot->crew->proof->reserve, families);
  crew_unlock(slot->crew);
  return stored;
}

/* The limit may have dropped since these children were kept. The family is spent afterwards. */
static void judge_solutions(Slot *slot, Move *family) {
  Crew *crew = slot->crew;
  const Plant *plant = slot->chain.plant;
  Move *path = family + FAMILY_PATH, *children = path + family[FAMILY_DEPTH];
  for (int child = 0; child < family[FAMILY_CHILDREN]; child++) {
    children[0] = children[child];
    const int64_t cost = plant->staging->cost(plant->model, path);
    if (cost >= slot->chain.limit) continue;
    slot->solutions++;
    if (slot->goal == GOAL_COUNT) continue;
    crew_lock(crew);
    proof_offer_path(crew->proof, path, cost);
    slot->chain.limit = proof_limit(crew->proof);
    crew_unlock(crew);
  }
}

Fault slot_fill(Chain *chain, Move *families, Origin *origins) {
  Slot *slot = (Slot *)chain;
  uint32_t nodes = 0;
  slot->solutions = chain->nodes = 0;
  if (!gather(slot, families)) return "out of memory";
  for (uint32_t index = 0; index < chain->family_count; index++) {
    Move *family = families + (size_t)index * slot->stock.stride;
    if (family[FAMILY_DEPTH] + 1 == slot->stock.depths && chain->plant->staging->cost)
      judge_solutions(slot, family);
    else
      for (uint32_t child = 0; child < family[FAMILY_CHILDREN]; child++) origins[nodes++] = (Origin){index, child};
  }
  chain->nodes = nodes;
  return NULL;
}

static Fault shelve_findings(Slot *slot, const Move *families, uint32_t count) {
  const uint32_t stride = slot->stock.stride;
  uint64_t counted = 0;
  for (const Move *family = families; count; count--, family += stride) {
    if (family[FAMILY_DEPTH] == MOVE_END) return PROBLEM_RULE_BROKEN;
    if (family[FAMILY_CHILDREN] && !reserve_add(&slot->stock, family, 1)) return "out of memory";
    const uint64_t weight = family_finding(family, stride).weight;
    if (slot->goal == GOAL_COUNT) {
      counted += weight;
    } else if (weight) {
      crew_lock(slot->crew);
      proof_take_finding(slot->crew->proof, family);
      crew_unlock(slot->crew);
    }
  }
  crew_lock(slot->crew);
  slot->crew->proof->solutions += counted;
  crew_unlock(slot->crew);
  return NULL;
}

Fault slot_shelve(Chain *chain, const Move *survivors, uint32_t count) {
  if (!chain->plant->staging->cost) return shelve_findings((Slot *)chain, survivors, count);
  return reserve_add(&((Slot *)chain)->stock, survivors, count) ? NULL : "out of memory";
}

void slot_hand_back(Slot *slot) {
  Proof *proof = slot->crew->proof;
  for (const Shelf *shelf = slot->stock.shelves; shelf < slot->stock.shelves + slot->stock.depths; shelf++)
    if (!reserve_add(&proof->reserve, shelf->moves, shelf->count)) proof_fail(proof, "out of memory");
  reserve_clear(&slot->stock);
}
