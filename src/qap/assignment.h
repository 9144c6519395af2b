/* The linear assignment problem, by shortest augmenting paths. */
#ifndef STARSOLVE_QAP_ASSIGNMENT_H
#define STARSOLVE_QAP_ASSIGNMENT_H

#include "starsolve/problem.h"

/* Every thread of a GPU reserves memory for the largest size, so there it is smaller. */
enum { QAP_MAX_SIZE = 64, QAP_MAX_GPU_SIZE = 32 };
#ifdef __CUDA_ARCH__
#define QAP_ROOM QAP_MAX_GPU_SIZE
#else
#define QAP_ROOM QAP_MAX_SIZE
#endif

/* Invariant: no reduced cost is negative. So an assignment costs `total`, the sum of the prices, plus the reduced
 * costs that it uses, and `total` is a bound at every moment. */
typedef struct {
  int size;
  int64_t total;
  int64_t row_price[QAP_ROOM], column_price[QAP_ROOM];
  int owner[QAP_ROOM];                /* a column's row, or -1 */
  int64_t costs[QAP_ROOM * QAP_ROOM]; /* rows of `size`, so that a small problem takes little cache */
} qap_assignment;

STARSOLVE_FUNCTION int64_t qap_reduced(const qap_assignment *a, int row, int column) {
  /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): `size` rows of costs are set */
  return a->costs[row * a->size + column] - a->row_price[row] - a->column_price[column];
}

/* Takes the least cost out of each row, and then out of each column. */
STARSOLVE_FUNCTION void qap_set_prices(qap_assignment *a) {
  const int size = a->size;
  a->total = 0;
  for (int column = 0; column < size; column++) a->column_price[column] = INT64_MAX;
  for (int row = 0; row < size; row++) {
    const int64_t *costs = &a->costs[row * size];
    int64_t least = INT64_MAX;
    for (int column = 0; column < size; column++) least = costs[column] < least ? costs[column] : least;
    for (int column = 0; column < size; column++) {
      const int64_t rest = costs[column] - least, price = a->column_price[column];
      a->column_price[column] = rest < price ? rest : price;
    }
    a->total += a->row_price[row] = least;
  }
  for (int column = 0; column < size; column++) a->total += a->column_price[column];
}

/* Gives rows the columns that cost them nothing. Returns the rows that are left. */
STARSOLVE_FUNCTION uint64_t qap_match_greedily(qap_assignment *a) {
  uint64_t unmatched = 0, open = starsolve_all(a->size);
  for (int column = 0; column < a->size; column++) a->owner[column] = -1;
  for (int row = 0; row < a->size; row++) {
    uint64_t tight = 0;
    for (int column = 0; column < a->size; column++) tight |= (uint64_t)(qap_reduced(a, row, column) == 0) << column;
    tight &= open;
    if (tight) a->owner[starsolve_lowest(tight)] = row;
    open ^= tight & (0 - tight);
    unmatched |= (uint64_t)!tight << row;
  }
  return unmatched;
}

/* Dijkstra's search from an unmatched row to a free column. It stops, with the prices out of date, once `total` would
 * reach `enough`. */
STARSOLVE_FUNCTION void qap_augment(qap_assignment *a, int start, int64_t enough) {
  int64_t distances[QAP_ROOM], distance = 0;
  int before[QAP_ROOM]; /* the column whose owner reaches this one, or -1 for `start` */
  uint64_t waiting = starsolve_all(a->size);
  for (int column = 0; column < a->size; column++) distances[column] = INT64_MAX, before[column] = -1;
  int end = 0;
  for (int row = start, from = -1; row >= 0; row = a->owner[end], from = end) {
    int64_t nearest = INT64_MAX;
    end = starsolve_lowest(waiting);
    for (uint64_t set = waiting; set; set &= set - 1) {
      const int column = starsolve_lowest(set);
      const int64_t way = distance + qap_reduced(a, row, column), known = distances[column];
      before[column] = way < known ? from : before[column];
      distances[column] = way < known ? way : known;
      end = distances[column] < nearest ? column : end;
      nearest = distances[column] < nearest ? distances[column] : nearest;
    }
    distance = nearest;
    waiting ^= UINT64_C(1) << end;
    if (a->total + distance >= enough) break;
  }
  a->total += distance;
  if (a->total >= enough) return;
  a->row_price[start] += distance;
  for (uint64_t set = starsolve_all(a->size) ^ waiting ^ UINT64_C(1) << end; set; set &= set - 1) {
    const int column = starsolve_lowest(set);
    a->column_price[column] -= distance - distances[column];
    a->row_price[a->owner[column]] += distance - distances[column];
  }
  for (; before[end] >= 0; end = before[end]) a->owner[end] = a->owner[before[end]];
  a->owner[end] = start;
}

/* Leaves the least cost in `total`, or a bound on it that is at least `enough`. */
STARSOLVE_FUNCTION void qap_assign(qap_assignment *a, int64_t enough) {
  qap_set_prices(a);
  if (a->total >= enough) return;
  for (uint64_t rows = qap_match_greedily(a); rows && a->total < enough; rows &= rows - 1)
    qap_augment(a, starsolve_lowest(rows), enough);
}

#endif
