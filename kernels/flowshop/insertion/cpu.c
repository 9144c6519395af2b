/* A core's frontier for the insertion tree: a stack of nodes, the deepest on top. A step expands the top few, with one
 * of their loose jobs in each lane. */
#include <stddef.h>

#include "base/clock.h"
#include "kernels/flowshop/cpu/block.h"
#include "kernels/flowshop/insertion/tree.h"
#include "kernels/lanes/variants.h"
/* The operators need the lanes. */
#include "kernels/flowshop/bounds/large_jobs.h"
#include "kernels/flowshop/bounds/slack.h"

enum {
  TOGETHER = 4, /* nodes in a step, at most */
  ABSORBED = 4 * INSERTION_JOBS,
  /* A step that adds nodes of some depth has taken all that were there. */
  CAPACITY = ABSORBED + TOGETHER * INSERTION_JOBS * (INSERTION_JOBS + 1) / 2
};

/* A node that is being expanded. */
typedef struct {
  Partial node;
  int first, end;                    /* its candidates */
  uint32_t least;                    /* load so far */
  int count;                         /* of that candidate's children */
  uint64_t children[INSERTION_JOBS]; /* slack, then move; ascending */
} Parent;

/* The parents' loose jobs that do not wait for a twin. */
typedef struct {
  int count;
  Time job[INSERTION_JOBS], share[INSERTION_JOBS], first_gap[INSERTION_JOBS];
} Candidates;

typedef struct {
  Lanes tolls[INSERTION_MACHINES], crossing[INSERTION_MACHINES];
  Lanes fixed[INSERTION_JOBS * INSERTION_MACHINES];  /* [position][machine] */
  Lanes behind[INSERTION_JOBS * INSERTION_MACHINES]; /* [gap][machine], as meeting halves */
  Lanes slack[INSERTION_JOBS];                       /* by gap */
  Tables tables;
  Candidates candidates;
  Parent parents[TOGETHER]; /* the deepest first */
  int parent_count, count;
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
  memset(frontier, 0, offsetof(Frontier, stack));
  if (!tables_open(&frontier->tables, model)) {
    close_frontier(frontier);
    return "out of memory";
  }
  *opened = frontier;
  return NULL;
}

/* A parent with fewer fixed jobs than the deepest ends in jobs that take no time, which change no crossing. */
OPERATOR void pass_from_back(Frontier *frontier, const Mask *own, Lanes shares, const int parents) {
  static const uint32_t no_times[INSERTION_MACHINES];
  const int m = frontier->tables.machines, depth = frontier->parents[0].node.depth;
  const Lanes *restrict tolls = frontier->tolls;
  Lanes *restrict crossing = frontier->crossing, *restrict behind = frontier->behind + depth * m;
  for (int k = 0; k < m; k++) {
    crossing[k] = first_crossing(shares, tolls[k], lanes_all(frontier->tables.shop->tail[k]));
    behind[k] = meeting_half(crossing[k], tolls[k]);
  }
  for (int at = depth - 1; at >= 0; at--) {
    const uint32_t *times[TOGETHER];
    for (int p = 0; p < parents; p++) {
      const Partial *node = &frontier->parents[p].node;
      times[p] = at < node->depth ? frontier->tables.by_job + node->order[at] * m : no_times;
    }
    Lanes descending = {0}, *restrict fixed = frontier->fixed + at * m;
    behind -= m;
    for (int k = m - 1; k >= 0; k--) {
      const Lanes entering = crossing[k];
      Lanes time = lanes_splat(times[0][k]);
      for (int p = 1; p < parents; p++) time = lanes_select(own[p], lanes_splat(times[p][k]), time);
      fixed[k] = time;
      crossing[k] = next_crossing(entering, descending, tolls[k], time);
      behind[k] = meeting_half(crossing[k], tolls[k]);
      descending = leave_machine(descending, entering, time);
    }
  }
}

/* Tries each lane's job in each gap while it takes the crossings over the fixed job that follows the gap. What it
 * takes them over after the last gap does not matter. */
OPERATOR void pass_from_front(Frontier *frontier, Lanes shares, Lanes limit) {
  const int m = frontier->tables.machines, depth = frontier->parents[0].node.depth;
  const Lanes *restrict tolls = frontier->tolls, *restrict own = frontier->tables.picked;
  const Lanes *restrict behind = frontier->behind, *restrict fixed = frontier->fixed;
  Lanes *restrict crossing = frontier->crossing;
  for (int k = 0; k < m; k++) crossing[k] = first_crossing(shares, tolls[k], lanes_all(frontier->tables.shop->head[k]));
  for (int gap = 0; gap <= depth; gap++, behind += m, fixed += m) {
    Lanes descending = {0}, down_own = {0}, longest = {0};
    for (int k = 0; k < m; k++) {
      const Lanes entering = crossing[k];
      longest = lanes_add_max(next_crossing(entering, down_own, tolls[k], own[k]), behind[k], longest);
      down_own = leave_machine(down_own, entering, own[k]);
      crossing[k] = next_crossing(entering, descending, tolls[k], fixed[k]);
      descending = leave_machine(descending, entering, fixed[k]);
    }
    frontier->slack[gap] = lanes_excess(limit, lanes_excess(longest, shares));
  }
}

