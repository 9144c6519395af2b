/* A core's frontier for the insertion tree: a stack of nodes, expanded one at a time with a loose job in each lane. */
#include "base/clock.h"
#include "kernels/flowshop/cpu/block.h"
#include "kernels/flowshop/insertion/tree.h"
#include "kernels/lanes/variants.h"
/* The operators need the lanes. */
#include "kernels/flowshop/bounds/large_jobs.h"
#include "kernels/flowshop/bounds/slack.h"

enum {
  ABSORBED = 4 * INSERTION_JOBS,
  /* Each depth adds one node's children at most. */
  CAPACITY = ABSORBED + INSERTION_JOBS * (INSERTION_JOBS + 1) / 2
};

typedef struct {
  Lanes tolls[INSERTION_MACHINES], crossing[INSERTION_MACHINES];
  Lanes behind[INSERTION_JOBS * INSERTION_MACHINES]; /* [gap][machine], as meeting halves */
  Lanes slack[INSERTION_JOBS];                       /* by gap */
  Tables tables;
  int count;
  Partial stack[CAPACITY];
} Frontier;

static void close_frontier(void *opaque) {
  Frontier *frontier = opaque;
  tables_close(&frontier->tables);
  free(frontier);
}

static Fault open_frontier(const void *model, void *stream, void **opened) {
  (void)stream;
  Frontier *frontier = aligned_alloc(_Alignof(Frontier), sizeof *frontier);
  if (!frontier) return "out of memory";
  frontier->count = 0;
  if (!tables_open(&frontier->tables, model)) {
    close_frontier(frontier);
    return "out of memory";
  }
  *opened = frontier;
  return NULL;
}

OPERATOR void pass_from_back(Frontier *frontier, const Partial *node, Lanes shares) {
  const int m = frontier->tables.machines;
  const Lanes *restrict tolls = frontier->tolls;
  Lanes *restrict crossing = frontier->crossing, *restrict behind = frontier->behind + node->depth * m;
  for (int k = 0; k < m; k++) {
    crossing[k] = first_crossing(shares, tolls[k], lanes_all(frontier->tables.shop->tail[k]));
    behind[k] = meeting_half(crossing[k], tolls[k]);
  }
  for (int at = node->depth - 1; at >= 0; at--) {
    const uint32_t *times = frontier->tables.by_job + node->order[at] * m;
    Lanes descending = {0};
    behind -= m;
    for (int k = m - 1; k >= 0; k--) {
      const Lanes time = lanes_splat(times[k]), before = crossing[k];
      crossing[k] = next_crossing(before, descending, tolls[k], time);
      behind[k] = meeting_half(crossing[k], tolls[k]);
      descending = leave_machine(descending, before, time);
    }
  }
}

/* Tries each lane's job in each gap while it takes the crossings over the fixed job that follows the gap. */
OPERATOR void pass_from_front(Frontier *frontier, const Partial *node, Lanes shares, Lanes limit) {
  const int m = frontier->tables.machines;
  const Lanes *restrict tolls = frontier->tolls, *restrict own = frontier->tables.picked;
  const Lanes *restrict behind = frontier->behind;
  Lanes *restrict crossing = frontier->crossing;
  for (int k = 0; k < m; k++) crossing[k] = first_crossing(shares, tolls[k], lanes_all(frontier->tables.shop->head[k]));
  for (int gap = 0; gap <= node->depth; gap++, behind += m) {
    const uint32_t *times = frontier->tables.by_job + (gap < node->depth ? node->order[gap] : 0) * m;
    Lanes descending = {0}, down_own = {0}, longest = {0};
    for (int k = 0; k < m; k++) {
      const Lanes time = lanes_splat(times[k]), before = crossing[k];
      longest = lanes_add_max(next_crossing(before, down_own, tolls[k], own[k]), behind[k], longest);
      down_own = leave_machine(down_own, before, own[k]);
      crossing[k] = next_crossing(before, descending, tolls[k], time);
      descending = leave_machine(descending, before, time);
    }
    frontier->slack[gap] = lanes_excess(limit, lanes_excess(longest, shares));
  }
}

/* The loose jobs that do not wait for a twin. */
typedef struct {
  int count;
  Time job[INSERTION_JOBS], share[INSERTION_JOBS], first_gap[INSERTION_JOBS];
} Candidates;

/* Fills `slack` for the candidates from `first` on, and returns their loads. */
OPERATOR Lanes bound_candidates(Frontier *frontier, const Partial *node, const Candidates *candidates, int first,
                                Lanes limit) {
  const Tables *tables = &frontier->tables;
  const Lanes share = lanes_load(candidates->share + first), first_gap = lanes_load(candidates->first_gap + first);
  const Lanes shares = lanes_all(node->shares) - share;
  pick_times(tables, lanes_load(candidates->job + first));
  for (int k = 0; k < tables->machines; k++)
    frontier->tolls[k] = lanes_all(node->tolls[k]) - shortfall(share, tables->picked[k]);
  pass_from_back(frontier, node, shares);
  pass_from_front(frontier, node, shares, limit);
  Lanes load = {0}, *slack = frontier->slack;
  for (int gap = 0; gap <= node->depth; gap++) {
    slack[gap] = lanes_select(lanes_at_most(first_gap, lanes_all((uint32_t)gap)), slack[gap], (Lanes){0});
    load = add_load(load, slack[gap], tables->shop->slack_shift);
  }
  return load;
}

