/* One step of a warp: it makes the top WARP children of its stack, bounds their children, and pushes those of them
 * that keep any. On the side that a node's last move did not use, no job can come next that could not at its parent,
 * so the node inherits that set. On the other side a sieve leaves it as few. */
#ifndef STARSOLVE_CUDA_STEP_CUH
#define STARSOLVE_CUDA_STEP_CUH

#include "kernels/flowshop/cuda/costly.cuh"
#include "kernels/flowshop/cuda/pace.cuh"
#include "kernels/flowshop/cuda/sift.cuh"
#include "kernels/flowshop/cuda/trials.cuh"

struct Warp {
  uint4 *stack;
  TimeTable table;
  const uint32_t *sieve;
  JobSets sets, all_sets; /* this lane's, and the first lane's */
  uint32_t height, roof, limit, nodes;
  Goal goal;
  bool surplus;  /* the last step left entries untouched */
  bool reported; /* it may have stored solutions */
};

/* Returns the parent's survivor of that index. Leaves in `sets` the other unscheduled jobs, and those that are not
 * ruled out on the opposite side. */
DEVICE uint32_t take_job(const Stacks &stacks, Entry parent, uint32_t index, uint32_t side, JobSets sets) {
  uint32_t word = 0, bits = 0, skip = 0;
  /* Each row is loaded a turn early, the first of them beside the node's. The path follows the last. */
  uint4 next = parent.row(stacks.set_row);
#pragma unroll 1
  for (int w = 0; w < stacks.set_words; w++) {
    const uint4 row = next;
    next = parent.row(stacks.set_row + w + 1);
    sets.unscheduled(w) = row.x;
    sets.alive(side ^ 1, w) = row.z;
    /* Past its word, the index wraps to a huge number. */
    if (index < (uint32_t)__popc(row.y)) word = w, bits = row.y, skip = index;
    index -= __popc(row.y);
  }
  const uint32_t bit = nth_bit(bits, skip);
  sets.unscheduled(word) ^= 1U << bit;
  sets.alive(side ^ 1, word) &= ~(1U << bit);
  return word * 32 + bit;
}

DEVICE void take_solution(const Stacks &stacks, Goal goal, Entry parent, Move last, uint32_t makespan) {
  Control *control = stacks.control;
  if (goal == GOAL_IMPROVE && atomicMin(&control->limit, makespan) <= makespan) return;
  Move *path = stacks.solutions + (size_t)atomicAdd(&control->reported, 1) * (stacks.jobs + 2);
  for (int depth = 0; depth + 1 < stacks.jobs; depth++) path[depth] = stacks.move(parent, depth);
  path[stacks.jobs - 1] = last;
  path[stacks.jobs] = (Move)makespan;
  path[stacks.jobs + 1] = (Move)(makespan >> 16);
}

/* The unscheduled jobs of this word whose twins are unscheduled too. */
DEVICE uint32_t waiting_twins(const Stacks &stacks, JobSets sets, int word) {
  uint32_t waiting = 0;
  for (uint32_t bits = sets.unscheduled(word); bits; bits &= bits - 1) {
    const int twin = stacks.twins[word * 32 + __ffs(bits) - 1];
    if (twin >= 0 && sets.unscheduled(twin / 32) >> twin % 32 & 1) waiting |= bits & -bits;
  }
  return waiting;
}

DEVICE void hold_back_twins(const Stacks &stacks, JobSets sets) {
#pragma unroll 1
  for (int word = 0; word < stacks.set_words; word++) {
    const uint32_t ready = ~waiting_twins(stacks, sets, word);
    sets.alive(FRONT, word) &= ready;
    sets.alive(BACK, word) &= ready;
  }
}

/* Returns the node's summary. The side of the last move goes first, as it is the likelier to have no child, and loses
 * ties. The other is bounded only until it has lost, so then its count may be off and its set hold jobs that were never
 * tried. Other bounds need both sides in full. */
