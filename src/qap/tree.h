/* Quadratic assignment with the Gilmore-Lawler bound. It minimises the sum of flow[i][k] * distance[p(i)][p(k)].
 *
 * A node's children give one facility each free location, or one location each free facility. A move says which, so
 * a path can be replayed whatever limit made it. */
#ifndef STARSOLVE_QAP_TREE_H
#define STARSOLVE_QAP_TREE_H

#include "qap/assignment.h"

/* A move is facility * QAP_MAX_SIZE + location, or this plus location * QAP_MAX_SIZE + facility. */
enum { QAP_BY_LOCATION = QAP_MAX_SIZE * QAP_MAX_SIZE };

typedef struct {
  uint32_t values[QAP_MAX_SIZE][QAP_MAX_SIZE]; /* under 2^31 */
  uint8_t order[QAP_MAX_SIZE][QAP_MAX_SIZE];   /* each row's columns: by rising flow, or by falling distance */
} qap_matrix;

typedef struct {
  int size;
  int symmetric; /* 1 if the distances are, else 0 */
  qap_matrix flow, distance;
} qap_model;

typedef struct {
  int64_t cost;                   /* among the placed facilities */
  uint64_t facilities, locations; /* that are free */
  uint8_t location[QAP_MAX_SIZE];
} qap_state;

STARSOLVE_FUNCTION int qap_facility_of(int move) {
  return move < QAP_BY_LOCATION ? move / QAP_MAX_SIZE : move % QAP_MAX_SIZE;
}

STARSOLVE_FUNCTION int qap_location_of(int move) {
  return move < QAP_BY_LOCATION ? move % QAP_MAX_SIZE : (move - QAP_BY_LOCATION) / QAP_MAX_SIZE;
}

STARSOLVE_FUNCTION void qap_root(const qap_model *model, qap_state *state) {
  state->cost = 0;
  state->facilities = state->locations = starsolve_all(model->size);
}

STARSOLVE_FUNCTION void qap_branch(const qap_model *model, qap_state *state, int move) {
  const int i = qap_facility_of(move), j = qap_location_of(move);
  state->cost += (int64_t)model->flow.values[i][i] * model->distance.values[j][j];
  for (uint64_t placed = starsolve_all(model->size) ^ state->facilities; placed; placed &= placed - 1) {
    const int k = starsolve_lowest(placed), l = state->location[k];
    state->cost += (int64_t)model->flow.values[i][k] * model->distance.values[j][l] +
                   (int64_t)model->flow.values[k][i] * model->distance.values[l][j];
  }
  state->location[i] = (uint8_t)j;
  state->facilities ^= UINT64_C(1) << i;
  state->locations ^= UINT64_C(1) << j;
}

/* Writes a row's diagonal, and its values in the other free columns in their order. `terms` has one place to spare. */
STARSOLVE_FUNCTION int qap_free_terms(const qap_matrix *matrix, int size, int row, uint64_t free, uint32_t *terms) {
  int count = 0;
  terms[count++] = matrix->values[row][row];
  free ^= UINT64_C(1) << row;
  for (int rank = 0; rank < size; rank++) {
    const int column = matrix->order[row][rank];
    terms[count] = matrix->values[row][column];
    count += (int)(free >> column & 1);
  }
  return count;
}

/* Facility i at location j pays for its flows to and from the placed facilities, which are known, and for its flows
 * to the free ones, which cost least if the smallest flow goes the longest distance, and so on (the rearrangement
 * inequality). That is a scalar product of a list for i and a list for j. Every pair of facilities that is not yet
 * paid for is in exactly one such term, so the cheapest assignment of them is a bound. */
STARSOLVE_FUNCTION void qap_list_costs(const qap_model *model, const qap_state *state, qap_assignment *a) {
  const uint64_t placed = starsolve_all(model->size) ^ state->facilities;
  /* With f free and p placed there are f lists of at most f + 2p terms, and f (f + 2p) <= (f + p)^2. */
  uint32_t distances[QAP_ROOM * QAP_ROOM + 1], flows[2 * QAP_ROOM];
  int used = 0, size = 0, length = 0;
  for (uint64_t set = state->locations; set; set &= set - 1, size++) {
    const int j = starsolve_lowest(set);
    used += qap_free_terms(&model->distance, model->size, j, state->locations, distances + used);
    for (uint64_t others = placed; others; others &= others - 1) {
      const int l = state->location[starsolve_lowest(others)];
      distances[used++] = model->distance.values[j][l];
      if (!model->symmetric) distances[used++] = model->distance.values[l][j];
    }
  }
  a->size = size;
  int64_t *cost = a->costs;
  for (uint64_t set = state->facilities; set; set &= set - 1) {
    const int i = starsolve_lowest(set);
    length = qap_free_terms(&model->flow, model->size, i, state->facilities, flows);
    for (uint64_t others = placed; others; others &= others - 1) {
      const uint32_t out = model->flow.values[i][starsolve_lowest(others)];
      const uint32_t in = model->flow.values[starsolve_lowest(others)][i];
      flows[length++] = model->symmetric ? out + in : out;
      if (!model->symmetric) flows[length++] = in;
    }
    for (const uint32_t *list = distances; list < distances + used; list += length) {
      uint64_t sum = 0;
      /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): all the lists are equally long */
      for (int term = 0; term < length; term++) sum += (uint64_t)flows[term] * list[term];
      *cost++ = (int64_t)sum;
    }
  }
}

/* A child's bound is at least its parent's plus its reduced cost, which must be under `gap`. Of the rows and columns,
 * this takes the one whose children leave the least room in all, as their subtrees are likely the smallest. */
STARSOLVE_FUNCTION void qap_choose_children(const qap_state *state, const qap_assignment *a, int64_t gap,
                                            starsolve_children *children) {
  int64_t rooms[2 * QAP_ROOM] = {0};
  const int size = a->size;
  for (int row = 0; row < size; row++) {
    for (int column = 0; column < size; column++) {
      const int64_t reduced = qap_reduced(a, row, column), room = reduced < gap ? gap - reduced : 0;
      rooms[row] += room;
      rooms[size + column] += room;
    }
  }
  int best = 0;
  for (int line = 1; line < 2 * size; line++) best = rooms[line] < rooms[best] ? line : best;
  const bool by_location = best >= size;
  const int line = by_location ? best - size : best;
  uint64_t lines = by_location ? state->locations : state->facilities;
  uint64_t others = by_location ? state->facilities : state->locations;
  for (int skipped = 0; skipped < line; skipped++) lines &= lines - 1;
  children->first = by_location * QAP_BY_LOCATION + starsolve_lowest(lines) * QAP_MAX_SIZE;
  for (int other = 0; others; others &= others - 1, other++)
    if (qap_reduced(a, by_location ? other : line, by_location ? line : other) < gap)
      children->set |= others & (0 - others);
}

STARSOLVE_FUNCTION int64_t qap_expand(const qap_model *model, const qap_state *state, int64_t limit,
                                      starsolve_children *children) {
  if (!state->facilities) return state->cost;
  qap_assignment assignment;
  qap_list_costs(model, state, &assignment);
  qap_assign(&assignment, limit - state->cost);
  const int64_t bound = state->cost + assignment.total;
  if (bound < limit) qap_choose_children(state, &assignment, limit - bound, children);
  return bound;
}

STARSOLVE_FUNCTION int64_t qap_cost(const qap_model *model, const qap_state *state) {
  (void)model;
  return state->facilities ? STARSOLVE_NONE : state->cost;
}

#endif
