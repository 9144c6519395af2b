/* One step of a warp: it makes the top WARP children of its stack, bounds their children, and pushes those of them
 * that keep any. All lanes try the same job at once, so that its times are one broadcast load. */
#ifndef STARSOLVE_CUDA_STEP_CUH
#define STARSOLVE_CUDA_STEP_CUH

#include "kernels/flowshop/cuda/costly.cuh"

struct Warp {
  uint4 *stack;
  const uint4 *table;
  JobSets sets;
  uint32_t height, limit, nodes;
  Goal goal;
  bool surplus;  /* the last step left entries untouched */
  bool reported; /* it may have stored solutions */
};

/* Returns the parent's survivor of that index, and leaves the other unscheduled jobs in `sets`. */
DEVICE uint32_t take_job(const Stacks &stacks, Entry parent, uint32_t index, JobSets sets) {
  uint32_t word = 0, bits = 0, skip = 0;
#pragma unroll 1
  for (int w = 0; w < stacks.set_words; w += 2) {
    const uint4 row = parent.row(stacks.set_row + w / 2);
    sets.unscheduled(w) = row.x;
    sets.unscheduled(w + 1) = row.y;
    /* Past its word, the index wraps to a huge number. */
    if (index < (uint32_t)__popc(row.z)) word = w, bits = row.z, skip = index;
    index -= __popc(row.z);
    if (index < (uint32_t)__popc(row.w)) word = w + 1, bits = row.w, skip = index;
    index -= __popc(row.w);
  }
  const uint32_t bit = nth_bit(bits, skip);
  sets.unscheduled(word) ^= 1U << bit;
  return word * 32 + bit;
}

static __device__ __noinline__ void take_solution(const Stacks &stacks, Goal goal, Entry parent, Move last,
                                                  uint32_t makespan) {
  Control *control = stacks.control;
  if (goal == GOAL_IMPROVE && atomicMin(&control->limit, makespan) <= makespan) return;
  Move *path = stacks.solutions + (size_t)atomicAdd(&control->reported, 1) * (stacks.jobs + 2);
  for (int depth = 0; depth + 1 < stacks.jobs; depth++) path[depth] = stacks.move(parent, depth);
  path[stacks.jobs - 1] = last;
  path[stacks.jobs] = (Move)makespan;
  path[stacks.jobs + 1] = (Move)(makespan >> 16);
}

/* The unscheduled jobs of this word whose twins are placed. */
DEVICE uint32_t without_waiting_twins(const Stacks &stacks, JobSets sets, int word) {
  uint32_t ready = sets.unscheduled(word);
  for (uint32_t bits = ready; bits; bits &= bits - 1) {
    const int twin = stacks.twins[word * 32 + __ffs(bits) - 1];
    if (twin >= 0 && sets.unscheduled(twin / 32) >> twin % 32 & 1) ready ^= bits & -bits;
  }
  return ready;
}

template <class Node>
DEVICE void bound_one_machine(const Stacks &stacks, const Warp &warp, const Node &node, bool survives) {
  const Deadlines<Node> deadlines(stacks, node, warp.limit);
#pragma unroll 1
  for (int word = 0; word < stacks.set_words; word++) {
    uint32_t candidates = survives ? warp.sets.unscheduled(word) : 0, front = 0, back = 0;
    if (stacks.twins) candidates &= without_waiting_twins(stacks, warp.sets, word);
#pragma unroll 1
    for (uint32_t pending = warp_union(candidates), index = highest_bit(pending); pending;) {
      const JobTimes<Node> times(stacks, warp.table, word * 32 + index);
      const uint32_t bit = 1U << index;
      pending ^= bit;
      index = highest_bit(pending); /* early, as it is slow */
      add_by_signs(try_job(stacks, node, deadlines, times), bit, back, front);
    }
    warp.sets.alive(FRONT, word) = front & candidates;
    warp.sets.alive(BACK, word) = back & candidates;
  }
}

/* Returns the node's summary. */
DEVICE uint32_t choose_side(const Stacks &stacks, JobSets sets, uint32_t depth, uint32_t last_side) {
  uint32_t front = 0, back = 0;
#pragma unroll 1
  for (int word = 0; word < stacks.set_words; word++) {
    front += __popc(sets.alive(FRONT, word));
    back += __popc(sets.alive(BACK, word));
  }
  const uint32_t weight = last_side == FRONT ? stacks.front_weight[FRONT] : stacks.front_weight[BACK];
  const bool at_back = !stacks.forward && prefer_back(front * weight, back * EVEN_WEIGHT, last_side ^ 1);
  return summarise(depth, at_back, at_back ? back : front);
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
    for (int w = 0; w < stacks.set_words; w += 2)
      entry.row(stacks.set_row + w / 2) = {warp.sets.unscheduled(w), warp.sets.unscheduled(w + 1),
                                           warp.sets.alive(side, w),
                                           w + 1 < stacks.set_words ? warp.sets.alive(side, w + 1) : 0};
  }
  copy_rows(parent, entry, stacks.path_row, path_end(stacks, depth - 1), keep);
  if (keep) stacks.move(entry, depth - 1) = move;
  __syncwarp();
}

template <class Node>
DEVICE void step(const Stacks &stacks, Warp &warp) {
  const Pick pick = pop_children(stacks, warp);
  warp.surplus = warp.height > 0;
  Node node;
  node.load(stacks, pick.parent.first, WARP);
  const uint32_t index = children_of(node.summary) - 1 - pick.rank;
  const uint32_t depth = depth_of(node.summary) + 1, side = side_of(node.summary);
  const uint32_t job = take_job(stacks, pick.parent, index, warp.sets);
  const Move move = (Move)(2 * job + side);
  __syncwarp();
  if (warp_lane() == WARP - 1 && index) pick.parent.summary() = summarise(depth - 1, side, index);

  place_job(stacks, node, warp.table, job, side);
  const uint32_t bound = node_bound(stacks, node);
  const bool complete = depth == (uint32_t)stacks.jobs, survives = pick.live && bound < warp.limit;
  warp.nodes += __popc(__ballot_sync(WHOLE_WARP, pick.live && !complete));
  if (const uint32_t found = __ballot_sync(WHOLE_WARP, complete && survives)) {
    if (warp_lane() == 0) atomicAdd(&stacks.control->solutions, __popc(found));
    if (warp.goal != GOAL_COUNT && complete && survives) take_solution(stacks, warp.goal, pick.parent, move, bound);
    warp.reported = warp.goal != GOAL_COUNT;
  }

  bound_one_machine(stacks, warp, node, survives);
  const uint32_t last_side = stacks.costly ? bound_costly(stacks, node, depth, warp.limit, warp.sets, side) : side;
  node.summary = choose_side(stacks, warp.sets, depth, last_side);
  push(stacks, warp, node, pick.parent, move, children_of(node.summary) > 0);
}

#endif
