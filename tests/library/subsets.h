/* A problem that uses every part of the interface: choose up to `most` items, in rising order, to fill a sack.
 *
 * Solutions stand at every depth, the root included, and have children and weights. A node may have 64 children, whose
 * moves pass 64. The state's size is no multiple of a GPU's rows. */
#ifndef STARSOLVE_TESTS_SUBSETS_H
#define STARSOLVE_TESTS_SUBSETS_H

#include "starsolve/problem.h"

enum { SUBSETS_ITEMS = 80 };

typedef struct {
  int items, most;
  int needed, wanted; /* a sack under the first size is no solution, and one under the second pays a fine */
  int64_t fine, prices[SUBSETS_ITEMS];
  int sizes[SUBSETS_ITEMS];
} subsets_model;

typedef struct {
  int64_t price;
  int size, count, next;
} subsets_state;

STARSOLVE_FUNCTION void subsets_root(const subsets_model *model, subsets_state *state) { (void)model, (void)state; }

STARSOLVE_FUNCTION void subsets_branch(const subsets_model *model, subsets_state *state, int move) {
  state->price += model->prices[move];
  state->size += model->sizes[move];
  state->count++;
  state->next = move + 1;
}

STARSOLVE_FUNCTION int64_t subsets_expand(const subsets_model *model, const subsets_state *state, int64_t limit,
                                          starsolve_children *children) {
  (void)limit;
  const int left = model->items - state->next;
  children->first = state->next;
  if (state->count < model->most) children->set = starsolve_all(left < 64 ? left : 64);
  return state->price;
}

STARSOLVE_FUNCTION int64_t subsets_cost(const subsets_model *model, const subsets_state *state) {
  if (state->size < model->needed) return STARSOLVE_NONE;
  return state->price + (state->size < model->wanted ? model->fine * (model->wanted - state->size) : 0);
}

STARSOLVE_FUNCTION uint64_t subsets_weight(const subsets_model *model, const subsets_state *state) {
  (void)model;
  return state->count % 2 ? (UINT64_C(1) << 33) + 1 : 1;
}

#endif
