/* The host's side of a GPU's frontier for a user's problem. */
#ifndef STARSOLVE_PROBLEM_CUDA_FRONTIER_CUH
#define STARSOLVE_PROBLEM_CUDA_FRONTIER_CUH

#include "kernels/cuda/dealers.cuh"
#include "kernels/cuda/launch.cuh"
#include "kernels/problem/cuda_explore.cuh"
#include "kernels/problem/cuda_tree.cuh"

namespace {

struct TreeFrontier {
  DeviceMemory memory;
  TreeStacks stacks;
  SharedWords<TreeLimit> control;
  int kilohertz;

  Fault deal(const Move *families, uint32_t count) {
    control.busy = std::min(count, stacks.warps);
    return run_kernel(*this, [&](cudaStream_t stream) {
      tree_absorb<<<std::max(count, stacks.warps) / 64 + 1, 64, 0, stream>>>(stacks, families, count);
    });
  }

  Fault search(Goal goal, double seconds) {
    const long long cycles = (long long)(seconds * 1e3 * kilohertz);
    return run_kernel(*this, [&](cudaStream_t stream) {
      tree_explore<<<stacks.warps / TREE_BLOCK_WARPS, TREE_BLOCK_WARPS * WARP, 0, stream>>>(stacks, goal, cycles);
    });
  }

  /* As many warps as the card runs at once, or as fit in a quarter of its free memory. */
  Fault allocate() {
    const size_t depth = stacks.tree.depth;
    size_t available = 0, total = 0;
    uint32_t blocks = 0;
    if (const Fault fault = fill_card(tree_explore, TREE_BLOCK_WARPS * WARP, 0, blocks)) return fault;
    CUDA_TRY(cudaMemGetInfo(&available, &total));
    stacks.rows = stacks.path_row + (int)((depth + MOVES_PER_ROW - 1) / MOVES_PER_ROW);
    const size_t rows = WARP * depth * stacks.rows, fitting = available / 4 / (rows * sizeof(uint4) * TREE_BLOCK_WARPS);
    stacks.warps = (uint32_t)std::min<size_t>(blocks, fitting) * TREE_BLOCK_WARPS;
    memory.exhausted = !stacks.warps;
    if (!stacks.warps) return "the card has too little free memory";
    const size_t solutions = SOLUTION_QUOTA + (size_t)stacks.warps * WARP;
    Fault fault = memory.allocate(stacks.pool, stacks.warps * rows);
    if (!fault) fault = memory.allocate(stacks.heights, stacks.warps);
    if (!fault) fault = memory.allocate(stacks.control, 1);
    if (!fault) fault = memory.allocate(stacks.paths, solutions * (depth + 1));
    return fault ? fault : memory.allocate(stacks.costs, solutions);
  }

  Fault set_up(const void *tree, void *stream) {
    int device = 0;
    CUDA_TRY(cudaGetDevice(&device));
    CUDA_TRY(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, device));
    Fault fault = tree_upload(tree, stream, memory, stacks.tree);
    if (!fault) fault = allocate();
    /* An empty run loads the kernels and claims their local memory now, when a lack of it is no fault. */
    if (!fault) fault = deal(nullptr, 0);
    return fault ? fault : search(GOAL_COUNT, 0);
  }

  Fault report_solutions(Slice *slice) try {
    const size_t length = stacks.tree.depth + 1;
    std::vector<Move> paths(control.reported * length);
    std::vector<int64_t> costs(control.reported);
    CUDA_TRY(cudaMemcpyAsync(paths.data(), stacks.paths, paths.size() * sizeof(Move), cudaMemcpyDeviceToHost,
                             memory.stream));
    CUDA_TRY(cudaMemcpyAsync(costs.data(), stacks.costs, costs.size() * sizeof(int64_t), cudaMemcpyDeviceToHost,
                             memory.stream));
    CUDA_TRY(cudaStreamSynchronize(memory.stream));
    for (size_t i = 0; i < costs.size(); i++) slice->report(slice->context, &paths[i * length], costs[i]);
    return nullptr;
  } catch (const std::bad_alloc &) {
    return "out of memory";
  }

  static Fault open(const void *tree, void *stream, void **opened) try {
    auto self = std::make_unique<TreeFrontier>();
    if (const Fault fault = self->set_up(tree, stream)) return self->memory.exhausted ? nullptr : fault;
    *opened = self.release();
    return nullptr;
  } catch (const std::bad_alloc &) {
    return "out of memory";
  }

  static Fault absorb(void *opaque, const Families *families, uint32_t *taken) {
    TreeFrontier &self = *static_cast<TreeFrontier *>(opaque);
    *taken = std::min(families->count, self.stacks.warps * WARP);
    return self.deal(families->moves + (size_t)(families->count - *taken) * self.stacks.tree.stride, *taken);
  }

  static Fault explore(void *opaque, Slice *slice) {
    TreeFrontier &self = *static_cast<TreeFrontier *>(opaque);
    self.control.limit = (TreeLimit)slice->limit;
    if (const Fault fault = self.search(slice->goal, slice->seconds)) return fault;
    if (self.control.faulty) return PROBLEM_RULE_BROKEN;
    slice->nodes = self.control.nodes;
    slice->solutions = self.control.solutions;
    slice->empty = !self.control.busy;
    return self.control.reported ? self.report_solutions(slice) : nullptr;
  }

  static void close(void *opaque) { delete static_cast<TreeFrontier *>(opaque); }
};

const FrontierKernel tree_frontier = {TreeFrontier::open, TreeFrontier::absorb, TreeFrontier::explore,
                                      cut_stacks<TreeFrontier>, TreeFrontier::close};

}  // namespace

#endif
