/* Branch, bound and prune for the problem that STARSOLVE_PROBLEM names, on one node and on any device. */
#ifndef STARSOLVE_PROBLEM_OPERATORS_H
#define STARSOLVE_PROBLEM_OPERATORS_H

#include "kernels/problem/tree.h"

#define TREE_NAME(part) TREE_EXPANDED(STARSOLVE_PROBLEM, part)
#define TREE_EXPANDED(name, part) TREE_JOINED(name, part)
#define TREE_JOINED(name, part) name##_##part

typedef TREE_NAME(model) TreeModel;
typedef TREE_NAME(state) TreeState;

#define TREE_IDENTITY(device) TREE_VERSION, device, sizeof(TreeModel), sizeof(TreeState)

STARSOLVE_FUNCTION const TreeModel *tree_model(const Tree *tree) { return (const TreeModel *)tree->model; }

STARSOLVE_FUNCTION void tree_replay(const TreeModel *model, const Move *path, int depth, TreeState *state) {
  memset(state, 0, sizeof *state);
  TREE_NAME(root)(model, state);
  for (int i = 0; i < depth; i++) TREE_NAME(branch)(model, state, path[i]);
}

STARSOLVE_FUNCTION Verdict tree_visit(const TreeModel *model, const TreeState *state, int64_t limit) {
  Verdict verdict = {{0, 0}, {STARSOLVE_NONE, 0}, 0};
  verdict.bound = TREE_NAME(expand)(model, state, limit, &verdict.children);
  if (verdict.bound >= limit) {
    verdict.children.set = 0;
    return verdict;
  }
  verdict.finding.cost = TREE_NAME(cost)(model, state);
#ifdef STARSOLVE_WEIGHTED
  if (verdict.finding.cost < limit) verdict.finding.weight = TREE_NAME(weight)(model, state);
#else
  verdict.finding.weight = verdict.finding.cost < limit;
#endif
  return verdict;
}

/* The stages, for a batch's node. Its states and verdicts are plain arrays. */

STARSOLVE_FUNCTION void tree_branch_node(const Tree *tree, const Batch *batch, uint32_t node) {
  const Origin origin = batch->origins[node];
  const Move *family = batch->families + (size_t)origin.family * tree->stride, *path = family + FAMILY_PATH;
  TreeState state;
  tree_replay(tree_model(tree), path, family[FAMILY_DEPTH], &state);
  TREE_NAME(branch)(tree_model(tree), &state, path[family[FAMILY_DEPTH] + origin.child]);
  ((TreeState *)batch->states)[node] = state;
}

STARSOLVE_FUNCTION void tree_bound_node(const Tree *tree, const Batch *batch, uint32_t node) {
  ((Verdict *)batch->verdicts)[node] =
      tree_visit(tree_model(tree), (const TreeState *)batch->states + node, batch->limit);
}

STARSOLVE_FUNCTION bool tree_node_survives(const Batch *batch, uint32_t node) {
  const Verdict *verdict = (const Verdict *)batch->verdicts + node;
  return verdict->children.set || verdict->finding.weight;
}

STARSOLVE_FUNCTION void tree_keep_node(const Tree *tree, const Batch *batch, uint32_t node, uint32_t place) {
  const Verdict verdict = ((const Verdict *)batch->verdicts)[node];
  const Origin origin = batch->origins[node];
  const Move *parent = batch->families + (size_t)origin.family * tree->stride;
  Move *family = batch->survivors + (size_t)place * tree->stride;
  const uint32_t end = FAMILY_PATH + (uint32_t)parent[FAMILY_DEPTH];
  for (uint32_t i = FAMILY_PATH; i < end; i++) family[i] = parent[i];
  family[end] = parent[end + origin.child];
  family[FAMILY_DEPTH] = (Move)(parent[FAMILY_DEPTH] + 1);
  tree_put_verdict(tree, family, &verdict);
}

#endif
