/* A user's problem on the stacks of kernels/cuda: in a step, each thread of a warp makes and visits one node. */
#ifndef STARSOLVE_PROBLEM_CUDA_EXPLORE_CUH
#define STARSOLVE_PROBLEM_CUDA_EXPLORE_CUH

#include "kernels/cuda/balance.cuh"
#include "kernels/problem/operators.h"

namespace {

/* Costs are never negative, and CUDA's atomics know this type. */
using TreeLimit = unsigned long long;

enum { TREE_BLOCK_WARPS = 4, TREE_STEPS_PER_LOOK = 4, TREE_STATE_ROWS = (sizeof(TreeState) + 15) / sizeof(uint4) };

/* An entry's first row is its summary, its first move and its set of children. The state and the path follow. */
struct TreeStacks {
  Tree tree; /* with the model in the GPU's memory */
  int rows;
  static constexpr int path_row = 1 + TREE_STATE_ROWS;

  uint32_t warps;
  uint4 *pool;
  uint32_t *heights;
  SharedWords<TreeLimit> *control;
  Move *paths; /* of the solutions, each with room for MOVE_END */
  int64_t *costs;

  __device__ uint4 *stack(uint32_t warp) const { return pool + (size_t)warp * WARP * tree.depth * rows; }
  __device__ Entry entry(uint4 *stack, uint32_t index) const { return entry_at(stack, rows, index); }
  __device__ Move &move(Entry entry, uint32_t depth) const { return entry.move(path_row, depth); }
  __device__ uint32_t stride() const { return tree.stride; }
};

struct TreeWarp {
  uint4 *stack;
  TreeLimit limit;
  unsigned long long solutions; /* this thread's alone */
  uint32_t height, nodes;
  Goal goal;
  bool surplus, reported;
};

DEVICE void tree_load(Entry entry, TreeState &state) {
  uint4 rows[TREE_STATE_ROWS];
#pragma unroll
  for (int i = 0; i < TREE_STATE_ROWS; i++) rows[i] = entry.row(1 + i);
  memcpy(&state, rows, sizeof state);
}

DEVICE void tree_store(Entry entry, uint32_t depth, starsolve_children children, const TreeState &state) {
  uint4 rows[TREE_STATE_ROWS] = {};
  memcpy(rows, &state, sizeof state);
  entry.row(0) = {summarise(depth, 0, __popcll(children.set)), (uint32_t)children.first, (uint32_t)children.set,
                  (uint32_t)(children.set >> 32)};
#pragma unroll
  for (int i = 0; i < TREE_STATE_ROWS; i++) entry.row(1 + i) = rows[i];
}

DEVICE Move tree_nth_child(uint4 head, uint32_t index) {
  const uint32_t low = __popc(head.z);
  const bool high = index >= low;
  return (Move)(head.y + 32 * high + nth_bit(high ? head.w : head.z, high ? index - low : index));
}

/* Deals the families out to the stacks, one thread to each. Every stack gets at most WARP. */
__global__ void tree_absorb(const __grid_constant__ TreeStacks stacks, const Move *families, uint32_t count) {
  const uint32_t index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < stacks.warps) stacks.heights[index] = (count + stacks.warps - 1 - index) / stacks.warps;
  if (index >= count) return;
  const Move *family = families + (size_t)index * stacks.stride(), *path = family + FAMILY_PATH;
  const Entry entry = stacks.entry(stacks.stack(index % stacks.warps), index / stacks.warps);
  TreeState state;
  tree_replay(tree_model(&stacks.tree), path, family[FAMILY_DEPTH], &state);
  tree_store(entry, family[FAMILY_DEPTH], tree_get_children(family), state);
  for (uint32_t d = 0; d < family[FAMILY_DEPTH]; d++) stacks.move(entry, d) = path[d];
}

