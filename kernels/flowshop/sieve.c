#include "kernels/flowshop/sieve.h"

#include <math.h>
#include <stdlib.h>

#include "base/random.h"
#include "kernels/flowshop/reference.h"
#include "kernels/lanes/scalar.h"
/* The operators need the lanes. */
#include "kernels/flowshop/operators.h"

/* The first stretches thin the children out so fast that it pays to bound them only then. */
enum { VOTERS = 128, STRETCHES_BEFORE_BOUND = 4 };

static inline int from_side(const Shop *shop, int side, int machine) {
  return side == FRONT ? machine : shop->machines - 1 - machine;
}

SieveScale sieve_scale(const Shop *shop, int side, Stretch stretch, int bits, int levels, uint8_t *job_levels) {
  uint32_t sums[MAX_JOBS], least = UINT32_MAX, most = 0;
  double total = 0;
  for (int job = 0; job < shop->jobs; job++) {
    sums[job] = 0;
    for (int k = stretch.from; k < stretch.to; k++) sums[job] += shop_times(shop, job)[from_side(shop, side, k)];
    least = sums[job] < least ? sums[job] : least;
    most = lanes_max(most, sums[job]);
    total += sums[job];
  }
  /* A few long jobs must not spread the levels thin, and the lowest level should hold no job. */
  const uint32_t range = (uint32_t)fmin(most - least, 1.75 * (total / shop->jobs - least));
  SieveScale scale = {.base = lanes_excess(least, range / (uint32_t)(levels - 1) + 1)};
  scale.span = lanes_max(least + range - scale.base, (uint32_t)levels);
  scale.factor = (UINT32_MAX >> (32 - bits)) / scale.span;
  for (int job = 0; job < shop->jobs; job++) {
    const uint32_t over = sums[job] - scale.base;
    job_levels[job] =
        (uint8_t)((uint64_t)(over < scale.span ? over : scale.span) * scale.factor * (uint32_t)levels >> bits);
  }
  return scale;
}

typedef struct {
  uint16_t specimen, job;
} Child;

/* The greedy choice of one side's stretches. */
typedef struct {
  int machines;
  int32_t *edges, *latest; /* [specimen][machine] */
  int32_t *before;         /* [job][machine]: the job's time on the earlier machines */
  int32_t *early, *late;   /* [machine][voter]: the limits on when the job may start its route */
  Child *children;         /* that pass the stretches so far, less the known survivors */
  int count, specimens;
} Election;

static bool election_open(Election *e, const Shop *shop, int side, size_t specimens) {
  const size_t n = (size_t)shop->jobs, m = (size_t)shop->machines;
  *e = (Election){.machines = shop->machines,
                  .edges = malloc((2 * specimens + n + 2 * VOTERS) * m * sizeof *e->edges),
                  .children = malloc((specimens * n + 1) * sizeof *e->children)};
  if (!e->edges || !e->children) return false;
  e->latest = e->edges + specimens * m;
  e->before = e->latest + specimens * m;
  e->early = e->before + n * m;
  e->late = e->early + VOTERS * m;
  for (int job = 0; job < shop->jobs; job++)
    for (int k = 0, sum = 0; k < shop->machines; sum += (int)shop_times(shop, job)[from_side(shop, side, k++)])
      e->before[job * shop->machines + k] = sum;
  return true;
}

static void enrol(Election *e, const Shop *shop, int side, uint32_t most, const ReferenceNode *node) {
  const int specimen = e->specimens++;
  for (int i = 0; i < shop->machines; i++) {
    const int k = from_side(shop, side, i);
    e->edges[specimen * shop->machines + i] = (int32_t)node->edge[side][k];
    e->latest[specimen * shop->machines + i] = (int32_t)latest_start(most, node->work[k], node->edge[!side][k]);
  }
  int count = e->count;
  for (int job = 0; job < shop->jobs; job++) {
    e->children[count] = (Child){(uint16_t)specimen, (uint16_t)job};
    count += !node->placed[job];
  }
  e->count = count;
}

static inline int32_t earliest(const Election *e, Child child, int k) {
  return e->edges[child.specimen * e->machines + k] - e->before[child.job * e->machines + k];
}

