/* The sieve of sieve.h on a block. A look-up is one shuffle for each word of a set of jobs. */
#ifndef STARSOLVE_CPU_SIFT_H
#define STARSOLVE_CPU_SIFT_H

#include "kernels/flowshop/cpu/block.h"
#include "kernels/flowshop/sieve.h"

/* More levels would crowd the blocks out of the first-level cache. */
enum { SIEVE_LEVELS = LANES == 32 ? 32 : 2 * LANES, SET_ROWS = SIEVE_LEVELS / LANES };
enum { WORDS_PER_PASS = 7, CHUNK_WORDS = (2 * LANES + LANE_BITS - 1) / LANE_BITS };

/* By side: each node's latest starts, and the set of jobs that may yet come next. */
typedef struct {
  Lanes latest[2][MAX_MACHINES];
  Lanes jobs[2][MAX_JOBS / LANE_BITS + CHUNK_WORDS]; /* zeros fill the last chunk */
} Candidates;

typedef struct {
  Stretch stretch;
  SieveScale scale; /* as splat words */
} LookUp;

typedef struct {
  int count;
  LookUp look_ups[SIEVE_STRETCHES];
  Lanes *sets; /* [pass][look-up][word][SET_ROWS]: by level, the jobs that pass */
} Sifter;

/* A sifter starts as zeros. False without memory. */
static bool sifter_set(Sifter *sifter, const Tables *tables, int side, const Sieve *sieve) {
  const Shop *shop = tables->shop;
  const size_t rows = SET_ROWS * (size_t)tables->set_words;
  if (!sifter->sets) sifter->sets = lanes_allocate(SIEVE_STRETCHES * rows);
  if (!sifter->sets) return false;
  const int count = sifter->count = sieve->count;
  memset(sifter->sets, 0, (size_t)count * rows * sizeof(Lanes));
  for (int i = 0; i < count; i++) {
    const Stretch stretch = sieve->stretches[i];
    uint8_t levels[MAX_JOBS];
    const SieveScale scale = sieve_scale(shop, side, stretch, LANE_BITS, SIEVE_LEVELS, levels);
    sifter->look_ups[i] = (LookUp){stretch, {splat_word(scale.base), splat_word(scale.span), splat_word(scale.factor)}};
    for (int job = 0; job < shop->jobs; job++) {
      const int word = job / LANE_BITS, first = word - word % WORDS_PER_PASS, left = tables->set_words - first;
      const int pass_words = left < WORDS_PER_PASS ? left : WORDS_PER_PASS;
      Lanes *set = sifter->sets + SET_ROWS * (first * count + i * pass_words + word - first);
      for (int row = 0; row < SET_ROWS; row++) {
        const Mask fits = lanes_at_most(lanes_all(levels[job]), lanes_index() + (Time)(row * LANES));
        set[row] = lanes_select(fits, set[row] | lanes_all(1U << job % LANE_BITS), set[row]);
      }
    }
  }
  return true;
}

OPERATOR Lanes pick_set(const Lanes *rows, Lanes level) {
#ifdef LANES_PICK_CHEAPLY
  if (SET_ROWS == 1) return lanes_pick_one(*rows, level);
#endif
  return lanes_pick(rows, rows + 1, level);
}

OPERATOR Lanes room_level(const LookUp *look_up, const Lanes *edge, const Lanes *latest) {
  const Lanes room = lanes_excess(latest[look_up->stretch.to], edge[look_up->stretch.from]);
  const Lanes over = lanes_min(lanes_excess(room, lanes_splat(look_up->scale.base)), lanes_splat(look_up->scale.span));
  return over * lanes_splat(look_up->scale.factor) >> (LANE_BITS - __builtin_ctz(SIEVE_LEVELS));
}

OPERATOR Lanes sift_words(const Sifter *sifter, const Lanes *edge, const Lanes *latest, const Lanes *unscheduled,
                          int first, const int size, Lanes *restrict jobs) {
  const Lanes *sets = sifter->sets + SET_ROWS * first * sifter->count;
  Lanes passed[WORDS_PER_PASS], any = {0};
#pragma GCC unroll 8
  for (int w = 0; w < size; w++) passed[w] = unscheduled[first + w];
#pragma GCC unroll 2
  for (int i = 0; i < sifter->count; i++, sets += SET_ROWS * size) {
    const Lanes level = room_level(&sifter->look_ups[i], edge, latest);
#pragma GCC unroll 8
    for (int w = 0; w < size; w++) passed[w] &= pick_set(sets + SET_ROWS * w, level);
  }
#pragma GCC unroll 8
  for (int w = 0; w < size; w++) any |= jobs[first + w] = passed[w];
  return any;
}

/* Gives `jobs` the unscheduled ones that pass. The result is zero in the lanes where none does. */
OPERATOR Lanes sift(const Sifter *sifter, const Lanes *edge, const Lanes *latest, const Lanes *unscheduled, int words,
                    Lanes *restrict jobs) {
  Lanes any = {0};
  int first = 0;
  for (; first + WORDS_PER_PASS <= words; first += WORDS_PER_PASS)
    any |= sift_words(sifter, edge, latest, unscheduled, first, WORDS_PER_PASS, jobs);
#pragma GCC unroll 8
  for (int size = 1; size < WORDS_PER_PASS; size++)
    if (first + size == words) any |= sift_words(sifter, edge, latest, unscheduled, first, size, jobs);
  return any;
}

OPERATOR void find_latest(const Tables *tables, const Lanes *block, Lanes most, Candidates *restrict candidates) {
  const int m = tables->machines;
  const Lanes *front = block, *back = block + tables->rows.back, *work = block + tables->rows.work;
  for (int k = 0; k < m; k++) {
    candidates->latest[FRONT][k] = latest_start(most, work[k], back[m - 1 - k]);
    candidates->latest[BACK][m - 1 - k] = latest_start(most, work[k], front[k]);
  }
}

/* A node with no candidate on one side has no child at all. */
OPERATOR void sift_block(const Tables *tables, const Sifter *sifters, const Lanes *block,
                         Candidates *restrict candidates) {
  const int m = tables->machines, words = tables->set_words;
  Lanes any[2];
  for (int side = FRONT; side <= BACK; side++)
    any[side] = sift(&sifters[side], block + side * m, candidates->latest[side], block + tables->rows.jobs, words,
                     candidates->jobs[side]);
  const Mask open = mask_and(lanes_share_bits(any[FRONT], any[FRONT]), lanes_share_bits(any[BACK], any[BACK]));
  const Mask back_open = tables->shop->forward ? mask_and_not(open, open) : open;
  for (int w = 0; w < words; w++) {
    candidates->jobs[FRONT][w] = lanes_select(open, candidates->jobs[FRONT][w], (Lanes){0});
    candidates->jobs[BACK][w] = lanes_select(back_open, candidates->jobs[BACK][w], (Lanes){0});
  }
}

#endif
