/* Work stealing with lifelines (Saraswat et al., 2011). A rank whose reserve is empty asks one at random while its
 * workers are still busy, so that the parcel is there when they need it. A dry rank asks two, then leaves standing
 * requests with its lifelines and is silent until one sends work. Nothing here affects soundness.
 *
 * Ranks with a GPU steal only from each other. Each of the rest is also the lifeline of one of them, and hands it
 * everything when it is dry, so that no core holds up a GPU. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/random.h"
#include "cluster/member.h"

enum {
  RANDOM_ATTEMPTS = 2,
  FAMILIES_A_CORE = 64, /* enough in a reserve, and the most from a GPU, for each core's worth of a rank */
  PARCEL_BYTES = 4 << 20
};

typedef struct {
  int32_t need;
  int32_t standing; /* it gets no refusal */
} Request;

typedef struct {
  Bearings bearings;
  int32_t answers; /* a request that is not standing */
  int32_t unused;
} Label;

static Strength own_strength(const Member *member) { return member->peers[member->world->rank].strength; }

/* Lifelines lie a power of two behind on a ring, so work reaches every rank in logarithmically many steps. */
void steal_open(Member *member) {
  const World *world = member->world;
  Stealing *stealing = &member->stealing;
  const bool gpu = own_strength(member).gpus;
  *stealing = (Stealing){.victims = world_allocate(world, (size_t)world->size * sizeof(int)),
                         .random = (uint64_t)world->rank,
                         .victim = NOBODY};
  int place = 0; /* of this rank among those with a GPU */
  for (int step = 1; step < world->size; step++) {
    const int rank = (world->rank + world->size - step) % world->size;
    if (gpu && !member->peers[rank].strength.gpus) continue;
    place += rank < world->rank;
    stealing->victims[stealing->victim_count++] = rank;
  }
  for (int step = 1; step <= stealing->victim_count; step *= 2)
    member->peers[stealing->victims[step - 1]].lifeline = true;
  for (int rank = 0, weak = 0; gpu && rank < world->size; rank++)
    if (!member->peers[rank].strength.gpus)
      member->peers[rank].lifeline = weak++ % (stealing->victim_count + 1) == place;
}

void steal_close(Member *member) { free(member->stealing.victims); }

void steal_hear_request(Member *member, const Letter *letter) {
  Request request;
  memcpy(&request, letter->envelope->text, sizeof request);
  if (request.standing)
    member->peers[letter->peer].waiter = true;
  else
    member->peers[letter->peer].request = (Need)request.need;
}

void steal_hear_refusal(Member *member, const Letter *letter) {
  (void)letter;
  member->stealing.victim = NOBODY;
}

static bool is_sound(const Problem *problem, const Letter *letter) {
  for (size_t i = 0; i < letter->parcel.count; i++) {
    const Move *family = letter->parcel.moves + i * problem_stride(problem);
    if (!family[FAMILY_CHILDREN] || !problem->valid(problem, family)) return false;
  }
  return letter->parcel.count == letter->envelope->families;
}

void steal_hear_parcel(Member *member, const Letter *letter) {
  Proof *proof = member_proof(member);
  Peer *peer = &member->peers[letter->peer];
  Label label;
  memcpy(&label, letter->envelope->text, sizeof label);
  ledger_follow(proof, &label.bearings);
  if (!is_sound(proof->problem, letter))
    proof_fail(proof, "internal error: rank %d sent an impossible subtree", letter->peer);
  else if (!reserve_add(&proof->reserve, letter->parcel.moves, letter->parcel.count))
    proof_fail(proof, "out of memory");
  ledger_borrow(member, letter->peer);
  peer->waiting_on = peer->waiter = false; /* a parcel ends the standing requests in both directions */
  if (label.answers) member->stealing.victim = NOBODY;
  member->stealing.attempts = 0;
  if (!member->halting) crew_resume(member->crew);
}

static void ask(Member *member, bool dry, double now) {
  Stealing *stealing = &member->stealing;
  if (stealing->victim != NOBODY || member_proof(member)->reserve.count) return;
  const int attempts = stealing->victim_count > 2 ? RANDOM_ATTEMPTS : 0; /* else all victims are lifelines */
  /* While the leader has lent nothing, nobody else has work. */
  const bool hopeful = stealing->victim_count && member_proof(member)->shared;
  if (hopeful && (dry ? stealing->attempts < attempts : now >= stealing->next_early)) {
    stealing->attempts += dry;
    stealing->next_early = now + fmax(0.02, 2 * member->world->round_trip);
    stealing->victim = stealing->victims[random_below(&stealing->random, stealing->victim_count)];
    link_send(&member->link, stealing->victim, LETTER_REQUEST, &(Request){dry ? NEED_DRY : NEED_LOW, false},
              sizeof(Request));
    return;
  }
  for (int rank = 0; dry && rank < member->world->size; rank++) {
    Peer *peer = &member->peers[rank];
    if (!peer->lifeline || peer->waiting_on) continue;
    peer->waiting_on = true;
    link_send(&member->link, rank, LETTER_REQUEST, &(Request){NEED_DRY, true}, sizeof(Request));
  }
}

static void refuse(Member *member, int rank) {
  if (member->peers[rank].request) link_send(&member->link, rank, LETTER_REFUSAL, NULL, 0);
  member->peers[rank].request = NEED_NONE;
}