static inline int32_t latest(const Election *e, Child child, int k) {
  return e->latest[child.specimen * e->machines + k] - e->before[child.job * e->machines + k];
}

/* The stretch that rules out the most of some random children. */
static Stretch elect(Election e, uint64_t *seed) {
  for (int voter = 0; voter < VOTERS; voter++) {
    const Child child = e.children[random_below(seed, e.count)];
    for (int k = 0; k < e.machines; k++) {
      e.early[k * VOTERS + voter] = earliest(&e, child, k);
      e.late[k * VOTERS + voter] = latest(&e, child, k);
    }
  }
  Stretch best = {0, 1};
  int most = 0;
  for (int to = 1; to < e.machines; to++)
    for (int from = 0; from < to; from++) {
      const int32_t *early = &e.early[from * VOTERS], *late = &e.late[to * VOTERS];
      int votes = 0;
      for (int voter = 0; voter < VOTERS; voter++) votes += early[voter] > late[voter];
      if (votes <= most) continue;
      most = votes;
      best = (Stretch){from, to};
    }
  return best;
}

/* These two return how many children are left. */
static int drop_ruled_out(Election e, Stretch stretch) {
  int kept = 0;
  for (int i = 0; i < e.count; i++) {
    const Child child = e.children[kept] = e.children[i];
    kept += earliest(&e, child, stretch.from) <= latest(&e, child, stretch.to);
  }
  return kept;
}

static int drop_survivors(Election e) {
  int kept = 0;
  for (int i = 0; i < e.count; i++) {
    const Child child = e.children[kept] = e.children[i];
    int32_t start = 0;
    bool late = false;
    for (int k = 0; k < e.machines; k++) {
      start = earliest(&e, child, k) > start ? earliest(&e, child, k) : start;
      late |= start > latest(&e, child, k);
    }
    kept += late;
  }
  return kept;
}

/* The vote is noisy, so one poor stretch does not end the choice. */
static void choose_stretches(Election *e, double least_gain, Sieve *sieve) {
  const int specimens = e->specimens ? e->specimens : 1;
  uint64_t seed = 1;
  *sieve = (Sieve){.unscheduled = (double)e->count / specimens};
  sieve->passing = sieve->unscheduled;
  for (int tried = 0, poor = 0; sieve->count < SIEVE_STRETCHES && poor < 2; tried++) {
    if (tried == STRETCHES_BEFORE_BOUND) e->count = drop_survivors(*e);
    if (!e->count) return;
    const Stretch stretch = elect(*e, &seed);
    const int left = drop_ruled_out(*e, stretch);
    const double gain = (double)(e->count - left) / specimens;
    e->count = left;
    poor += gain < least_gain;
    if (gain < least_gain) continue;
    sieve->stretches[sieve->count++] = stretch;
    sieve->passing -= gain;
  }
}

bool sieve_choose(const Shop *shop, int64_t limit, const Families *specimens, double least_gain, Sieve sieves[2]) {
  const int sides = shop->forward ? 1 : 2, count = (int)specimens->count;
  Election elections[2] = {0};
  bool ready = true;
  for (int side = FRONT; side < sides; side++) ready &= election_open(&elections[side], shop, side, specimens->count);
  for (int i = 0; ready && i < count; i++) {
    const Move *family = specimens->moves + (size_t)i * shop_stride(shop);
    ReferenceNode node;
    const int depth = family[FAMILY_DEPTH], children = family[FAMILY_CHILDREN];
    reference_replay(shop, family + FAMILY_PATH, depth + (children > 0), &node);
    for (int side = FRONT; side < sides; side++)
      if (!children || family[FAMILY_PATH + depth] % 2 == side)
        enrol(&elections[side], shop, side, (uint32_t)limit - 1, &node);
  }
  sieves[BACK] = (Sieve){0};
  for (int side = FRONT; side < sides; side++) {
    if (ready) choose_stretches(&elections[side], least_gain, &sieves[side]);
    free(elections[side].edges);
    free(elections[side].children);
  }
  return ready;
}