/* Fills `slack` for the candidates from `first` on, and returns their loads. */
static Lanes bound_candidates(Frontier *frontier, int first, Lanes limit) {
  const Tables *tables = &frontier->tables;
  const Candidates *candidates = &frontier->candidates;
  const Lanes share = lanes_load(candidates->share + first), first_gap = lanes_load(candidates->first_gap + first);
  Lanes shares = {0}, last_gap = {0}, *tolls = frontier->tolls;
  Mask own[TOGETHER] = {0}; /* a parent's lanes and all later ones */
  for (int p = 0; p < frontier->parent_count; p++) {
    const Partial *node = &frontier->parents[p].node;
    own[p] = lanes_at_most(lanes_all((uint32_t)frontier->parents[p].first), lanes_index());
    shares = lanes_select(own[p], lanes_all(node->shares) - share, shares);
    last_gap = lanes_select(own[p], lanes_all((uint32_t)node->depth), last_gap);
    for (int k = 0; k < tables->machines; k++) tolls[k] = lanes_select(own[p], lanes_all(node->tolls[k]), tolls[k]);
  }
  pick_times(tables, lanes_load(candidates->job + first));
  for (int k = 0; k < tables->machines; k++) tolls[k] -= shortfall(share, tables->picked[k]);
  if (frontier->parent_count == 1)
    pass_from_back(frontier, own, shares, 1);
  else if (frontier->parent_count == 2)
    pass_from_back(frontier, own, shares, 2);
  else if (frontier->parent_count == 3)
    pass_from_back(frontier, own, shares, 3);
  else
    pass_from_back(frontier, own, shares, TOGETHER);
  pass_from_front(frontier, shares, limit);
  Lanes load = {0}, *slack = frontier->slack;
  for (int gap = 0; gap <= frontier->parents[0].node.depth; gap++) {
    const Lanes here = lanes_all((uint32_t)gap);
    slack[gap] =
        lanes_select(mask_and(lanes_at_most(first_gap, here), lanes_at_most(here, last_gap)), slack[gap], (Lanes){0});
    load = add_load(load, slack[gap], tables->shop->slack_shift);
  }
  return load;
}

/* Pops as many nodes as fit in the lanes, or one that does not. */
static void take_parents(Frontier *frontier) {
  const Shop *shop = frontier->tables.shop;
  Candidates *candidates = &frontier->candidates;
  int count = frontier->parent_count = 0;
  do {
    Parent *parent = &frontier->parents[frontier->parent_count++];
    const Partial *node = &frontier->stack[--frontier->count];
    parent->node = *node;
    parent->first = count;
    parent->least = UINT32_MAX;
    for (uint64_t loose = node->loose; loose; loose &= loose - 1) {
      const int job = __builtin_ctzll(loose), gap = shop->twin[job] < 0 ? 0 : partial_first_gap(shop, node, job);
      if (gap < 0) continue;
      candidates->job[count] = (Time)job;
      candidates->share[count] = (Time)shop->share[job];
      candidates->first_gap[count++] = (Time)gap;
    }
    parent->end = count;
  } while (frontier->count && frontier->parent_count < TOGETHER &&
           count + shop->jobs - frontier->stack[frontier->count - 1].depth <= LANES);
  candidates->count = count;
}

/* Of the parent's candidates from `first` on, keeps the children of the first with the least load. */
static void choose_job(const Frontier *frontier, int first, Lanes loads, Parent *parent) {
  int lane = -1;
  for (int at = first ? 0 : parent->first; at < LANES && first + at < parent->end; at++) {
    lane = loads[at] < parent->least ? at : lane;
    parent->least = loads[at] < parent->least ? loads[at] : parent->least;
  }
  if (lane < 0) return;
  uint64_t gaps = 0, *children = parent->children;
  for (int gap = 0; parent->least && gap <= parent->node.depth; gap++)
    gaps |= (uint64_t)(frontier->slack[gap][lane] != 0) << gap;
  for (parent->count = 0; gaps; gaps &= gaps - 1) {
    const int gap = __builtin_ctzll(gaps), job = (int)frontier->candidates.job[first + lane];
    const uint64_t child = (uint64_t)frontier->slack[gap][lane] << 16 | insertion_move(job, gap);
    int at = parent->count++;
    for (; at > 0 && children[at - 1] > child; at--) children[at] = children[at - 1];
    children[at] = child;
  }
}

/* Replaces the top nodes with their children, the most promising on top. */
static void step(Frontier *frontier, uint32_t limit) {
  take_parents(frontier);
  for (int first = 0; first < frontier->candidates.count && frontier->parents[0].least; first += LANES) {
    const Lanes loads = bound_candidates(frontier, first, lanes_all(limit));
    for (int p = 0; p < frontier->parent_count; p++) choose_job(frontier, first, loads, &frontier->parents[p]);
  }
  for (int p = frontier->parent_count - 1; p >= 0; p--) {
    const Parent *parent = &frontier->parents[p];
    for (int i = 0; i < parent->count; i++) {
      frontier->stack[frontier->count] = parent->node;
      partial_insert(frontier->tables.shop, &frontier->stack[frontier->count++], (Move)parent->children[i]);
    }
  }
}

static Fault explore(void *opaque, Slice *slice) {
  enum { STEPS_PER_CLOCK_READ = 64 };
  Frontier *frontier = opaque;
  const double end = clock_seconds() + slice->seconds;
  do {
    for (int steps = 0; frontier->count && steps < STEPS_PER_CLOCK_READ; steps++) {
      if (frontier->stack[frontier->count - 1].loose) {
        step(frontier, (uint32_t)slice->limit);
        slice->nodes += (uint64_t)frontier->parent_count;
      } else {
        partial_offer(frontier->tables.shop, &frontier->stack[--frontier->count], slice);
      }
    }
  } while (frontier->count && !slice_interrupted(slice) && clock_seconds() < end);
  slice->empty = !frontier->count;
  return NULL;
}

static int compare_depths(const void *a, const void *b) {
  return ((const Partial *)a)->depth - ((const Partial *)b)->depth;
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
  qsort(frontier->stack, (size_t)frontier->count, sizeof *frontier->stack, compare_depths);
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
