/* Detects the end of a round, after Dijkstra and Scholten (1980). Every parcel gets a receipt. A follower that was idle
 * withholds the receipt for the parcel that gave it work, and so has a creditor, until it is dry and has the receipts
 * for all the parcels that it sent itself. Any other receipt goes at once.
 *
 * So a follower that holds a family, or has a parcel on its way, has a creditor, which waits for a receipt and
 * therefore has one too, and so on back to the leader: each had its own creditor before it lent, so there is no cycle.
 * When the leader is dry and has all its receipts, no family is left anywhere. A round that lends nothing costs
 * nothing.
 *
 * The withheld receipt carries the follower's counts, and follows its incumbent on the same ordered link. So the leader
 * then has every count, and an incumbent as good as any that pruned a node, which is what raising the bound needs. */
#include <string.h>

#include "cluster/member.h"

typedef struct {
  uint64_t nodes, solutions;
  int64_t best;
} Receipt;

Bearings ledger_bearings(const Proof *proof) {
  return (Bearings){proof->goal, proof->round.limit, proof->lower_bound, {proof->earlier[0], proof->earlier[1]}};
}

/* Rounds come in the order of their goal and limit. News of a later one means that ours has ended on every rank, so no
 * worker here holds a family or reads the model. */
void ledger_follow(Proof *proof, const Bearings *bearings) {
  if (bearings->goal < proof->goal || (bearings->goal == proof->goal && bearings->limit <= proof->round.limit)) return;
  if (proof->nodes || proof->reserve.count) proof_fail(proof, "internal error: a round ended before this rank had");
  if (proof->code) return;
  proof->goal = (Goal)bearings->goal;
  proof->round = (Round){bearings->limit, 0};
  proof->lower_bound = bearings->lower_bound;
  proof->elsewhere.nodes = 0;
  memcpy(proof->earlier, bearings->earlier, sizeof proof->earlier);
  proof_prepare(proof);
}

void ledger_lend(Member *member) {
  member->ledger.unpaid++;
  member_proof(member)->shared = true;
}

void ledger_borrow(Member *member, int lender) {
  if (!member_leads(member) && member->ledger.creditor == NOBODY)
    member->ledger.creditor = lender;
  else
    link_send(&member->link, lender, LETTER_RECEIPT, &(Receipt){.best = STARSOLVE_NONE}, sizeof(Receipt));
}

static void collect(Member *member, Receipt receipt) {
  Proof *proof = member_proof(member);
  if (receipt.best < proof->best) proof_fail(proof, "internal error: an incumbent was lost between ranks");
  proof->nodes += receipt.nodes;
  proof->round.nodes += receipt.nodes;
  proof->solutions += receipt.solutions;
  proof->elsewhere.nodes -= receipt.nodes < proof->elsewhere.nodes ? receipt.nodes : proof->elsewhere.nodes;
  member->ledger.collected += receipt.nodes;
}

static Receipt pay(Member *member) {
  Proof *proof = member_proof(member);
  const Receipt receipt = {proof->nodes, proof->solutions, proof->best};
  member->ledger.paid += proof->nodes;
  proof->nodes = proof->round.nodes = proof->solutions = 0;
  return receipt;
}

void ledger_hear_receipt(Member *member, const Letter *letter) {
  Receipt receipt;
  memcpy(&receipt, letter->envelope->text, sizeof receipt);
  collect(member, receipt);
  member->ledger.unpaid--;
}

void ledger_act(Member *member) {
  Proof *proof = member_proof(member);
  Ledger *ledger = &member->ledger;
  /* A rank that has failed drops its families, and must not pass for one that has searched them. */
  if (ledger->unpaid || proof->code) return;
  if (member_leads(member) && proof->shared) {
    proof->shared = false;
    proof->elsewhere.nodes = 0;
    crew_resume(member->crew); /* which ends the round once it is dry */
  } else if (ledger->creditor != NOBODY && crew_is_dry(member->crew)) {
    reserve_clear(&proof->reserve); /* of a round that is moot */
    news_tell(member, ledger->creditor);
    const Receipt receipt = pay(member);
    link_send(&member->link, ledger->creditor, LETTER_RECEIPT, &receipt, sizeof receipt);
    ledger->creditor = NOBODY;
  }
}

void ledger_sum_up(Member *member) {
  const Receipt mine = member_leads(member) ? (Receipt){0} : pay(member);
  int64_t counts[] = {(int64_t)mine.nodes, (int64_t)mine.solutions}, best = member_proof(member)->best;
  world_reduce(member->world, counts, 2, MPI_SUM);
  world_reduce(member->world, &best, 1, MPI_MIN);
  if (member_leads(member)) collect(member, (Receipt){(uint64_t)counts[0], (uint64_t)counts[1], best});
}
