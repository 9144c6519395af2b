/* A block is one node in each lane, stored as rows of Lanes. This file makes blocks; bound.h and by_child.h prune their
 * children. */
#ifndef STARSOLVE_CPU_BLOCK_H
#define STARSOLVE_CPU_BLOCK_H

#include "kernels/lanes/bit_list.h"
/* The operators need the lanes. */
#include "kernels/flowshop/operators.h"
#include "kernels/flowshop/shop.h"

/* Where a block's rows begin. The fronts come first. */
typedef struct {
  int back;  /* by machine, the last first, so that both sides read alike */
  int work;  /* by machine */
  int jobs;  /* the unscheduled jobs, one bit each */
  int side;  /* of the last move; once the children are bounded, of the next */
  int depth; /* lanes may differ */
  int path;  /* one move a row */
  int count;
} Rows;

typedef struct {
  const Shop *shop;
  Rows rows;
  int machines, set_words;
  int chunks;       /* of 2 * LANES jobs */
  Lanes *by_chunk;  /* [chunk][machine, then the job's bit in its set word][2] */
  uint32_t *by_job; /* [job][machine], as splat words */
  Lanes *picked;    /* scratch: one job's row for each lane */
  struct {
    uint32_t bit, child; /* as splat words: its bit in its set word, and its first child in a list, in 16 bits */
  } of_chunk[2 * LANES]; /* by a job's place in its chunk */
  BitLister lister;
} Tables;

static inline bool tables_open(Tables *tables, const Shop *shop) {
  const int n = shop->jobs, m = shop->machines;
  const int set_words = (n + LANE_BITS - 1) / LANE_BITS, chunks = (n + 2 * LANES - 1) / (2 * LANES);
  const int side = 3 * m + set_words;
  const size_t table_rows = (size_t)chunks * (size_t)(m + 1) * 2;
  *tables = (Tables){.shop = shop,
                     .rows = {m, 2 * m, 3 * m, side, side + 1, side + 2, side + 2 + n},
                     .machines = m,
                     .set_words = set_words,
                     .chunks = chunks,
                     .by_chunk = lanes_allocate(table_rows),
                     .by_job = calloc((size_t)n * (size_t)m, sizeof(uint32_t)),
                     .picked = lanes_allocate((size_t)m + 1)};
  if (!tables->by_chunk || !tables->by_job || !tables->picked) return false;
  bit_lister_open(&tables->lister);
  for (unsigned job = 0; job < 2 * LANES; job++) {
    tables->of_chunk[job].bit = splat_word(1U << job % LANE_BITS);
    tables->of_chunk[job].child = job * LANES * 0x10001U;
  }
  memset(tables->by_chunk, 0, table_rows * sizeof(Lanes));
  memset(tables->picked, 0, (size_t)(m + 1) * sizeof(Lanes));
  for (int job = 0; job < n; job++) {
    Lanes *column = &tables->by_chunk[job / (2 * LANES) * (m + 1) * 2 + job / LANES % 2];
    for (int k = 0; k < m; k++) {
      column[2 * k][job % LANES] = (Time)shop->times[job * m + k];
      tables->by_job[job * m + k] = splat_word(shop->times[job * m + k]);
    }
    column[2 * m][job % LANES] = (Time)(1U << job % LANE_BITS);
  }
  return true;
}

static inline void tables_close(Tables *tables) {
  free(tables->by_chunk);
  free(tables->by_job);
  free(tables->picked);
}

OPERATOR Mask set_has_job(const Lanes *set, unsigned job) {
  return lanes_share_bits(set[job / LANE_BITS], lanes_splat(splat_word(1) << job % LANE_BITS));
}

/* Takes from `lanes` those where the job must wait for its twin. */
OPERATOR Mask without_waiting(const Tables *tables, const Lanes *block, unsigned job, Mask lanes) {
  const int twin = tables->shop->twin[job];
  return twin < 0 ? lanes : mask_and_not(lanes, set_has_job(block + tables->rows.jobs, (unsigned)twin));
}

