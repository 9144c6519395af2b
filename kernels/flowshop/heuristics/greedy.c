/* NEH (Nawaz, Enscore and Ham, 1983) and iterated greedy (Ruiz and Stützle, 2007), in steps of one pass over the
 * sequence. NEH is the first rebuilding, with every job removed. */
#include <math.h>

#include "kernels/flowshop/heuristics/insertion.h"
#include "kernels/flowshop/heuristics/portfolio.h"
#include "kernels/lanes/variants.h"

enum {
  FEWEST_REMOVED = 4,
  MOST_REMOVED = 8,
  IDLE_ROUNDS = 2 /* moves that gain nothing still cross plateaus, so a descent outlasts its first idle round */
};

typedef struct {
  Tables tables;
  Sequence trial;
  uint32_t trial_cost;
  int removed[MAX_JOBS], removed_count; /* inserted from the last to the first */
  int window, idle_windows;             /* the next group of jobs to move, and how many in a row gained nothing */
  int current[MAX_JOBS];
  int64_t current_cost, best_cost; /* INT64_MAX until NEH has ended */
  double temperature;
  uint64_t random;
} Greedy;

static int compare_keys(const void *a, const void *b) {
  const uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
  return (x > y) - (x < y);
}

static void close_greedy(void *state) {
  Greedy *greedy = state;
  if (!greedy) return;
  sequence_close(&greedy->trial);
  free(greedy->tables.words);
  free(greedy);
}

static void *open_greedy(const Shop *shop, uint64_t seed) {
  Greedy *greedy = calloc(1, sizeof *greedy);
  if (!greedy || !tables_open(&greedy->tables, shop) || !sequence_open(&greedy->trial, &greedy->tables)) {
    close_greedy(greedy);
    return NULL;
  }
  const int n = shop->jobs, m = shop->machines;
  uint64_t keys[MAX_JOBS], total = 0;
  for (int job = 0; job < n; job++) {
    uint64_t length = 0;
    for (int k = 0; k < m; k++) length += shop->times[job * m + k];
    keys[job] = length * MAX_JOBS + (uint64_t)job;
    total += length;
  }
  qsort(keys, (size_t)n, sizeof *keys, compare_keys);
  for (int i = 0; i < n; i++) greedy->removed[i] = (int)(keys[i] % MAX_JOBS);
  greedy->removed_count = n;
  greedy->current_cost = greedy->best_cost = INT64_MAX;
  /* Few jobs have few neighbours, and need more heat to leave a valley. */
  greedy->temperature = fmax(0.04, 2.5 / n) * (double)total / (n * m);
  greedy->random = seed;
  return greedy;
}

static bool greedy_has_schedule(const Greedy *greedy) { return greedy->best_cost < INT64_MAX; }

/* Goes on from a schedule found elsewhere, if that beats all that this search has seen. */
static void greedy_adopt(Greedy *greedy, const int *order, int64_t cost) {
  if (!greedy_has_schedule(greedy) || cost >= greedy->best_cost) return;
  sequence_assign(&greedy->trial, order);
  greedy->trial_cost = (uint32_t)cost;
  greedy->best_cost = cost;
  greedy->removed_count = greedy->idle_windows = 0;
}

/* Keeps or drops the local optimum, as annealing does, and takes jobs out for the next. */
static void greedy_restart(Greedy *greedy) {
  Sequence *trial = &greedy->trial;
  const double loss = (double)greedy->trial_cost - (double)greedy->current_cost;
  if (loss <= 0 || loss < -greedy->temperature * log1p(-random_fraction(&greedy->random))) {
    memcpy(greedy->current, trial->order, (size_t)trial->length * sizeof *trial->order);
    greedy->current_cost = greedy->trial_cost;
  } else {
    sequence_assign(trial, greedy->current);
  }
  const int count = FEWEST_REMOVED + random_below(&greedy->random, MOST_REMOVED - FEWEST_REMOVED + 1);
  while (greedy->removed_count < count && trial->length > 0)
    greedy->removed[greedy->removed_count++] = sequence_remove(trial, random_below(&greedy->random, trial->length));
  greedy->idle_windows = 0;
}

static void greedy_step(Greedy *greedy, Record *record) {
  Sequence *trial = &greedy->trial;
  const int n = trial->tables->jobs, windows = (n + LANES - 1) / LANES;
  if (greedy->idle_windows >= windows * IDLE_ROUNDS) greedy_restart(greedy);
  if (greedy->removed_count) {
    greedy->trial_cost = insert_best(trial, greedy->removed[--greedy->removed_count], &greedy->random);
    if (greedy->removed_count) return;
  } else {
    const int window = greedy->window = (greedy->window + 1) % windows, first = window * n / windows;
    const uint32_t before = greedy->trial_cost;
    greedy->trial_cost = move_best(trial, first, (window + 1) * n / windows - first, before, &greedy->random);
    greedy->idle_windows = greedy->trial_cost < before ? 0 : greedy->idle_windows + 1;
  }
  record_offer(record, trial->order, greedy->trial_cost, greedy_has_schedule(greedy) ? "greedy" : "neh");
  if (greedy->trial_cost < greedy->best_cost) greedy->best_cost = greedy->trial_cost;
}

static bool advance(void *state, Record *record) {
  enum { CELLS_AT_ONCE = 20000 };
  Greedy *greedy = state;
  const int cells = greedy->tables.jobs * greedy->tables.machines + 100;
  greedy_adopt(greedy, record->order, record->cost);
  for (int done = 0; done < CELLS_AT_ONCE; done += cells) greedy_step(greedy, record);
  return greedy_has_schedule(greedy);
}

static void draft(void *state, Record *record) {
  Greedy *greedy = state;
  Sequence *trial = &greedy->trial;
  for (int i = greedy->removed_count - 1; i >= 0; i--) sequence_insert(trial, trial->length, greedy->removed[i]);
  record_offer(record, trial->order, sequence_makespan(trial), "neh");
  for (int i = 0; i < greedy->removed_count; i++) sequence_remove(trial, trial->length - 1);
}

const GreedyKernel VARIANT(flowshop_greedy) = {open_greedy, advance, draft, close_greedy};
