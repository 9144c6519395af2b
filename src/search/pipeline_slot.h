/* A slot is a chain with the families that it works through, batch after batch.
 *
 * Survivors go to the slot's own stock, and the next batch comes from its deepest families, so that most families
 * never pass through the crew's lock. The proof's reserve makes up a short batch. When the reserve is empty, a slot
 * with enough moves half of its shallowest subtrees there, for other slots and other ranks. */
#ifndef STARSOLVE_PIPELINE_SLOT_H
#define STARSOLVE_PIPELINE_SLOT_H

#include "search/crew.h"
#include "search/pipeline_tracks.h"

typedef struct {
  Chain chain; /* first, so that the codelets' argument leads back here */
  Crew *crew;
  Track *track;
  bool live;      /* it has a task; else its stock is empty */
  bool asked;     /* for its stock, by another rank */
  uint32_t claim; /* what it expects to take from the reserve */
  Reserve stock;

  /* For the next fill, with the chain's limit. */
  uint32_t size; /* in children, solutions included */
  Goal goal;
  bool sharing;
  /* Its answer. */
  uint32_t taken;
  uint64_t solutions;
  bool has_surplus;
} Slot;

/* The most families that it shares at once. The shallowest subtrees are so large that few will do. */
static inline uint32_t slot_share(const Slot *slot) { return (slot->size + 15) / 16; }

/* The bodies of the chain's first and last tasks. */
Fault slot_fill(Chain *chain, Move *families, Origin *origins);
Fault slot_shelve(Chain *chain, const Move *survivors, uint32_t count);

/* Moves the stock to the proof's reserve. Needs the crew's lock. */
void slot_hand_back(Slot *slot);

#endif
