/* The makespan of every way to insert a job in a sequence, in O(jobs * machines) for all of them (Taillard, 1990).
 *
 * Each lane moves a different job of the same sequence. Where a job moves towards the back, what follows its new
 * place is unchanged, so all lanes share those tails and only the heads are vectors; the other way mirrors this. */
#ifndef STARSOLVE_HEURISTICS_INSERTION_H
#define STARSOLVE_HEURISTICS_INSERTION_H

#include "base/random.h"
#include "kernels/flowshop/heuristics/tables.h"

enum { ROWS = 4 }; /* places in flight, to hide the latency of the chain along the machines */

/* Each side counts places from its own end. Gap g lies after g jobs. */
typedef struct {
  const Tables *tables;
  int length;
  int order[MAX_JOBS];
  uint32_t *reach[2];     /* [gap][machine]: when the jobs before the gap end, as splat words */
  int valid[2];           /* the last gap whose reach is up to date */
  Lanes *costs[2];        /* [gap]: the makespan with each lane's job there */
  Lanes *moved[2];        /* [machine]: the times of each lane's job */
  int ties[MAX_JOBS + 1]; /* the cheapest gaps, from the front, to draw one from */
} Sequence;

static inline bool sequence_open(Sequence *sequence, const Tables *tables) {
  const size_t gaps = (size_t)tables->jobs + 1 + ROWS, m = (size_t)tables->machines;
  sequence->tables = tables;
  for (int side = FRONT; side <= BACK; side++) {
    sequence->reach[side] = calloc(gaps * m, sizeof(uint32_t));
    sequence->costs[side] = lanes_allocate(gaps);
    sequence->moved[side] = lanes_allocate(m);
    if (!sequence->reach[side] || !sequence->costs[side] || !sequence->moved[side]) return false;
    memset(sequence->moved[side], 0, m * sizeof(Lanes));
  }
  return true;
}

static inline void sequence_close(Sequence *sequence) {
  for (int side = FRONT; side <= BACK; side++) {
    free(sequence->reach[side]);
    free(sequence->costs[side]);
    free(sequence->moved[side]);
  }
}

static inline int lesser(int a, int b) { return a < b ? a : b; }

static inline const uint32_t *times_at(const Sequence *sequence, int side, int place) {
  const int last = sequence->length - 1;
  const int job = place > last ? sequence->tables->jobs : sequence->order[side == FRONT ? place : last - place];
  return job_times(sequence->tables, job, side);
}

static inline void sequence_touch(Sequence *sequence, int same_at_front, int same_at_back) {
  sequence->valid[FRONT] = lesser(sequence->valid[FRONT], same_at_front);
  sequence->valid[BACK] = lesser(sequence->valid[BACK], same_at_back);
}

static inline void sequence_assign(Sequence *sequence, const int *order) {
  sequence->length = sequence->tables->jobs;
  memcpy(sequence->order, order, (size_t)sequence->length * sizeof *order);
  sequence_touch(sequence, 0, 0);
}

static inline int sequence_remove(Sequence *sequence, int place) {
  const int job = sequence->order[place], after = --sequence->length - place;
  memmove(sequence->order + place, sequence->order + place + 1, (size_t)after * sizeof job);
  sequence_touch(sequence, place, after);
  return job;
}

static inline void sequence_insert(Sequence *sequence, int gap, int job) {
  const int after = sequence->length++ - gap;
  memmove(sequence->order + gap + 1, sequence->order + gap, (size_t)after * sizeof job);
  sequence->order[gap] = job;
  sequence_touch(sequence, gap, after);
}

/* Brings a side's reach up to date as far as `gap`. Splat words add and compare as their times do. */
static void sequence_reach(Sequence *sequence, int side, int gap) {
  const ptrdiff_t m = sequence->tables->machines;
  int place = sequence->valid[side];
  for (; place < gap; place += ROWS) {
    uint32_t *restrict reach = sequence->reach[side] + place * m, left[ROWS] = {0};
    const uint32_t *times[ROWS];
    for (int r = 0; r < ROWS; r++) times[r] = times_at(sequence, side, place + r);
    for (ptrdiff_t k = 0; k < m; k++) {
      uint32_t free_at = reach[k];
#pragma GCC unroll 8
      for (int r = 0; r < ROWS; r++)
        reach[(r + 1) * m + k] = left[r] = free_at = (left[r] > free_at ? left[r] : free_at) + times[r][k];
    }
  }
  sequence->valid[side] = lesser(place, sequence->length);
}

static inline uint32_t sequence_makespan(Sequence *sequence) {
  sequence_reach(sequence, BACK, sequence->length);
  return (Time)sequence->reach[BACK][(sequence->length + 1) * sequence->tables->machines - 1];
}

/* Prices ROWS gaps from `gap` on, and takes `heads` past their jobs. With `skips`, a lane passes over the place
 * `own`, as if its job took no time there. */
