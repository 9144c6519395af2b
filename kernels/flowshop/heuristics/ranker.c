/* Bounds and ranks the children of a beam's nodes, one job a lane.
 *
 * A child differs from its parent by the idle time that its job causes on each machine, which is less than the job's
 * length whatever the makespan. So 16-bit lanes serve every instance, in a unit that makes the longest job fill them.
 * Where that unit is over 1 the bounds are approximate, which a heuristic can afford. */
#include "kernels/flowshop/heuristics/level.h"
#include "kernels/lanes/variants.h"
#include "kernels/lanes/vector.h"

#include "kernels/flowshop/operators.h"

#if LANE_BITS == 16

enum { FULL = UINT16_MAX, SPAN = LANES / 2, PADDED_MACHINES = MAX_MACHINES + SPAN };

/* SPAN machines of one node. */
typedef int32_t Words __attribute__((vector_size(sizeof(Lanes)), aligned(4)));
typedef uint32_t Bits __attribute__((vector_size(sizeof(Lanes)), aligned(4)));
typedef float Reals __attribute__((vector_size(sizeof(Lanes)), aligned(4)));

typedef struct {
  const Shop *shop;
  int down, up; /* a time in lanes is time >> down << up */
  int vectors;
  uint16_t jobs[MAX_JOBS + LANES];                  /* by lane; MAX_JOBS pads */
  Lanes *times;                                     /* [vector][machine] */
  Lanes *job_ranks;                                 /* [vector]: what a job adds to a rank if it causes no idle time */
  uint32_t idle_weights[MAX_MACHINES], rise_weight; /* fractions, as splat words */
  float rank_unit;
} Columns;

static void close_columns(void *state) {
  Columns *columns = state;
  if (!columns) return;
  free(columns->times);
  free(columns->job_ranks);
  free(columns);
}

static void *open_columns(const Shop *shop) {
  const int n = shop->jobs, m = shop->machines;
  Columns *columns = calloc(1, sizeof *columns);
  if (!columns) return NULL;
  columns->shop = shop;
  const uint32_t longest = shop->longest_job ? shop->longest_job : 1;
  while (longest >> columns->down > FULL) columns->down++;
  while (longest << columns->up <= FULL / 2) columns->up++;
  columns->job_ranks = lanes_allocate((size_t)n / LANES + 1);
  columns->times = lanes_allocate(((size_t)n / LANES + 1) * (size_t)m);
  if (columns->times && columns->job_ranks) return columns;
  close_columns(columns);
  return NULL;
}

/* Drops the jobs that every node has placed, once that saves a vector. */
static void pack_columns(Columns *columns, const Level *level) {
  const int n = columns->shop->jobs, m = level->machines;
  int count = 0;
  for (int w = 0; w * 32 < n; w++) count += __builtin_popcount(level->jobs[w]);
  const int vectors = (count + LANES - 1) / LANES;
  if (level->depth > 0 && vectors >= columns->vectors) return;
  columns->vectors = vectors;
  memset(columns->times, 0, (size_t)vectors * (size_t)m * sizeof(Lanes));
  int at = 0;
  for (int job = 0; job < n; job++) {
    if (!set_has(level->jobs, (unsigned)job)) continue;
    const uint32_t *times = columns->shop->times + job * m;
    for (int k = 0; k < m; k++)
      columns->times[at / LANES * m + k][at % LANES] = (Time)(times[k] >> columns->down << columns->up);
    columns->jobs[at++] = (uint16_t)job;
  }
  for (; at < vectors * LANES; at++) columns->jobs[at] = MAX_JOBS;
}

/* A node as its children on one side see it. */
typedef struct {
  uint32_t gaps[PADDED_MACHINES];    /* how much later each machine is free than the one before, as splat words */
  uint32_t leeways[PADDED_MACHINES]; /* the idle time that each can take before the bound rises */
  const uint32_t *set;
  uint32_t most_rise;
  bool alive;
  float rank;
} Parent;

OPERATOR Words words_max(Words a, Words b) {
#pragma GCC unroll 1 /* see portable.h */
  for (int i = 0; i < SPAN; i++) a[i] = a[i] > b[i] ? a[i] : b[i];
  return a;
}

OPERATOR Bits to_splat_words(const Columns *columns, Words times) {
  const Bits scaled = (Bits)~words_max(~times >> columns->down, (Words){0} + ~(FULL >> columns->up)) << columns->up;
  return scaled | scaled << 16;
}

