/* A halt goes down the tree of ranks. Each then moves its workers' families to its reserve, sends what it has queued,
 * and from there on only receives. It sums letters sent less letters taken with the others until that is zero. No
 * rank's number sent changes once it has taken part in a sum, so zero means that no letter is on its way.
 *
 * Each open family is then in exactly one reserve, and each count on exactly one rank: an unsent letter holds neither.
 * No rank takes a letter between the last sum and the copying of its reserve, so the copies are a consistent state. */
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "cluster/member.h"
#include "search/agent.h"

void halt_hear_stop(Member *member, const Letter *letter) {
  member->must_stop = true;
  if (!member->cancelled) memcpy(&member->cancelled, letter->envelope->text, sizeof member->cancelled);
}

void halt_hear_halt(Member *member, const Letter *letter) {
  memcpy(&member->halt, letter->envelope->text, sizeof member->halt);
  ledger_follow(member_proof(member), &member->halt.bearings);
  member->halting = true;
}

static void settle(Member *member) {
  Peer *leader = &member->peers[LEADER];
  if (member->halt.best < leader->told) leader->told = member->halt.best;
  news_tell(member, LEADER);
  news_send_list(member);
  for (bool send = true;; send = false) {
    member_exchange(member, send);
    int64_t balance = member->link.balance;
    world_reduce(member->world, &balance, 1, MPI_SUM);
    if (!balance) return;
  }
}

/* The followers' families, which the leader receives as it writes them. */
typedef struct {
  MoreFamilies more; /* first, so that the writer's pointer leads back here */
  const World *world;
  size_t family_bytes;
  int rank;
  Move *piece;
} Inflow;

static Shelf next_piece(MoreFamilies *more) {
  Inflow *inflow = (Inflow *)more;
  for (; inflow->rank < inflow->world->size; inflow->rank++) {
    const size_t count = world_receive_piece(inflow->world, inflow->rank, inflow->piece) / inflow->family_bytes;
    if (count) return (Shelf){inflow->piece, count, count};
  }
  return (Shelf){0};
}

static void write_checkpoint(Member *member, uint64_t families) {
  Inflow inflow = {{families, next_piece},
                   member->world,
                   member_proof(member)->reserve.stride * sizeof(Move),
                   LEADER + 1,
                   world_allocate(member->world, WORLD_PIECE_BYTES)};
  run_save(&member->run, &inflow.more);
  while (next_piece(&inflow.more).count) continue; /* if the file could not be opened */
  free(inflow.piece);
}

/* The workers go on while the copy is sent. */
static void send_reserve(Member *member) {
  const Reserve *reserve = &member_proof(member)->reserve;
  const size_t family_bytes = reserve->stride * sizeof(Move), size = reserve->count * family_bytes,
               piece = WORLD_PIECE_BYTES / family_bytes * family_bytes;
  char *copy = world_allocate(member->world, size), *end = copy;
  for (const Shelf *shelf = reserve->shelves; shelf < reserve->shelves + reserve->depths; shelf++)
    if (shelf->count) end = mempcpy(end, shelf->moves, shelf->count * family_bytes);
  if (!member->halt.last) crew_resume(member->crew);
  crew_unlock(member->crew);
  for (size_t at = 0; at < size; at += piece) world_send_piece(member->world, copy + at, STARPU_MIN(piece, size - at));
  world_send_piece(member->world, NULL, 0);
  crew_lock(member->crew);
  free(copy);
}

static void save(Member *member) {
  const Proof *proof = member_proof(member);
  int64_t sums[] = {member_leads(member) ? 0 : (int64_t)proof->reserve.count, proof->code != STARSOLVE_OK};
  world_reduce(member->world, sums, 2, MPI_SUM);
  if (sums[1]) return; /* a rank that has failed has dropped its families */
  if (member_leads(member))
    write_checkpoint(member, (uint64_t)sums[0]);
  else
    send_reserve(member);
  /* A follower that went on now would take a slow disk for a lost leader. */
  crew_unlock(member->crew);
  world_reduce(member->world, sums, 1, MPI_SUM);
  crew_lock(member->crew);
}

static void halt(Member *member) {
  for (int which = 0; which < 2 && member_child(member, which) != NOBODY; which++)
    link_send(&member->link, member_child(member, which), LETTER_HALT, &member->halt, sizeof member->halt);
  member_exchange(member, true);
  (member->halt.save ? crew_drain : crew_close)(member->crew);
  settle(member);
  ledger_sum_up(member);
  if (member->halt.save) save(member);
  member->halting = false;
  member->news.silence = (Silence){0};
  if (!member->halt.last) crew_resume(member->crew);
}

static void decide(Member *member) {
  Run *run = &member->run;
  const Proof *proof = &run->proof;
  const bool last = proof->done || proof->code || member->must_stop || run_must_stop(run);
  const bool save = proof->options->checkpoint && (last || clock_seconds() >= run->next_checkpoint);
  member->halt = (Halt){ledger_bearings(proof), proof->best, save, last};
  member->halting = last || save;
}

static void ask_to_stop(Member *member) {
  const Proof *proof = member_proof(member);
  const int cancel = proof->options->cancel ? *proof->options->cancel : 0;
  if (member->must_stop || (!proof->code && !cancel)) return;
  member->must_stop = true;
  link_send(&member->link, LEADER, LETTER_STOP, &cancel, sizeof cancel);
}

bool halt_act(Member *member) {
  (member_leads(member) ? decide : ask_to_stop)(member);
  if (!member->halting) return false;
  halt(member);
  return member->halt.last;
}
