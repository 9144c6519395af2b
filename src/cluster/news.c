/* An incumbent floods the tree of ranks from wherever it was found. Ten times a second a pulse goes down the tree with
 * the round, and its echo comes back with the nodes so far; a rank that misses them for long ends the job. */
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "cluster/member.h"
#include "search/agent.h"

static const double PULSE_SECONDS = 0.1;
enum { LIST_BYTES = 1 << 20 };

/* The solution follows. */
typedef struct {
  int64_t cost;
  char finder[24];
} Incumbent;

typedef struct {
  Bearings bearings;
  Effort round; /* of all ranks */
} Pulse;

static size_t solution_bytes(Member *member) { return (size_t)member_proof(member)->problem->depth * sizeof(int); }

void news_tell(Member *member, int peer) {
  const Proof *proof = member_proof(member);
  if (peer == NOBODY || peer == member->world->rank || member->peers[peer].told <= proof->best) return;
  member->peers[peer].told = proof->best;
  const size_t size = sizeof(Incumbent) + solution_bytes(member);
  Incumbent *text = world_allocate(member->world, size);
  text->cost = proof->best;
  (void)snprintf(text->finder, sizeof text->finder, "%s", proof->finder ? proof->finder : "");
  memcpy(text + 1, proof->solution, solution_bytes(member));
  link_send(&member->link, peer, LETTER_INCUMBENT, text, size);
  free(text);
}

void news_hear_incumbent(Member *member, const Letter *letter) {
  Proof *proof = member_proof(member);
  Peer *peer = &member->peers[letter->peer];
  Incumbent text;
  memcpy(&text, letter->envelope->text, sizeof text);
  memcpy(proof->scratch, letter->envelope->text + sizeof text, solution_bytes(member));
  if (text.cost < peer->told) peer->told = text.cost;
  if (text.cost >= proof->best) return;
  (void)snprintf(member->news.finder, sizeof member->news.finder, "%s", *text.finder ? text.finder : "another rank");
  proof_offer(proof, proof->scratch, text.cost, member->news.finder);
  if (strcmp(text.finder, "search") != 0) member->crew->improved = crew_elapsed(member->crew);
  if (!member->halting) crew_resume(member->crew); /* the round may now be moot */
}

void news_list(const int *solution, void *user) {
  Member *member = user;
  News *news = &member->news;
  if (news->listed == news->list_capacity) {
    news->list_capacity = 2 * news->list_capacity + 64;
    news->list = reallocarray(news->list, news->list_capacity, solution_bytes(member));
    if (!news->list) world_abort(member->world, "out of memory");
  }
  memcpy((char *)news->list + news->listed++ * solution_bytes(member), solution, solution_bytes(member));
}

void news_send_list(Member *member) {
  News *news = &member->news;
  if (!news->listed) return;
  link_send_paced(&member->link, LEADER, LETTER_LIST, news->list, news->listed * solution_bytes(member));
  news->listed = 0;
}

bool news_is_backed_up(const Member *member) {
  return member->news.listed * (size_t)member->run.proof.problem->depth * sizeof(int) > LIST_BYTES;
}

void news_hear_list(Member *member, const Letter *letter) {
  Proof *proof = member_proof(member);
  for (size_t at = 0; at < letter->size; at += solution_bytes(member)) {
    memcpy(proof->scratch, letter->envelope->text + at, solution_bytes(member));
    proof_list(proof, proof->scratch, proof->best);
  }
}

/* Receipts move nodes between the ranks' counts. This is what the rank searched itself. */
static Effort own_effort(Member *member) {
  const Proof *proof = member_proof(member);
  return (Effort){proof->nodes + member->ledger.paid - member->ledger.collected,
                  crew_nodes_per_second(member->crew) - proof->elsewhere.nodes_per_second};
}

static void finish_pulse(Member *member) {
  News *news = &member->news;
  const Effort below = news->below;
  news->silence = (Silence){0};
  if (member_leads(member)) {
    const uint64_t counted = member->ledger.collected;
    member_proof(member)->elsewhere =
        (Elsewhere){below.nodes > counted ? below.nodes - counted : 0, below.nodes_per_second};
    return;
  }
  const Effort own = own_effort(member),
               echo = {own.nodes + below.nodes, own.nodes_per_second + below.nodes_per_second};
  link_send(&member->link, member_parent(member), LETTER_ECHO, &echo, sizeof echo);
}

static void pass_pulse(Member *member, const Pulse *pulse) {
  News *news = &member->news;
  news->below = (Effort){0};
  for (int which = 0; which < 2 && member_child(member, which) != NOBODY; which++) {
    link_send(&member->link, member_child(member, which), LETTER_PULSE, pulse, sizeof *pulse);
    news->echoes_due++;
  }
  if (!news->echoes_due) finish_pulse(member);
}

void news_hear_pulse(Member *member, const Letter *letter) {
  Proof *proof = member_proof(member);
  Pulse pulse;
  memcpy(&pulse, letter->envelope->text, sizeof pulse);
  ledger_follow(proof, &pulse.bearings);
  const double others = pulse.round.nodes_per_second - own_effort(member).nodes_per_second;
  proof->elsewhere = (Elsewhere){pulse.round.nodes > proof->round.nodes ? pulse.round.nodes - proof->round.nodes : 0,
                                 others > 0 ? others : 0};
  pass_pulse(member, &pulse);
  if (!member->halting) crew_resume(member->crew);
}

void news_hear_echo(Member *member, const Letter *letter) {
  News *news = &member->news;
  Effort echo;
  memcpy(&echo, letter->envelope->text, sizeof echo);
  news->below.nodes += echo.nodes;
  news->below.nodes_per_second += echo.nodes_per_second;
  if (--news->echoes_due == 0) finish_pulse(member);
}

void news_act(Member *member) {
  News *news = &member->news;
  const Proof *proof = member_proof(member);
  news_tell(member, member_parent(member));
  for (int which = 0; which < 2; which++) news_tell(member, member_child(member, which));
  if (!member->link.paced) news_send_list(member);
  world_bear(member->world, &news->silence);
  if (!member_leads(member) || news->echoes_due || clock_seconds() < news->next_pulse) return;
  news->next_pulse = clock_seconds() + PULSE_SECONDS;
  const Effort round = {proof->round.nodes + proof->elsewhere.nodes, crew_nodes_per_second(member->crew)};
  pass_pulse(member, &(Pulse){ledger_bearings(proof), round});
}
