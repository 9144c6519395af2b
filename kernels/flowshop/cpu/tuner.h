/* Keeps a core's sieves fit for the part of the tree that it is in. It notes a node now and then, and chooses anew
 * when it has enough: soon at first, then so seldom that choosing takes about a hundredth of the time. */
#ifndef STARSOLVE_CPU_TUNER_H
#define STARSOLVE_CPU_TUNER_H

#include <limits.h>

#include "kernels/flowshop/cpu/sift.h"

enum { FIRST_SPACING_CELLS = 4000, LAST_SPACING = 1024, SPACING_GROWTH = 8 };

typedef struct {
  Sifter sifters[2];
  bool sifts;
  long spacing, wait; /* in blocks, between specimens and until the next */
  Families specimens;
} Tuner;

static inline bool tuner_open(Tuner *tuner, const Shop *shop) {
  *tuner = (Tuner){.spacing = 1 + FIRST_SPACING_CELLS / (shop->jobs * shop->machines), .wait = LONG_MAX};
  if (!sieve_may_pay(shop)) return true;
  tuner->wait = tuner->spacing;
  tuner->specimens.moves = malloc((size_t)SIEVE_SPECIMENS * shop_stride(shop) * sizeof(Move));
  return tuner->specimens.moves;
}

static inline void tuner_close(Tuner *tuner) {
  free(tuner->sifters[FRONT].sets);
  free(tuner->sifters[BACK].sets);
  free(tuner->specimens.moves);
}

/* Costs are in instructions for one side of a block, and were fitted to timings. */
static bool tuner_choose(Tuner *tuner, const Tables *tables, int64_t limit) {
  const bool by_child = tables->lister.compresses;
  const double look_up = 8 + tables->set_words * (PICK_COST + 1), job = 3.0 * tables->machines + 8;
  /* The nodes of a block are alike, so together they pass about as many jobs as a few strangers would. */
  const double child = by_child ? 8.0 * tables->machines + 40 : 3.5 * job, listing = 300;
  Sieve sieves[2];
  if (!sieve_choose(tables->shop, limit, &tuner->specimens, look_up / child, sieves)) return false;
  double saving = 0;
  for (int side = FRONT; side <= (tables->shop->forward ? FRONT : BACK); side++)
    saving +=
        job * (sieves[side].unscheduled + 4) - look_up * sieves[side].count - child * sieves[side].passing - listing;
  tuner->sifts = saving > 0;
  return sifter_set(&tuner->sifters[FRONT], tables, FRONT, &sieves[FRONT]) &&
         sifter_set(&tuner->sifters[BACK], tables, BACK, &sieves[BACK]);
}

/* For a block with `nodes` nodes, once the wait is over. False without memory. */
static bool tuner_note(Tuner *tuner, const Tables *tables, const Lanes *block, int nodes, int64_t limit) {
  Families *specimens = &tuner->specimens;
  const int lane = (int)specimens->count % nodes;
  Move *family = specimens->moves + (size_t)specimens->count++ * shop_stride(tables->shop);
  family[FAMILY_DEPTH] = (Move)block[tables->rows.depth][lane];
  family[FAMILY_CHILDREN] = 0;
  block_path(tables, block, lane, family + FAMILY_PATH);
  tuner->wait = tuner->spacing;
  if (specimens->count < SIEVE_SPECIMENS) return true;
  const bool chosen = tuner_choose(tuner, tables, limit);
  specimens->count = 0;
  tuner->spacing = tuner->spacing * SPACING_GROWTH < LAST_SPACING ? tuner->spacing * SPACING_GROWTH : LAST_SPACING;
  return chosen;
}

#endif
