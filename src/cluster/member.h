/* One rank's part in a search. Its solving thread does all of this, holding the crew's lock except to wait or to
 * call MPI. Rank 0, the leader, also owns the proof: it begins and ends rounds, reports, and writes the checkpoint.
 *
 *   steal.c   moves families from rank to rank, with no part for the leader
 *   ledger.c  tells the leader when a round has ended, and with what counts
 *   news.c    spreads incumbents, lists and progress
 *   halt.c    brings every rank to a consistent state, to save it or to end */
#ifndef STARSOLVE_MEMBER_H
#define STARSOLVE_MEMBER_H

#include "cluster/link.h"
#include "search/run.h"

enum { LEADER = 0, NOBODY = -1 };

typedef enum {
  LETTER_REQUEST,
  LETTER_REFUSAL,
  LETTER_PARCEL,
  LETTER_RECEIPT,
  LETTER_INCUMBENT,
  LETTER_LIST,
  LETTER_PULSE,
  LETTER_ECHO,
  LETTER_STOP,
  LETTER_HALT,
  LETTER_KINDS
} LetterKind;

/* The leader's round, as the others follow it. */
typedef struct {
  int64_t goal, limit, lower_bound;
  Round earlier[2];
} Bearings;

typedef struct {
  int32_t weight; /* its speed, in cores */
  int32_t gpus;
} Strength;

typedef enum { NEED_NONE, NEED_LOW, NEED_DRY } Need;

/* What this rank knows of another. */
typedef struct {
  Strength strength;
  int64_t told;    /* it has an incumbent this good, or will before our next letter */
  bool lifeline;   /* we turn to it when nobody else has work for us */
  bool waiting_on; /* it holds our standing request */
  bool waiter;     /* we hold its standing request */
  Need request;    /* its request that needs an answer */
} Peer;

typedef struct {
  int *victims, victim_count;
  uint64_t random;
  int victim;        /* whose answer is due */
  int attempts;      /* since this rank ran dry */
  double next_early; /* before which it does not ask while it has work */
  int64_t limit;     /* of the round that it has been busy with */
  double busy_since;
  double next_cut[2]; /* for a rank as strong as this one, and for a weaker */
  bool cutting;
} Stealing;

typedef struct {
  int creditor;             /* whose parcel ended this rank's last idleness, and has no receipt yet */
  int64_t unpaid;           /* parcels sent that have no receipt yet */
  uint64_t paid, collected; /* nodes in the receipts sent, and received */
} Ledger;

typedef struct {
  uint64_t nodes;
  double nodes_per_second;
} Effort;

typedef struct {
  char finder[64];
  int *list; /* solutions that are yet to be sent */
  size_t listed, list_capacity;
  int echoes_due;
  Effort below; /* of the ranks under this one, as far as they have echoed */
  double next_pulse;
  Silence silence;
} News;

typedef struct {
  Bearings bearings;
  int64_t best;
  bool save, last;
} Halt;

typedef struct {
  World *world;
  Run run;
  Crew *crew;
  Link link;
  Peer *peers; /* by rank */
  Stealing stealing;
  Ledger ledger;
  News news;
  Halt halt;
  bool halting;
  bool must_stop; /* a follower has said so, or the leader has been told */
  int cancelled;
} Member;

static inline Proof *member_proof(Member *member) { return &member->run.proof; }
static inline bool member_leads(const Member *member) { return member->world->rank == LEADER; }

/* Ranks form a binary tree under the leader. Returns NOBODY for a child that is not there. */
static inline int member_parent(const Member *member) { return (member->world->rank - 1) / 2; }
static inline int member_child(const Member *member, int which) {
  const int child = 2 * member->world->rank + 1 + which;
  return child < member->world->size ? child : NOBODY;
}

/* Takes in the letters that have come, after sending those queued if `send`. */
void member_exchange(Member *member, bool send);

/* Each `hear` takes in a letter of one kind. Each `act` does what has fallen due. */
void steal_open(Member *member);
void steal_close(Member *member);
void steal_hear_request(Member *member, const Letter *letter);
void steal_hear_refusal(Member *member, const Letter *letter);
void steal_hear_parcel(Member *member, const Letter *letter);
/* Returns whether something is under way that will need it again soon. */
bool steal_act(Member *member);

Bearings ledger_bearings(const Proof *proof);
void ledger_follow(Proof *proof, const Bearings *bearings);
void ledger_lend(Member *member);
void ledger_borrow(Member *member, int lender);
void ledger_hear_receipt(Member *member, const Letter *letter);
void ledger_act(Member *member);
/* With every other rank, while no letter is on its way: moves all counts to the leader. */
void ledger_sum_up(Member *member);

/* Sends the incumbent unless the peer is known to have one as good. */
void news_tell(Member *member, int peer);
/* A follower's `on_solution`, with the member as `user`. */
void news_list(const int *solution, void *user);
void news_send_list(Member *member);
/* Whether the workers list solutions faster than the leader takes them. */
bool news_is_backed_up(const Member *member);
void news_hear_incumbent(Member *member, const Letter *letter);
void news_hear_list(Member *member, const Letter *letter);
void news_hear_pulse(Member *member, const Letter *letter);
void news_hear_echo(Member *member, const Letter *letter);
void news_act(Member *member);

void halt_hear_stop(Member *member, const Letter *letter);
void halt_hear_halt(Member *member, const Letter *letter);
/* Returns true after the last halt, which leaves the crew closed or drained. */
bool halt_act(Member *member);

#endif