DEVICE void write_family(const TreeStacks &stacks, Entry entry, Move *family) {
  const uint4 head = entry.row(0);
  family[FAMILY_DEPTH] = (Move)depth_of(head.x);
  family[FAMILY_CHILDREN] = (Move)children_of(head.x);
  Move *out = family + FAMILY_PATH;
  for (uint32_t d = 0; d < depth_of(head.x); d++) *out++ = stacks.move(entry, d);
  for (uint32_t i = 0; i < children_of(head.x); i++) *out++ = tree_nth_child(head, i);
}

__device__ __noinline__ void tree_take_solution(const TreeStacks &stacks, Goal goal, Entry parent, uint32_t depth,
                                                Move last, int64_t cost) {
  /* A negative cost breaks the rules, which the host will say. */
  const TreeLimit limit = cost < 0 ? 0 : (TreeLimit)cost;
  if (goal == GOAL_IMPROVE && atomicMin(&stacks.control->limit, limit) <= limit && cost >= 0) return;
  const uint32_t place = atomicAdd(&stacks.control->reported, 1);
  Move *path = stacks.paths + (size_t)place * (stacks.tree.depth + 1);
  for (uint32_t d = 0; d + 1 < depth; d++) path[d] = stacks.move(parent, d);
  path[depth - 1] = last;
  path[depth] = MOVE_END;
  stacks.costs[place] = cost;
}

DEVICE void tree_step(const TreeStacks &stacks, TreeWarp &warp) {
  const Pick pick = pop_children(stacks, warp);
  warp.surplus = warp.height > 0;
  const uint4 head = pick.parent.row(0);
  TreeState state;
  tree_load(pick.parent, state);
  const uint32_t index = children_of(head.x) - 1 - pick.rank, depth = depth_of(head.x) + 1;
  const Move move = tree_nth_child(head, index);
  __syncwarp();
  if (warp_lane() == WARP - 1 && index) pick.parent.summary() = summarise(depth - 1, 0, index);

  Verdict verdict = {};
  if (pick.live) {
    TREE_NAME(branch)(tree_model(&stacks.tree), &state, move);
    verdict = tree_visit(tree_model(&stacks.tree), &state, (int64_t)warp.limit);
  }
  warp.nodes += __popc(__ballot_sync(WHOLE_WARP, pick.live));
  warp.solutions += verdict.finding.weight;
  const bool reports = verdict.finding.weight && warp.goal != GOAL_COUNT;
  if (reports) tree_take_solution(stacks, warp.goal, pick.parent, depth, move, verdict.finding.cost);
  warp.reported = __any_sync(WHOLE_WARP, reports);

  const bool keep = verdict.children.set && tree_has_room(&stacks.tree, (int)depth, verdict.children);
  if (verdict.children.set && !keep) stacks.control->faulty = 1;
  const uint32_t kept = __ballot_sync(WHOLE_WARP, keep);
  warp.height += __popc(kept);
  /* The first lane had the deepest parent, and goes on top. */
  const Entry entry = stacks.entry(warp.stack, keep ? warp.height - 1 - warp_rank(kept) : 0);
  __syncwarp();
  if (keep) tree_store(entry, depth, verdict.children, state);
  copy_rows(pick.parent, entry, stacks.path_row, path_end(stacks, depth - 1), keep);
  if (keep) stacks.move(entry, depth - 1) = move;
  __syncwarp();
}

__global__ void __launch_bounds__(TREE_BLOCK_WARPS *WARP)
    tree_explore(const __grid_constant__ TreeStacks stacks, Goal goal, long long cycles) {
  const long long deadline = clock64() + cycles;
  const uint32_t self = blockIdx.x * TREE_BLOCK_WARPS + __shfl_sync(WHOLE_WARP, threadIdx.x / WARP, 0);
  TreeWarp warp = {};
  warp.stack = stacks.stack(self);
  warp.goal = goal;
  run_warp(stacks, warp, self, deadline, TREE_STEPS_PER_LOOK, [&] { tree_step(stacks, warp); });
  for (int step = 1; step < WARP; step *= 2) warp.solutions += __shfl_xor_sync(WHOLE_WARP, warp.solutions, step);
  if (warp_lane() == 0 && warp.solutions) atomicAdd(&stacks.control->solutions, warp.solutions);
}

}  // namespace

#endif
