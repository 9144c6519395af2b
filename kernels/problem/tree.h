/* What the library and the kernels of a user's problem share. Those are compiled into the user's program, so any
 * change here, in kernels/frontier.h or in kernels/staged.h must raise TREE_VERSION. */
#ifndef STARSOLVE_PROBLEM_TREE_H
#define STARSOLVE_PROBLEM_TREE_H

#include <string.h>

#include "kernels/staged.h"
#include "starsolve/problem.h"

enum { TREE_VERSION = 1, TREE_WIDTH = 64 };

/* The model that kernels are opened with. */
typedef struct {
  const void *model;
  const starsolve_kernels *cpu;
  int depth;
  uint32_t stride;
} Tree;

/* What a visit to a node finds under a limit. */
typedef struct {
  starsolve_children children;
  Finding finding;
  int64_t bound;
} Verdict;

/* A core's depth-first search below one family. Each array has a place for every depth. */
typedef struct {
  int base, top; /* the depths that have open children; none if `top` is the lower */
  bool fresh;    /* the state at `base` has yet to be made from the path */
  Move *path;
  starsolve_children *open;
  void *states;
} Dive;

struct starsolve_kernels {
  int version;
  DeviceKind device;
  size_t model_bytes, state_bytes;
  const StagedKernel *stages;
  /* A GPU's. */
  const FrontierKernel *frontier;
  /* A CPU's. The first visits the end of a path. The second makes up to `nodes` visits, and adds to the slice. */
  Verdict (*examine)(const Tree *tree, const Move *path, int depth, int64_t limit);
  Fault (*descend)(const Tree *tree, Dive *dive, Slice *slice, uint32_t nodes);
};

STARSOLVE_FUNCTION bool tree_has_room(const Tree *tree, int depth, starsolve_children children) {
  return depth < tree->depth && (unsigned)children.first <= STARSOLVE_MAX_FIRST_MOVE;
}

/* Lists the children after the family's path. */
STARSOLVE_FUNCTION void tree_put_children(Move *family, starsolve_children children) {
  Move *list = family + FAMILY_PATH + family[FAMILY_DEPTH], count = 0;
  for (uint64_t set = children.set; set; set &= set - 1) list[count++] = (Move)(children.first + starsolve_lowest(set));
  family[FAMILY_CHILDREN] = count;
}

/* Completes a family whose path leads to the node that was visited. */
STARSOLVE_FUNCTION void tree_put_verdict(const Tree *tree, Move *family, const Verdict *verdict) {
  tree_put_children(family, verdict->children);
  memcpy(family + tree->stride - FINDING_MOVES, &verdict->finding, sizeof verdict->finding);
  if (!verdict->children.set || tree_has_room(tree, family[FAMILY_DEPTH], verdict->children)) return;
  family[FAMILY_DEPTH] = MOVE_END;
  family[FAMILY_CHILDREN] = 0;
}

/* A family's children come from one set, so they lie within TREE_WIDTH of the lowest. */
STARSOLVE_FUNCTION starsolve_children tree_get_children(const Move *family) {
  const Move *list = family + FAMILY_PATH + family[FAMILY_DEPTH];
  starsolve_children children = {0, list[0]};
  for (int i = 1; i < family[FAMILY_CHILDREN]; i++)
    if (list[i] < children.first) children.first = list[i];
  for (int i = 0; i < family[FAMILY_CHILDREN]; i++) children.set |= UINT64_C(1) << (list[i] - children.first) % 64;
  return children;
}

#endif