static void give(Member *member, int rank, double fraction) {
  Proof *proof = member_proof(member);
  Peer *peer = &member->peers[rank];
  const size_t family_bytes = proof->reserve.stride * sizeof(Move);
  size_t most = STARPU_MIN(proof->reserve.count, PARCEL_BYTES / family_bytes);
  if (!peer->strength.gpus && own_strength(member).gpus)
    most = STARPU_MIN(most, FAMILIES_A_CORE * (size_t)peer->strength.weight);
  Families parcel = {world_allocate(member->world, most * family_bytes), 0, (uint32_t)most};
  const bool dry = peer->waiter || peer->request == NEED_DRY;
  parcel.count = reserve_part(&proof->reserve, fraction, dry, parcel.moves, parcel.capacity);
  if (!parcel.count) {
    free(parcel.moves);
    refuse(member, rank);
    return;
  }
  const Label label = {ledger_bearings(proof), peer->request != NEED_NONE, 0};
  link_send_parcel(&member->link, rank, LETTER_PARCEL, &label, sizeof label, parcel);
  ledger_lend(member);
  peer->request = NEED_NONE;
  peer->waiter = peer->waiting_on = false;
}

typedef enum { THIEF_EQUAL, THIEF_WEAKER, THIEF_STRONGER, THIEF_CLASSES } ThiefClass;

static ThiefClass class_of(const Member *member, int rank) {
  const bool theirs = member->peers[rank].strength.gpus, ours = own_strength(member).gpus;
  if (theirs == ours) return THIEF_EQUAL;
  return theirs ? THIEF_STRONGER : THIEF_WEAKER;
}

static bool wants(const Peer *peer) { return peer->waiter || peer->request; }

/* Work that ends sooner than this is not worth a trip. A GPU would soon have to take it back from a core. */
static double grace(const Member *member, ThiefClass thief) {
  const double trip = member->world->round_trip;
  return thief == THIEF_WEAKER ? fmax(0.05, 4 * trip) : fmax(0.001, trip);
}

/* Divides the reserve by speed among this rank and the thieves of one class. The weaker weigh as much together as this
 * rank does, as what a GPU spares for them is small already. */
static void share_out(Member *member, ThiefClass thief, double weight) {
  double left = weight + (thief == THIEF_WEAKER ? weight : thief == THIEF_EQUAL ? own_strength(member).weight : 0);
  for (int rank = 0; rank < member->world->size; rank++) {
    if (!wants(&member->peers[rank]) || class_of(member, rank) != thief) continue;
    give(member, rank, member->peers[rank].strength.weight / left);
    left -= member->peers[rank].strength.weight;
  }
}

static void hand_back(Member *member, double weight) {
  crew_drain(member->crew);
  if (!member_proof(member)->code) share_out(member, THIEF_STRONGER, weight);
  crew_resume(member->crew);
}

/* Returns whether a thief waits. */
static bool serve(Member *member, double now) {
  Stealing *stealing = &member->stealing;
  double weights[THIEF_CLASSES] = {0};
  for (int rank = 0; rank < member->world->size; rank++)
    if (wants(&member->peers[rank])) weights[class_of(member, rank)] += member->peers[rank].strength.weight;
  if (weights[THIEF_STRONGER] > 0) {
    if (now >= stealing->busy_since + grace(member, THIEF_STRONGER)) hand_back(member, weights[THIEF_STRONGER]);
    return true;
  }
  const ThiefClass thief =
      weights[THIEF_EQUAL] > 0 && (now >= stealing->next_cut[THIEF_EQUAL] || weights[THIEF_WEAKER] == 0) ? THIEF_EQUAL
                                                                                                         : THIEF_WEAKER;
  if (weights[thief] == 0) return stealing->cutting = false;
  if (now < fmax(stealing->next_cut[thief], stealing->busy_since + grace(member, thief))) return thief == THIEF_EQUAL;
  const size_t enough = thief == THIEF_WEAKER ? 1 : FAMILIES_A_CORE * (size_t)own_strength(member).weight;
  const Reserve *reserve = &member_proof(member)->reserve;
  if (!stealing->cutting && reserve->count < enough) {
    crew_ask(member->crew, thief == THIEF_WEAKER ? SHARE_LITTLE : SHARE_HALF);
    stealing->cutting = true;
  }
  if (stealing->cutting && !crew_has_answered(member->crew)) return true;
  /* Cuts interrupt the workers, so a fruitless one is not repeated at once, nor any for the weaker. */
  if (stealing->cutting && (thief == THIEF_WEAKER || !reserve->count))
    stealing->next_cut[thief] = now + grace(member, thief);
  stealing->cutting = false;
  share_out(member, thief, weights[thief]);
  return false;
}

bool steal_act(Member *member) {
  Stealing *stealing = &member->stealing;
  const Proof *proof = member_proof(member);
  if (proof->code || proof->done) return false;
  const double now = clock_seconds();
  const bool dry = crew_is_dry(member->crew) || proof_round_is_moot(proof);
  /* The leader's first rounds follow each other too quickly for it to be seen dry. */
  if (dry || stealing->limit != proof->round.limit) stealing->busy_since = now;
  stealing->limit = proof->round.limit;
  ask(member, dry, now);
  /* What no worker has taken up yet is not passed on, or it might go round for ever. */
  if (!dry) return !crew_is_searching(member->crew) || serve(member, now) || stealing->victim != NOBODY;
  stealing->cutting = false;
  for (int rank = 0; rank < member->world->size; rank++) refuse(member, rank);
  return true;
}