OPERATOR void price_rows(const Sequence *sequence, int side, int gap, Lanes *restrict heads, Lanes own,
                         const bool skips) {
  const ptrdiff_t m = sequence->tables->machines;
  const Lanes *moved = sequence->moved[side];
  const uint32_t *times[ROWS], *tails[ROWS];
  Lanes left[ROWS], inserted[ROWS], cost[ROWS];
  Mask skip[ROWS];
#pragma GCC unroll 8
  for (int r = 0; r < ROWS; r++) {
    times[r] = times_at(sequence, side, gap + r);
    tails[r] = sequence->reach[!side] + (sequence->length - lesser(gap + r, sequence->length)) * m + m - 1;
    left[r] = inserted[r] = cost[r] = (Lanes){0};
    skip[r] = lanes_equal(own, lanes_all((uint32_t)(gap + r)));
  }
  for (ptrdiff_t k = 0; k < m; k++) {
    Lanes head = heads[k];
#pragma GCC unroll 8
    for (int r = 0; r < ROWS; r++) {
      const Lanes time = lanes_splat(times[r][k]);
      inserted[r] = leave_machine(inserted[r], head, moved[k]);
      cost[r] = lanes_add_max(inserted[r], lanes_splat(tails[r][-k]), cost[r]);
      head = left[r] = leave_machine(left[r], head, skips ? lanes_select(skip[r], (Lanes){0}, time) : time);
    }
    heads[k] = head;
  }
#pragma GCC unroll 8
  for (int r = 0; r < ROWS; r++) sequence->costs[side][gap + r] = cost[r];
}

/* Prices a side's gaps from `first` on. Each lane leaves out its place `own`, which is below `end`. */
static void price_gaps(Sequence *sequence, int side, int first, int end, Lanes own) {
  const int m = sequence->tables->machines;
  Lanes heads[MAX_MACHINES];
  sequence_reach(sequence, side, first);
  sequence_reach(sequence, !side, sequence->length - first);
  for (int k = 0; k < m; k++) heads[k] = lanes_splat(sequence->reach[side][first * m + k]);
  int gap = first;
  for (; gap < end; gap += ROWS) price_rows(sequence, side, gap, heads, own, true);
  for (; gap <= sequence->length; gap += ROWS) price_rows(sequence, side, gap, heads, own, false);
}

/* Adds to `count` ties a side's gaps from `first` on at which a lane has this cost. Returns the new count. */
static inline int collect_ties(Sequence *sequence, int side, int first, int lane, uint32_t cost, int count) {
  for (int gap = first; gap <= sequence->length; gap++) {
    sequence->ties[count] = side == FRONT ? gap : sequence->length - gap;
    count += sequence->costs[side][gap][lane] == cost;
  }
  return count;
}

/* Inserts a job where it costs least, and returns the makespan. */
static uint32_t insert_best(Sequence *sequence, int job, uint64_t *random) {
  const uint32_t *times = job_times(sequence->tables, job, FRONT);
  for (int k = 0; k < sequence->tables->machines; k++) sequence->moved[FRONT][k] = lanes_splat(times[k]);
  price_gaps(sequence, FRONT, 0, 0, (Lanes){0});
  uint32_t cheapest = UINT32_MAX;
  for (int gap = 0; gap <= sequence->length; gap++) {
    const uint32_t cost = sequence->costs[FRONT][gap][0];
    cheapest = cost < cheapest ? cost : cheapest;
  }
  const int ties = collect_ties(sequence, FRONT, 0, 0, cheapest, 0);
  sequence_insert(sequence, sequence->ties[random_below(random, ties)], job);
  return cheapest;
}

/* For each lane's job, the least makespan over the gaps that lie beyond its own place, seen from one side. */
static inline Lanes price_moves(Sequence *sequence, int side, int first, int count, Lanes own, Lanes least) {
  price_gaps(sequence, side, first, first + count, own);
  for (int gap = first + 2; gap <= sequence->length; gap++) {
    const Mask beyond = lanes_at_most(own, lanes_all((uint32_t)gap - 2));
    least = lanes_select(beyond, least - lanes_excess(least, sequence->costs[side][gap]), least);
  }
  return least;
}

/* Makes the best move of any of the `count` (at most LANES) jobs from place `first` on, unless all lengthen the
 * schedule. Takes and returns the makespan. */
static uint32_t move_best(Sequence *sequence, int first, int count, uint32_t makespan, uint64_t *random) {
  const int m = sequence->tables->machines, last = sequence->length - 1;
  for (int lane = 0; lane < count; lane++) {
    const uint32_t *times = job_times(sequence->tables, sequence->order[first + lane], FRONT);
    for (int k = 0; k < m; k++) sequence->moved[FRONT][k][lane] = (Time)times[k];
  }
  for (int k = 0; k < m; k++) sequence->moved[BACK][k] = sequence->moved[FRONT][m - 1 - k];
  const Lanes own = lanes_index() + (Time)first;
  Lanes least = price_moves(sequence, FRONT, first, count, own, lanes_all(~0U));
  least = price_moves(sequence, BACK, last + 1 - first - count, count, (Time)last - own, least);
  least = lanes_select(lanes_below(lanes_index(), (uint32_t)count), least, lanes_all(~0U));

  const uint32_t cheapest = (Time)~lanes_largest(~least);
  if (cheapest > makespan) return makespan;
  uint32_t lanes = mask_bits(lanes_equal(least, lanes_all(cheapest))) & UINT32_MAX >> (32 - count);
  for (int passed = random_below(random, __builtin_popcount(lanes)); passed > 0; passed--) lanes &= lanes - 1;
  const int lane = __builtin_ctz(lanes), place = first + lane;
  int ties = collect_ties(sequence, FRONT, place + 2, lane, cheapest, 0);
  ties = collect_ties(sequence, BACK, last - place + 2, lane, cheapest, ties);
  if (!ties) return makespan; /* a lone job has nowhere to go */
  const int gap = sequence->ties[random_below(random, ties)];
  sequence_insert(sequence, gap - (gap > place), sequence_remove(sequence, place));
  return cheapest;
}

#endif