template <class Node>
DEVICE uint32_t bound_and_choose(const Stacks &stacks, const Warp &warp, const Node &node, uint32_t depth,
                                 uint32_t last_side, bool open) {
  Gate gate = Gate::after(stacks, warp.sets);
  const auto try_side = [&](Quest quest) {
    if constexpr (Node::POOLS)
      return try_together<Node>(stacks, warp.table, warp.all_sets, quest);
    else
      return try_alone(stacks, node, warp.table, warp.sets, quest);
  };
  sift(stacks, node, gate, warp.sieve, warp.sets, last_side, warp.limit);
  if (stacks.twins) hold_back_twins(stacks, warp.sets);
  const int same = try_side({last_side, warp.limit, open ? INT_MAX : 0});
  int opposite = 0;
  if (!stacks.forward) {
    if (Node::POOLS) set_gate(stacks, node, last_side ^ 1, gate);
    const int rate = last_side == FRONT ? stacks.exchange_rate[FRONT] : stacks.exchange_rate[BACK];
    const int losing = Node::COSTLY ? INT_MAX : (same * rate >> RATE_BITS) + 1;
    opposite = try_side({last_side ^ 1, warp.limit, same ? losing : 0});
  }
  if constexpr (Node::COSTLY) return bound_costly(stacks, node, depth, warp.limit, warp.sets, last_side, same > 0);
  const uint32_t front = last_side == FRONT ? same : opposite, back = last_side == FRONT ? opposite : same;
  const uint32_t weight = last_side == FRONT ? stacks.front_weight[FRONT] : stacks.front_weight[BACK];
  const bool at_back = !stacks.forward && prefer_back(front * weight, back * EVEN_WEIGHT, last_side ^ 1);
  return summarise(depth, at_back, at_back ? back : front);
}

/* What the node's children inherit. Other bounds may rule out at the parent what they keep at a child. */
template <class Node>
DEVICE uint32_t not_ruled_out(const Stacks &stacks, JobSets sets, uint32_t side, int word) {
  if (Node::COSTLY) return sets.unscheduled(word);
  return sets.alive(side, word) | (stacks.twins ? waiting_twins(stacks, sets, word) : 0);
}

template <class Node>
DEVICE void push(const Stacks &stacks, Warp &warp, const Node &node, Entry parent, Move move, bool keep) {
  const uint32_t kept = __ballot_sync(WHOLE_WARP, keep), depth = depth_of(node.summary), side = side_of(node.summary);
  warp.height += __popc(kept);
  /* The first lane had the deepest parent, and goes on top. */
  const Entry entry = stacks.entry(warp.stack, keep ? warp.height - 1 - warp_rank(kept) : 0);
  if (keep) {
    node.store(stacks, entry);
#pragma unroll 1
    for (int w = 0; w < stacks.set_words; w++)
      entry.row(stacks.set_row + w) = {warp.sets.unscheduled(w), warp.sets.alive(side, w),
                                       not_ruled_out<Node>(stacks, warp.sets, side ^ 1, w), 0};
  }
  copy_rows(parent, entry, stacks.path_row, path_end(stacks, depth - 1), keep);
  if (keep) stacks.move(entry, depth - 1) = move;
  __syncwarp();
}

template <class Node>
DEVICE void step(const Stacks &stacks, Warp &warp) {
  const Pick pick = pop_children<true>(stacks, warp, step_width(stacks, warp.height, warp.roof));
  warp.surplus = warp.height > 0;
  Node node;
  node.load(stacks, pick.parent.first, WARP);
  const uint32_t index = children_of(node.summary) - 1 - pick.rank;
  const uint32_t depth = depth_of(node.summary) + 1, side = side_of(node.summary);
  const uint32_t job = take_job(stacks, pick.parent, index, side, warp.sets);
  const Move move = (Move)(2 * job + side);
  __syncwarp();
  if (warp_lane() == WARP - 1 && index) pick.parent.summary() = summarise(depth - 1, side, index);

  place_job(stacks, node, warp.table, job, side);
  const bool complete = pick.live && depth == (uint32_t)stacks.jobs, open = pick.live && !complete;
  warp.nodes += __popc(__ballot_sync(WHOLE_WARP, open));
  if (__any_sync(WHOLE_WARP, complete)) {
    const uint32_t makespan = node_bound(stacks, node);
    const uint32_t found = __ballot_sync(WHOLE_WARP, complete && makespan < warp.limit);
    if (found && warp_lane() == 0) atomicAdd(&stacks.control->solutions, __popc(found));
    if (warp.goal != GOAL_COUNT && found >> warp_lane() & 1)
      take_solution(stacks, warp.goal, pick.parent, move, makespan);
    warp.reported = found && warp.goal != GOAL_COUNT;
  }

  node.summary = bound_and_choose(stacks, warp, node, depth, stacks.forward ? FRONT : side, open);
  push(stacks, warp, node, pick.parent, move, children_of(node.summary) > 0);
}

#endif