/* Replaces the top node with its children, the most promising on top. */
static void expand(Frontier *frontier, uint32_t limit) {
  const Shop *shop = frontier->tables.shop;
  Partial *node = &frontier->stack[frontier->count - 1];
  Candidates candidates = {0};
  for (uint64_t loose = node->loose; loose; loose &= loose - 1) {
    const int job = __builtin_ctzll(loose), gap = shop->twin[job] < 0 ? 0 : partial_first_gap(shop, node, job);
    if (gap < 0) continue;
    candidates.job[candidates.count] = (Time)job;
    candidates.share[candidates.count] = (Time)shop->share[job];
    candidates.first_gap[candidates.count++] = (Time)gap;
  }

  uint32_t least = UINT32_MAX;
  uint64_t children[INSERTION_JOBS]; /* slack, then move; ascending */
  int count = 0;
  for (int first = 0; first < candidates.count && least; first += LANES) {
    const Lanes loads = bound_candidates(frontier, node, &candidates, first, lanes_all(limit));
    const Lanes ease = lanes_select(lanes_below(lanes_index(), (uint32_t)(candidates.count - first)),
                                    lanes_all(MAX_LOAD) - loads, (Lanes){0});
    const int lane = __builtin_ctz(mask_bits(lanes_equal(ease, lanes_all(lanes_largest(ease)))));
    if (loads[lane] >= least) continue;
    least = loads[lane];
    count = 0;
    for (int gap = 0; least && gap <= node->depth; gap++) {
      const uint64_t slack = frontier->slack[gap][lane];
      if (!slack) continue;
      const uint64_t child = slack << 16 | insertion_move((int)candidates.job[first + lane], gap);
      int at = count++;
      for (; at > 0 && children[at - 1] > child; at--) children[at] = children[at - 1];
      children[at] = child;
    }
  }
  for (int i = count - 1; i >= 0; i--) {
    if (i > 0) node[i] = *node;
    partial_insert(shop, node + i, (Move)children[i]);
  }
  frontier->count += count - 1;
}

static Fault explore(void *opaque, Slice *slice) {
  enum { STEPS_PER_CLOCK_READ = 64 };
  Frontier *frontier = opaque;
  const double end = clock_seconds() + slice->seconds;
  do {
    for (int step = 0; frontier->count && step < STEPS_PER_CLOCK_READ; step++) {
      if (frontier->stack[frontier->count - 1].loose) {
        expand(frontier, (uint32_t)slice->limit);
        slice->nodes++;
      } else {
        partial_offer(frontier->tables.shop, &frontier->stack[--frontier->count], slice);
      }
    }
  } while (frontier->count && !slice_interrupted(slice) && clock_seconds() < end);
  slice->empty = !frontier->count;
  return NULL;
}

static Fault absorb(void *opaque, const Families *families, uint32_t *taken) {
  Frontier *frontier = opaque;
  const Shop *shop = frontier->tables.shop;
  frontier->count = 0;
  for (*taken = 0; *taken < families->count && frontier->count + INSERTION_JOBS <= ABSORBED; ++*taken) {
    const Move *family = families->moves + (size_t)(families->count - 1 - *taken) * shop_stride(shop);
    Partial parent;
    partial_replay(shop, family + FAMILY_PATH, family[FAMILY_DEPTH], &parent);
    for (int i = 0; i < family[FAMILY_CHILDREN]; i++) {
      frontier->stack[frontier->count] = parent;
      partial_insert(shop, &frontier->stack[frontier->count++], family[FAMILY_PATH + parent.depth + i]);
    }
  }
  return NULL;
}

/* Gives each node as a family of its own. A part share is every second node from the bottom. */
static Fault cut(void *opaque, Share share, Families *families, bool *empty) {
  Frontier *frontier = opaque;
  int kept = 0;
  families->count = 0;
  for (int at = 0; at < frontier->count; at++) {
    const Partial *node = &frontier->stack[at];
    const bool wanted = share == SHARE_ALL || (at % 2 == 0 && 2 * at + 1 < frontier->count);
    if (!wanted || families->count == families->capacity) {
      frontier->stack[kept++] = *node;
      continue;
    }
    Move *family = families->moves + (size_t)families->count++ * shop_stride(frontier->tables.shop);
    family[FAMILY_DEPTH] = (Move)(node->depth - 1);
    family[FAMILY_CHILDREN] = 1;
    memcpy(family + FAMILY_PATH, node->path, (size_t)node->depth * sizeof(Move));
  }
  frontier->count = kept;
  *empty = !kept;
  return NULL;
}

const FrontierKernel VARIANT(insertion_frontier) = {open_frontier, absorb, explore, cut, close_frontier};