OPERATOR float reals_sum(Reals reals) {
  float sums[SPAN];
  memcpy(sums, &reals, sizeof sums);
#pragma GCC unroll 4
  for (int half = SPAN / 2; half > 0; half /= 2)
    for (int i = 0; i < half; i++) sums[i] += sums[i + half];
  return sums[0];
}

OPERATOR void read_parent(const Columns *columns, const Level *level, uint32_t index, const int side,
                          Parent *restrict parent) {
  static const int32_t offsets[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  const int m = level->machines;
  const uint32_t *node = level_node(level, index < level->count ? index : 0);
  Words loads[PADDED_MACHINES / SPAN], highest = {0};
  Reals rank = {0};
  for (int k = 0; k < m; k += SPAN) {
    const Words real = *(const Words *)offsets < m - k;
    Words load = {0};
#pragma GCC unroll 3
    for (int row = 0; row < NODE_ROWS; row++) {
      const Words times = *(const Words *)(node + row * m + k) & real;
      load += times;
      rank += __builtin_convertvector(times, Reals) * *(const Reals *)(level->weights.rows[row] + k);
    }
    highest = words_max(highest, loads[k / SPAN] = load);
    const uint32_t *own = node + side * m + k, *before = side == FRONT ? own - 1 : own + 1;
    *(Bits *)(parent->gaps + k) = to_splat_words(columns, (Words)(*(const Bits *)own - *(const Bits *)before));
  }
  int32_t bound = 0;
  for (int i = 0; i < SPAN; i++) bound = highest[i] > bound ? highest[i] : bound;
  for (int k = 0; k < m; k += SPAN) *(Bits *)(parent->leeways + k) = to_splat_words(columns, bound - loads[k / SPAN]);
  const uint32_t slack = (level->limit.most - (uint32_t)bound) >> columns->down;
  parent->set = node + set_offset(level);
  parent->alive = index < level->count && (uint32_t)bound <= level->limit.most;
  parent->most_rise = slack < (uint32_t)FULL >> columns->up ? slack << columns->up : FULL;
  parent->rank = reals_sum(rank) + level->weights.bound * (float)bound + level->weights.price * node_price(level, node);
}

/* For a vector of jobs and each parent: which children survive, and what their idle times add to the rank. This is
 * start_on_machine, measured from when the machine is free. */
OPERATOR void bound_vector(const Columns *columns, const Parent *parents, int vector, const int side, Mask *alive,
                           Lanes *restrict ranks) {
  const ptrdiff_t m = columns->shop->machines, step = side == FRONT ? 1 : -1;
  const Lanes *times = columns->times + vector * m;
  Lanes idle[PARENTS], rise[PARENTS];
#pragma GCC unroll 8
  for (int p = 0; p < PARENTS; p++) idle[p] = rise[p] = ranks[p] = (Lanes){0};
  for (ptrdiff_t k = side == FRONT ? 1 : m - 2; side == FRONT ? k < m : k >= 0; k += step) {
    const Lanes weight = lanes_splat(columns->idle_weights[k]);
#pragma GCC unroll 8
    for (int p = 0; p < PARENTS; p++) {
      idle[p] = lanes_excess(idle[p] + times[k - step], lanes_splat(parents[p].gaps[k]));
      rise[p] = lanes_max(rise[p], lanes_excess(idle[p], lanes_splat(parents[p].leeways[k])));
      ranks[p] += lanes_scale(idle[p], weight);
    }
  }
#pragma GCC unroll 8
  for (int p = 0; p < PARENTS; p++) {
    ranks[p] += lanes_scale(rise[p], lanes_splat(columns->rise_weight));
    alive[p] = lanes_at_most(rise[p], lanes_all(parents[p].most_rise));
  }
}

OPERATOR uint32_t may_place(const Level *level, const uint32_t *set, unsigned job) {
  const unsigned twin = level->course->twin[job];
  return set_has(set, job) & ((twin == job) | ~set_has(set, twin));
}

/* The surviving children of PARENTS nodes spread over the level. */
OPERATOR uint32_t sample_children(const Columns *columns, const Level *level, const int side) {
  const uint32_t spacing = level->count < PARENTS ? 1 : level->count / PARENTS;
  Parent parents[PARENTS];
  for (uint32_t p = 0; p < PARENTS; p++) read_parent(columns, level, p * spacing, side, parents + p);
  uint32_t count = 0;
  for (int vector = 0; vector < columns->vectors; vector++) {
    Mask alive[PARENTS];
    Lanes ranks[PARENTS];
    const uint32_t real = mask_bits(lanes_below(lanes_load(columns->jobs + vector * LANES), MAX_JOBS));
    bound_vector(columns, parents, vector, side, alive, ranks);
    for (int p = 0; p < PARENTS; p++)
      for (uint32_t bits = parents[p].alive ? mask_bits(alive[p]) & real : 0; bits; bits &= bits - 1)
        count += may_place(level, parents[p].set, columns->jobs[vector * LANES + __builtin_ctz(bits)]);
  }
  return count;
}

/* Idle times get half of a lane's range and the job itself the other half, so a rank stays under FULL. */
static void weigh_columns(Columns *columns, const Level *level) {
  const int m = level->machines, count = columns->vectors * LANES;
  const Weights *weights = &level->weights;
  const float *own = weights->rows[level->side];
  const float share = 0.499F / (1 + weights->bound), time_unit = ldexpf(1, columns->down - columns->up);
  columns->rank_unit = time_unit / share;
  columns->rise_weight = splat_word((uint32_t)(weights->bound * share * FULL));
  for (int k = 0; k < m; k++) columns->idle_weights[k] = splat_word((uint32_t)(own[k] * share * FULL));

  float ranks[MAX_JOBS + LANES], least = FLT_MAX;
  for (int first = 0; first < count; first += LANES) {
    float sums[LANES] = {0};
    for (int k = 0; k < m; k++) {
      const float weight = (own[k] - weights->rows[WORK][k]) * share;
      const Time *times = (const Time *)(columns->times + first / LANES * m + k);
      for (int lane = 0; lane < LANES; lane++) sums[lane] += weight * (float)times[lane];
    }
    memcpy(ranks + first, sums, sizeof sums);
  }
  const float price_weight = weights->price / columns->rank_unit;
  for (int at = 0; at < count; at++) {
    if (!set_has(level->jobs, columns->jobs[at])) continue;
    ranks[at] += price_weight * level->course->prices[level->side][columns->jobs[at]];
    least = ranks[at] < least ? ranks[at] : least;
  }
  for (int at = 0; at < count; at++) {
    const float rank = ranks[at] - least, most = FULL * 0.499F;
    columns->job_ranks[at / LANES][at % LANES] =
        set_has(level->jobs, columns->jobs[at]) ? (Time)(rank < most ? rank : most) : FULL;
  }
}

static void prepare(void *state, Level *level) {
  Columns *columns = state;
  pack_columns(columns, level);
  const Lanes front = lanes_all(sample_children(columns, level, FRONT));
  const Lanes back = lanes_all(sample_children(columns, level, BACK));
  level->side = prefer_back(front, back, lanes_all(level->side == FRONT))[0] ? BACK : FRONT;
  weigh_columns(columns, level);
}

OPERATOR void rank_side(const Columns *columns, const Level *level, uint32_t first, Shortlist *list, const int side) {
  Parent parents[PARENTS];
  uint32_t thresholds[PARENTS], any = 0, count = list->count;
  for (uint32_t p = 0; p < PARENTS; p++) {
    read_parent(columns, level, first + p, side, parents + p);
    const float room = (list->threshold - parents[p].rank) / columns->rank_unit;
    thresholds[p] = room > 0 && parents[p].alive ? (uint32_t)(room < FULL ? room : FULL) : 0;
    any |= thresholds[p];
  }
  for (int vector = 0; any && vector < columns->vectors; vector++) {
    Mask alive[PARENTS];
    Lanes idle_ranks[PARENTS];
    bound_vector(columns, parents, vector, side, alive, idle_ranks);
#pragma GCC unroll 8
    for (uint32_t p = 0; p < PARENTS; p++) {
      const Lanes ranks = lanes_add_capped(idle_ranks[p], columns->job_ranks[vector]);
      const Mask hopeful = mask_and_not(alive[p], lanes_at_most(lanes_all(thresholds[p]), ranks));
      for (uint32_t bits = mask_bits(hopeful); bits; bits &= bits - 1) {
        const int lane = __builtin_ctz(bits);
        const unsigned job = columns->jobs[vector * LANES + lane];
        list->entries[count].rank = parents[p].rank + columns->rank_unit * (float)ranks[lane];
        list->entries[count].child = (first + p) << JOB_BITS | job;
        count += may_place(level, parents[p].set, job);
      }
    }
  }
  list->count = count;
}

static void rank(const void *state, const Level *level, uint32_t first, Shortlist *list) {
  if (level->side == FRONT)
    rank_side(state, level, first, list, FRONT);
  else
    rank_side(state, level, first, list, BACK);
}

const Ranker VARIANT(flowshop_ranker) = {open_columns, prepare, rank, close_columns};

#endif
