/* Bounds what the sieves have left child by child, where shuffles are cheap and the lister compresses.
 *
 * Each lane tries a child of its own, and picks its job's times and its parent's rows. That takes twice the
 * instructions of bound.h, and wastes no lane on a job that only other nodes may place. */
#ifndef STARSOLVE_CPU_BY_CHILD_H
#define STARSOLVE_CPU_BY_CHILD_H

#include "kernels/flowshop/cpu/sift.h"

enum { ROUNDS_IN_FLIGHT = 4, MOST_ROUNDS = MAX_JOBS + 1 };

/* One side's children. A round is LANES places in the list, with jobs of one chunk. */
typedef struct {
  int rounds, jobs;
  struct {
    uint32_t parents, first; /* where the job's children are in the list */
  } of_job[MAX_JOBS];
  Mask alive[MOST_ROUNDS + sizeof(uint64_t)]; /* by round; read in words of 64 bits */
  uint16_t list[MOST_ROUNDS * LANES + BIT_LIST_SLACK];
} Trials;

OPERATOR void list_trials(const Tables *tables, const Lanes *block, const Lanes *set, Trials *restrict trials) {
  const bool has_twins = tables->shop->has_twins;
  size_t listed = 0, jobs = 0;
  for (size_t chunk = 0; chunk < (size_t)tables->chunks; chunk++, set += CHUNK_WORDS) {
    const size_t first = listed;
    const Words base = words_from((unsigned)chunk * 2 * LANES * LANES);
    for (uint64_t bits = lanes_chunk_union(set); bits; bits &= bits - 1, jobs++) {
      const size_t job = (size_t)__builtin_ctzll(bits);
      Mask parents = lanes_share_bits(set[job / LANE_BITS], lanes_splat(tables->of_chunk[job].bit));
      if (__builtin_expect(has_twins, 0))
        parents = without_waiting(tables, block, (unsigned)(chunk * 2 * LANES + job), parents);
      const uint32_t word = parents;
      trials->of_job[jobs].parents = word;
      trials->of_job[jobs].first = (uint32_t)listed;
      list_words(trials->list + listed, base + (Words)lanes_splat(tables->of_chunk[job].child), word);
      listed += (size_t)__builtin_popcount(word);
    }
    const size_t whole = listed / LANES;
    for (size_t round = first / LANES; round < whole; round++) trials->alive[round] = (Mask)~0U;
    trials->alive[whole] = (Mask)((1U << listed % LANES) - 1);
    listed = (listed + LANES - 1) / LANES * LANES;
  }
  trials->rounds = (int)(listed / LANES);
  trials->jobs = (int)jobs;
}

OPERATOR void bound_rounds(const Tables *tables, const Lanes *edge, const Lanes *latest, Trials *restrict trials,
                           int first, const int size, const int side) {
  const long m = tables->machines;
  const Lanes *times[ROUNDS_IN_FLIGHT];
  Lanes parent[ROUNDS_IN_FLIGHT], job[ROUNDS_IN_FLIGHT], start[ROUNDS_IN_FLIGHT], excess[ROUNDS_IN_FLIGHT];
#pragma GCC unroll 4
  for (int r = 0; r < size; r++) {
    const uint16_t *children = trials->list + (first + r) * LANES;
    times[r] = tables->by_chunk + 2 * (m + 1) * (children[0] / (2 * LANES * LANES));
    parent[r] = lanes_widen(children);
    job[r] = parent[r] / LANES;
    start[r] = lanes_pick_one(edge[0], parent[r]);
    excess[r] = (Lanes){0};
  }
#pragma GCC unroll 2
  for (long k = 1; k < m; k++) {
#pragma GCC unroll 4
    for (int r = 0; r < size; r++) {
      const Lanes *row = times[r] + 2 * (side == FRONT ? k - 1 : m - k);
      start[r] = start_on_machine(start[r], lanes_pick(row, row + 1, job[r]), lanes_pick_one(edge[k], parent[r]));
      excess[r] = note_excess(excess[r], start[r], lanes_pick_one(latest[k], parent[r]));
    }
  }
#pragma GCC unroll 4
  for (int r = 0; r < size; r++) trials->alive[first + r] &= lanes_equal(excess[r], (Lanes){0});
}

OPERATOR void bound_trials(const Tables *tables, const Lanes *block, const Candidates *candidates, Trials *trials,
                           const int side) {
  const Lanes *edge = block + side * tables->rows.back, *latest = candidates->latest[side];
  int first = 0;
  for (; first + ROUNDS_IN_FLIGHT <= trials->rounds; first += ROUNDS_IN_FLIGHT)
    bound_rounds(tables, edge, latest, trials, first, ROUNDS_IN_FLIGHT, side);
#pragma GCC unroll 4
  for (int size = 1; size < ROUNDS_IN_FLIGHT; size++)
    if (first + size == trials->rounds) bound_rounds(tables, edge, latest, trials, first, size, side);
}

/* For each parent. */
OPERATOR Lanes count_survivors(const Trials *trials) {
  Lanes count = {0};
  for (int i = 0; i < trials->jobs; i++) {
    uint64_t alive;
    memcpy(&alive, (const char *)trials->alive + trials->of_job[i].first / 8, sizeof alive);
    count = lanes_select(mask_spread((uint32_t)(alive >> trials->of_job[i].first % 8), trials->of_job[i].parents),
                         count + 1, count);
  }
  return count;
}

/* Bounds, chooses the sides, and lists their survivors from `end` on. Returns the list's new end. */
OPERATOR uint16_t *expand_by_child(const Tables *tables, Lanes *block, const Candidates *candidates, Trials *trials,
                                   uint16_t *end) {
  for (int side = FRONT; side <= BACK; side++) list_trials(tables, block, candidates->jobs[side], &trials[side]);
  bound_trials(tables, block, candidates, &trials[FRONT], FRONT);
  bound_trials(tables, block, candidates, &trials[BACK], BACK);
  block_choose_sides(tables, block, count_survivors(&trials[FRONT]), count_survivors(&trials[BACK]));
  const Lanes chosen = block[tables->rows.side];
  for (int side = FRONT; side <= BACK; side++)
    for (int round = 0; round < trials[side].rounds; round++) {
      const uint16_t *children = trials[side].list + round * LANES;
      const Mask wanted = lanes_equal(lanes_pick_one(chosen, lanes_widen(children)), lanes_all((uint32_t)side));
      Words words;
      memcpy(&words, children, sizeof words);
      end = list_words(end, words, mask_and(wanted, trials[side].alive[round]));
    }
  return end;
}

#endif
