/* A user's problem on a core: only the loops over nodes. The library does the rest. */
#ifndef STARSOLVE_PROBLEM_CPU_H
#define STARSOLVE_PROBLEM_CPU_H

#include "kernels/problem/operators.h"

static Verdict tree_examine(const Tree *tree, const Move *path, int depth, int64_t limit) {
  TreeState state;
  tree_replay(tree_model(tree), path, depth, &state);
  return tree_visit(tree_model(tree), &state, limit);
}

static void tree_take_solution(Slice *slice, Move *path, int depth, Finding finding) {
  slice->solutions += finding.weight;
  if (slice->goal == GOAL_COUNT) return;
  path[depth] = MOVE_END;
  slice->report(slice->context, path, finding.cost);
  if (slice->goal == GOAL_IMPROVE) slice->limit = finding.cost;
}

static Fault tree_descend(const Tree *tree, Dive *dive, Slice *slice, uint32_t nodes) {
  const TreeModel *model = tree_model(tree);
  TreeState *states = (TreeState *)dive->states;
  starsolve_children *open = dive->open;
  Move *path = dive->path;
  const int base = dive->base;
  int top = dive->top;
  uint32_t left = nodes;
  if (dive->fresh) tree_replay(model, path, base, &states[base]);
  dive->fresh = false;
  while (top >= base) {
    if (!open[top].set) {
      top--;
      continue;
    }
    if (!left) break;
    left--;
    const int move = open[top].first + starsolve_lowest(open[top].set);
    open[top].set &= open[top].set - 1;
    path[top] = (Move)move;
    TreeState state = states[top];
    TREE_NAME(branch)(model, &state, move);
    const Verdict verdict = tree_visit(model, &state, slice->limit);
    if (verdict.finding.weight) tree_take_solution(slice, path, top + 1, verdict.finding);
    if (!verdict.children.set) continue;
    if (!tree_has_room(tree, ++top, verdict.children)) return PROBLEM_RULE_BROKEN;
    states[top] = state;
    open[top] = verdict.children;
  }
  dive->top = top;
  slice->nodes += nodes - left;
  return NULL;
}

/* A core's workspace is the tree itself. */
static Fault tree_open(const void *tree, uint32_t most_nodes, void *stream, void **workspace) {
  (void)most_nodes, (void)stream;
  *workspace = (void *)tree;
  return NULL;
}

static Fault tree_branch(void *tree, const Batch *batch) {
  for (uint32_t node = 0; node < batch->nodes; node++) tree_branch_node((const Tree *)tree, batch, node);
  return NULL;
}

static Fault tree_bound(void *tree, const Batch *batch) {
  for (uint32_t node = 0; node < batch->nodes; node++) tree_bound_node((const Tree *)tree, batch, node);
  return NULL;
}

static Fault tree_prune(void *tree, const Batch *batch) {
  uint32_t count = 0;
  for (uint32_t node = 0; node < batch->nodes; node++)
    if (tree_node_survives(batch, node)) tree_keep_node((const Tree *)tree, batch, node, count++);
  *batch->survivor_count = count;
  return NULL;
}

static void tree_close(void *tree) { (void)tree; }

static const StagedKernel tree_stages = {tree_open, {tree_branch, tree_bound, tree_prune}, tree_close};

#endif
