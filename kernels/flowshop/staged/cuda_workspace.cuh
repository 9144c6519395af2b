/* The host's side of a GPU's stages: it uploads the instance, and queues kernels without waiting for them. */
#ifndef STARSOLVE_STAGED_CUDA_WORKSPACE_CUH
#define STARSOLVE_STAGED_CUDA_WORKSPACE_CUH

#include <algorithm>
#include <vector>

#include "kernels/cuda/memory.cuh"
#include "kernels/flowshop/staged/cuda_kernels.cuh"

namespace staged {

struct Workspace {
  virtual Fault open(const Shop *shop, uint32_t most_nodes, cudaStream_t stream) = 0;
  virtual Fault branch(const Batch &batch) = 0;
  virtual Fault bound(const Batch &batch) = 0;
  virtual Fault prune(const Batch &batch) = 0;
  virtual ~Workspace() = default;
};

template <class Time, class Dealer>
class TypedWorkspace : public Workspace {
  /* What every card gives a block unasked. */
  static constexpr size_t SHARED_BYTES = 48 << 10;
  static constexpr int BITS = 8 * sizeof(Time);

  DeviceMemory memory;
  Tables<Time> tables = {};
  size_t branch_bytes = 0, pairs_bytes = 0; /* of shared memory */
  uint32_t one_machine_blocks = 0, two_machine_blocks = 0;

  static uint32_t blocks_for(size_t items, uint32_t warps) { return (uint32_t)((items + warps - 1) / warps); }

  Fault open_instance(const Shop *shop) {
    const TileLayout layout = tables.layout = tile_layout(shop, BITS);
    const std::vector<Time> times(shop->times, shop->times + shop->jobs * shop->machines);
    std::vector<Time> root(layout.rows);
    for (int row = 0; row < layout.rows; row++) root[row] = (Time)tile_root(shop, BITS, row);
    const size_t times_bytes = (times.size() * sizeof(Time) + sizeof(uint4) - 1) / sizeof(uint4) * sizeof(uint4);
    const size_t tiles_bytes = BRANCH_WARPS * WARP * layout.rows * sizeof(Time);
    tables.times_bytes = times_bytes <= SHARED_BYTES / 2 ? (uint32_t)times_bytes : 0;
    tables.shared_tiles = tables.times_bytes + tiles_bytes <= SHARED_BYTES;
    branch_bytes = tables.times_bytes + (tables.shared_tiles ? tiles_bytes : 0);
    Fault fault = memory.upload(tables.times, times.data(), times.size());
    if (!fault) fault = memory.upload(tables.root, root.data(), root.size());
    if (!fault) fault = memory.upload(tables.twins, shop->twin, shop->jobs);
    if (!fault) fault = memory.allocate(tables.count, 1);
    return fault ? fault
                 : fill_card(bound_one_machine<Time>, BOUND_WARPS * WARP, tables.times_bytes, one_machine_blocks);
  }

  /* The first pairs are the most used, so they get the shared memory. */
  Fault open_pairs(const Shop *shop, size_t most_children) {
    std::vector<PackedJob<Time>> packed((size_t)shop->pair_count * shop->jobs);
    std::transform(shop->pair_jobs, shop->pair_jobs + packed.size(), packed.begin(), [](const PairJob &job) {
      return PackedJob<Time>{(Time)job.job, (Time)job.first, (Time)(job.first + job.lag), (Time)job.second};
    });
    const size_t order_bytes = shop->jobs * sizeof packed[0];
    tables.shared_pairs = std::min(shop->pair_count, (int)((SHARED_BYTES - tables.times_bytes) / order_bytes));
    tables.slack_shift = shop->slack_shift;
    pairs_bytes = tables.times_bytes + tables.shared_pairs * order_bytes;
    Fault fault = fill_card(bound_two_machine<Time, Dealer>, BOUND_WARPS * WARP, pairs_bytes, two_machine_blocks);
    if (!fault) fault = memory.upload(tables.pair_jobs, packed.data(), packed.size());
    if (!fault) fault = memory.upload(tables.pairs, shop->pairs, shop->pair_count);
    if (!fault) fault = memory.upload(tables.pairs_at, shop->pairs_at, shop->jobs + 1);
    if (!fault) fault = memory.allocate(tables.candidates, most_children);
    return fault ? fault : memory.allocate(tables.dealer, dealer_words(two_machine_blocks));
  }

 public:
  Fault open(const Shop *shop, uint32_t most_nodes, cudaStream_t stream) override {
    const size_t most_children = (size_t)tiles_for(most_nodes) * WARP * 2 * shop->jobs;
    if (most_children > INT32_MAX) return "a batch has too many children";
    memory.stream = stream;
    const Fault fault = open_instance(shop);
    return fault || !shop->pair_count ? fault : open_pairs(shop, most_children);
  }

  Fault branch(const Batch &batch) override {
    const uint32_t blocks = blocks_for(tiles_for(batch.nodes), BRANCH_WARPS);
    staged::branch<<<blocks, BRANCH_WARPS * WARP, branch_bytes, memory.stream>>>(tables, batch);
    return launch_fault();
  }

  Fault bound(const Batch &batch) override {
    const size_t items = (size_t)tiles_for(batch.nodes) * tables.layout.sides * tables.layout.jobs;
    const uint32_t useful = blocks_for(items, BOUND_WARPS);
    if (tables.pairs_at) CUDA_TRY(cudaMemsetAsync(tables.count, 0, sizeof *tables.count, memory.stream));
    bound_one_machine<<<std::min(useful, one_machine_blocks), BOUND_WARPS * WARP, tables.times_bytes, memory.stream>>>(
        tables, batch);
    if (const Fault fault = launch_fault(); fault || !tables.pairs_at) return fault;
    const uint32_t blocks = std::min(useful, two_machine_blocks);
    CUDA_TRY(cudaMemsetAsync(tables.dealer, 0, dealer_words(blocks) * sizeof(DealerWord), memory.stream));
    bound_two_machine<Time, Dealer><<<blocks, BOUND_WARPS * WARP, pairs_bytes, memory.stream>>>(tables, batch);
    return launch_fault();
  }

  Fault prune(const Batch &batch) override {
    const uint32_t blocks = blocks_for(tiles_for(batch.nodes), PRUNE_WARPS);
    CUDA_TRY(cudaMemsetAsync(tables.count, 0, sizeof *tables.count, memory.stream));
    staged::prune<<<blocks, PRUNE_WARPS * WARP, 0, memory.stream>>>(tables.layout, batch, tables.count);
    if (const Fault fault = launch_fault()) return fault;
    CUDA_TRY(cudaMemcpyAsync(batch.survivor_count, tables.count, sizeof *tables.count, cudaMemcpyDeviceToHost,
                             memory.stream));
    return nullptr;
  }
};

}  // namespace staged

#endif
