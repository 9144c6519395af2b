/* N-Queens, a row at a time. A move is a column, and every solution costs nothing. */
#ifndef STARSOLVE_QUEENS_TREE_H
#define STARSOLVE_QUEENS_TREE_H

#include "starsolve/problem.h"

/* The last rows take a few instructions a square, so one node counts all that they hold. */
enum { QUEENS_TAIL = 8 };

typedef struct {
  int size;
  int last_row; /* a node with this many queens is a solution: `size`, or QUEENS_TAIL less and at least 2 */
  int mirrored; /* 1 if a solution also stands for its mirror image, else 0 */
} queens_model;

typedef struct {
  uint32_t columns;     /* that are empty */
  uint32_t left, right; /* the squares of the next row that a diagonal attacks */
  int row;
} queens_state;

STARSOLVE_FUNCTION uint32_t queens_safe(queens_state state) { return state.columns & ~(state.left | state.right); }

STARSOLVE_FUNCTION queens_state queens_place(queens_state state, uint32_t square) {
  const queens_state next = {state.columns ^ square, (state.left | square) << 1, (state.right | square) >> 1,
                             state.row + 1};
  return next;
}

STARSOLVE_FUNCTION void queens_root(const queens_model *model, queens_state *state) {
  const queens_state root = {(uint32_t)starsolve_all(model->size), 0, 0, 0};
  *state = root;
}

STARSOLVE_FUNCTION void queens_branch(const queens_model *model, queens_state *state, int move) {
  (void)model;
  *state = queens_place(*state, 1U << move);
}

/* Of a solution and its mirror image, just one has its first queen off the middle column in the lower half. That
 * queen is in the first row, or in the second if the first holds the middle. */
STARSOLVE_FUNCTION int64_t queens_expand(const queens_model *model, const queens_state *state, int64_t limit,
                                         starsolve_children *children) {
  (void)limit;
  if (state->row == model->last_row) return 0;
  const int half = model->size / 2, odd = model->size % 2;
  children->set = queens_safe(*state);
  if (model->mirrored && state->row == 0) children->set &= starsolve_all(half + odd);
  if (model->mirrored && state->row == 1 && odd && !(state->columns >> half & 1)) children->set &= starsolve_all(half);
  return 0;
}

STARSOLVE_FUNCTION int64_t queens_cost(const queens_model *model, const queens_state *state) {
  return state->row == model->last_row ? 0 : STARSOLVE_NONE;
}

/* The ways to fill the last rows. A function for each number of them keeps the whole search in registers. */
STARSOLVE_FUNCTION uint32_t queens_fill_1(queens_state state) { return queens_safe(state) != 0; }
#define QUEENS_FILL(rows, fewer)                                           \
  STARSOLVE_FUNCTION uint32_t queens_fill_##rows(queens_state state) {     \
    uint32_t ways = 0;                                                     \
    for (uint32_t safe = queens_safe(state); safe; safe &= safe - 1)       \
      ways += queens_fill_##fewer(queens_place(state, safe & (0 - safe))); \
    return ways;                                                           \
  }
QUEENS_FILL(2, 1)
QUEENS_FILL(3, 2)
QUEENS_FILL(4, 3)
QUEENS_FILL(5, 4)
QUEENS_FILL(6, 5)
QUEENS_FILL(7, 6)
QUEENS_FILL(8, 7)

STARSOLVE_FUNCTION uint64_t queens_weight(const queens_model *model, const queens_state *state) {
  return (uint64_t)(state->row == model->size ? 1 : queens_fill_8(*state)) << model->mirrored;
}

#endif
