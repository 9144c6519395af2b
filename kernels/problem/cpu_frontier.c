/* A core's frontier for a user's problem: a stack of families, and a dive below the one that it took last. */
#include "kernels/problem/cpu_frontier.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "kernels/problem/tree.h"

/* A dive is put back as a family for each depth, none above the family that it began at. So the stack holds what was
 * absorbed, and then at most one family for each depth. */
enum { MOST_ABSORBED = 32, STATE_ALIGNMENT = 64 };

/* Between two looks at the clock. */
static const double LAP_SECONDS = 2e-5;

typedef struct {
  const Tree *tree;
  Dive dive;
  Move *families;
  uint32_t count;
  uint32_t lap; /* in nodes, whose cost only the problem knows */
} Frontier;

static Move *family_at(const Frontier *frontier, uint32_t index) {
  return frontier->families + (size_t)index * frontier->tree->stride;
}

static bool is_diving(const Frontier *frontier) { return frontier->dive.top >= frontier->dive.base; }

static void close_frontier(void *opaque) {
  Frontier *frontier = opaque;
  free(frontier->dive.path);
  free(frontier->dive.open);
  free(frontier->dive.states);
  free(frontier->families);
  free(frontier);
}

static Fault open_frontier(const void *model, void *stream, void **opened) {
  (void)stream;
  const Tree *tree = model;
  const size_t depths = (size_t)tree->depth + 1, blocks = depths * tree->cpu->state_bytes / STATE_ALIGNMENT + 1;
  Frontier *frontier = malloc(sizeof *frontier);
  if (!frontier) return "out of memory";
  *frontier = (Frontier){.tree = tree,
                         .dive = {.top = -1,
                                  .path = calloc(depths, sizeof(Move)),
                                  .open = calloc(depths, sizeof(starsolve_children)),
                                  .states = aligned_alloc(STATE_ALIGNMENT, blocks * STATE_ALIGNMENT)},
                         .families = calloc(MOST_ABSORBED + depths, tree->stride * sizeof(Move)),
                         .lap = 1};
  if (!frontier->dive.path || !frontier->dive.open || !frontier->dive.states || !frontier->families) {
    close_frontier(frontier);
    return "out of memory";
  }
  *opened = frontier;
  return NULL;
}

static Fault absorb(void *opaque, const Families *families, uint32_t *taken) {
  Frontier *frontier = opaque;
  const size_t stride = frontier->tree->stride;
  *taken = frontier->count = families->count < MOST_ABSORBED ? families->count : MOST_ABSORBED;
  memcpy(frontier->families, families->moves + (families->count - *taken) * stride, *taken * stride * sizeof(Move));
  frontier->dive.top = -1;
  return NULL;
}

static void begin_dive(Frontier *frontier) {
  const Move *family = family_at(frontier, --frontier->count);
  Dive *dive = &frontier->dive;
  dive->base = dive->top = family[FAMILY_DEPTH];
  dive->fresh = true;
  dive->open[dive->base] = tree_get_children(family);
  memcpy(dive->path, family + FAMILY_PATH, (size_t)dive->base * sizeof(Move));
}

static void end_dive(Frontier *frontier) {
  Dive *dive = &frontier->dive;
  for (int depth = dive->base; depth <= dive->top; depth++) {
    if (!dive->open[depth].set) continue;
    Move *family = family_at(frontier, frontier->count++);
    family[FAMILY_DEPTH] = (Move)depth;
    memcpy(family + FAMILY_PATH, dive->path, (size_t)depth * sizeof(Move));
    tree_put_children(family, dive->open[depth]);
  }
  dive->top = -1;
}

static Fault explore(void *opaque, Slice *slice) {
  Frontier *frontier = opaque;
  double now = clock_seconds();
  const double deadline = now + slice->seconds;
  slice->empty = !is_diving(frontier) && !frontier->count;
  while (!slice->empty) {
    if (!is_diving(frontier)) begin_dive(frontier);
    const Fault fault = frontier->tree->cpu->descend(frontier->tree, &frontier->dive, slice, frontier->lap);
    if (fault) return fault;
    slice->empty = !is_diving(frontier) && !frontier->count;
    const double start = now;
    now = clock_seconds();
    if (now - start > 2 * LAP_SECONDS) frontier->lap = (frontier->lap + 1) / 2;
    if (now - start < LAP_SECONDS && is_diving(frontier)) frontier->lap *= 2;
    if (now >= deadline || slice_interrupted(slice)) break;
  }
  return NULL;
}

/* Moves every second child to `given`, or all of them. `turn` carries the alternation from family to family. */
static void part(Move *family, bool all, uint32_t *turn, Move *given) {
  const size_t end = FAMILY_PATH + (size_t)family[FAMILY_DEPTH], children = family[FAMILY_CHILDREN];
  memcpy(given, family, end * sizeof(Move));
  given[FAMILY_CHILDREN] = family[FAMILY_CHILDREN] = 0;
  for (size_t i = 0; i < children; i++) {
    Move *to = all || ++*turn % 2 ? given : family;
    to[end + to[FAMILY_CHILDREN]++] = family[end + i];
  }
}

static Fault cut(void *opaque, Share share, Families *families, bool *empty) {
  Frontier *frontier = opaque;
  const size_t stride = frontier->tree->stride;
  end_dive(frontier);
  /* The first child is given and the second is kept, so only a lone one needs care. */
  const bool lone = frontier->count == 1 && frontier->families[FAMILY_CHILDREN] == 1;
  const uint32_t most = share == SHARE_LITTLE ? 1 : families->capacity;
  uint32_t kept = 0, turn = lone;
  families->count = 0;
  for (uint32_t i = 0; i < frontier->count; i++) {
    Move *family = family_at(frontier, i), *given = families->moves + families->count * stride;
    if (families->count < most) {
      part(family, share == SHARE_ALL, &turn, given);
      families->count += given[FAMILY_CHILDREN] > 0;
    }
    if (family[FAMILY_CHILDREN]) memmove(family_at(frontier, kept++), family, stride * sizeof(Move));
  }
  frontier->count = kept;
  *empty = !kept;
  return NULL;
}

const FrontierKernel tree_cpu_frontier = {open_frontier, absorb, explore, cut, close_frontier};