static inline void block_set_root(const Tables *tables, Lanes *block) {
  const Shop *shop = tables->shop;
  const Rows rows = tables->rows;
  const int m = shop->machines;
  for (int k = 0; k < m; k++) {
    block[k] = lanes_all(shop->head[k]);
    block[rows.back + k] = lanes_all(shop->tail[m - 1 - k]);
    block[rows.work + k] = lanes_all(shop->work[k]);
  }
  for (int w = 0; w < tables->set_words; w++) {
    const int left = shop->jobs - w * LANE_BITS;
    block[rows.jobs + w] = lanes_all(left < LANE_BITS ? (1U << left) - 1 : ~0U);
  }
}

OPERATOR void pick_times(const Tables *tables, Lanes job) {
  const int count = tables->machines + 1;
  const Lanes *row = tables->by_chunk;
  Lanes *restrict picked = tables->picked;
  for (int k = 0; k < count; k++, row += 2) picked[k] = lanes_pick(row, row + 1, job);
  for (int chunk = 1; chunk < tables->chunks; chunk++, row += 2 * count) {
    const Mask here = lanes_equal(job / (2 * LANES), lanes_all((uint32_t)chunk));
    if (!mask_bits(here)) continue;
    for (int k = 0; k < count; k++)
      picked[k] = lanes_select(here, lanes_pick(row + 2 * k, row + 2 * k + 1, job), picked[k]);
  }
}

/* In the `active` lanes, places `job` on the side that the block's side row names. */
OPERATOR void block_place(const Tables *tables, Lanes *restrict block, Lanes job, Mask active) {
  const Rows rows = tables->rows;
  const int m = tables->machines;
  const Mask at_back = mask_and(active, lanes_equal(block[rows.side], lanes_all(BACK)));
  const Mask at_front = mask_and_not(active, at_back);
  pick_times(tables, job);
  const Lanes *times = tables->picked;
  Lanes *front = block, *back = block + rows.back, *work = block + rows.work, *set = block + rows.jobs;
  Lanes left_front = {0}, left_back = {0};
  for (int k = 0; k < m; k++) {
    left_front = leave_machine(left_front, front[k], times[k]);
    left_back = leave_machine(left_back, back[k], times[m - 1 - k]);
    front[k] = lanes_select(at_front, left_front, front[k]);
    back[k] = lanes_select(at_back, left_back, back[k]);
    work[k] = lanes_select(active, work[k] - times[k], work[k]);
  }
  const Lanes word = lanes_select(active, job / LANE_BITS, lanes_all(~0U));
  for (int w = 0; w < tables->set_words; w++)
    set[w] = lanes_select(lanes_equal(word, lanes_all((uint32_t)w)), set[w] - times[m], set[w]);
}

/* Sets the side row from the numbers of surviving children, and returns the lanes that branch at the back. */
OPERATOR Mask block_choose_sides(const Tables *tables, Lanes *block, Lanes front, Lanes back) {
  const uint32_t *weights = tables->shop->front_weight;
  const Lanes last = block[tables->rows.side];
  front *= lanes_select(lanes_share_bits(last, last), lanes_all(weights[BACK]), lanes_all(weights[FRONT]));
  const Lanes preference = tables->shop->forward ? (Lanes){0} : prefer_back(front, back * EVEN_WEIGHT, last ^ 1);
  const Mask at_back = lanes_share_bits(preference, preference);
  block[tables->rows.side] = lanes_select(at_back, lanes_all(BACK), lanes_all(FRONT));
  return at_back;
}

/* Of a lane whose jobs are all placed. Neither side's path can pass the other's without sharing a machine. */
static inline uint32_t block_makespan(const Tables *tables, const Lanes *block, int lane) {
  const int m = tables->machines;
  uint32_t makespan = 0;
  for (int k = 0; k < m; k++) {
    const uint32_t through = (uint32_t)block[k][lane] + block[tables->rows.back + m - 1 - k][lane];
    makespan = through > makespan ? through : makespan;
  }
  return makespan;
}

static inline void block_path(const Tables *tables, const Lanes *block, int lane, Move *path) {
  const int depth = (int)block[tables->rows.depth][lane];
  for (int d = 0; d < depth; d++) path[d] = (Move)block[tables->rows.path + d][lane];
}

#endif
