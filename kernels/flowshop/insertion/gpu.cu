/* A GPU's frontier for the insertion tree: a pool of nodes for each depth. A step takes a batch from the deepest pool
 * that holds a full one, else from the shallowest that holds any, which bounds memory as depth-first search does. */
#include <algorithm>
#include <chrono>

#include "kernels/cuda/memory.cuh"
#include "kernels/flowshop/insertion/expand.cuh"

namespace {

constexpr uint32_t FULL_BATCH = 1 << 16, POOL_NODES = 4 * FULL_BATCH;

struct Variant {
  int machines;
  void (*expand[2])(Batch); /* narrow, wide */
};

template <int M>
constexpr Variant variant() {
  return {M, {expand_batch<uint16_t, M>, expand_batch<uint32_t, M>}};
}

const Variant VARIANTS[] = {variant<6>(), variant<10>(), variant<16>(), variant<20>(), variant<INSERTION_MACHINES>()};

struct Pool {
  Move *paths;
  uint32_t count;
};

struct Frontier {
  const Shop *shop;
  DeviceMemory memory;
  void (*expand)(Batch);
  Batch batch;
  Pool pools[INSERTION_JOBS + 1]; /* by depth, from 1 */
  std::vector<Move> paths;        /* on their way to or from a pool */
};

template <class Type>
Fault copy(const Frontier &frontier, Type *to, const Type *from, size_t count) {
  CUDA_TRY(cudaMemcpyAsync(to, from, count * sizeof(Type), cudaMemcpyDefault, frontier.memory.stream));
  CUDA_TRY(cudaStreamSynchronize(frontier.memory.stream));
  return nullptr;
}

/* Moves a pool's last nodes to `frontier.paths`. */
Fault pop(Frontier &frontier, int depth, uint32_t count) {
  Pool &pool = frontier.pools[depth];
  pool.count -= count;
  frontier.paths.resize((size_t)count * depth);
  return copy(frontier, frontier.paths.data(), pool.paths + (size_t)pool.count * depth, frontier.paths.size());
}

Fault launch(Frontier &frontier, Tally &tally) {
  const Batch &batch = frontier.batch;
  const cudaStream_t stream = frontier.memory.stream;
  tally = {0, batch.limit};
  CUDA_TRY(cudaMemcpyAsync(batch.tally, &tally, sizeof tally, cudaMemcpyHostToDevice, stream));
  frontier.expand<<<(batch.count * batch.group - 1) / EXPAND_THREADS + 1, EXPAND_THREADS, 0, stream>>>(batch);
  const cudaError_t launched = cudaGetLastError();
  frontier.memory.exhausted = launched == cudaErrorMemoryAllocation; /* for the kernel's local memory */
  CUDA_TRY(launched);
  return copy(frontier, &tally, batch.tally, 1);
}

Fault set_up(const Shop *shop, Frontier &frontier) {
  DeviceMemory &memory = frontier.memory;
  Batch &batch = frontier.batch;
  const Variant *variant = VARIANTS;
  while (variant->machines < shop->machines) variant++;
  frontier.shop = shop;
  frontier.expand = variant->expand[shop->wide];
  batch.jobs = shop->jobs;
  batch.machines = shop->machines;
  batch.slack_shift = shop->slack_shift;
  std::copy_n(shop->head, shop->machines, batch.head);
  std::copy_n(shop->tail, shop->machines, batch.tail);
  Move *paths = nullptr;
  Fault fault = memory.upload(batch.times, shop->times, (size_t)shop->jobs * shop->machines);
  if (!fault) fault = memory.upload(batch.share, shop->share, shop->jobs);
  if (!fault) fault = memory.upload(batch.twin, shop->twin, shop->jobs);
  if (!fault) fault = memory.allocate(batch.tally, 1);
  if (!fault) fault = memory.allocate(paths, (size_t)POOL_NODES * shop->jobs * (shop->jobs + 1) / 2);
  if (fault) return fault;
  for (int depth = 1; depth <= shop->jobs; paths += (size_t)POOL_NODES * depth++) frontier.pools[depth].paths = paths;
  /* The root under a limit of zero claims the kernel's local memory now, when a lack of it is no fault. */
  Tally tally;
  batch.count = 1;
  batch.group = WARP;
  return launch(frontier, tally);
}

/* Zero if the frontier is empty. Complete nodes never wait. */
int choose_depth(const Frontier &frontier) {
  const int jobs = frontier.shop->jobs;
  int shallowest = 0;
  for (int depth = jobs; depth > 0; depth--) {
    if (frontier.pools[depth].count >= (depth == jobs ? 1 : FULL_BATCH)) return depth;
    if (frontier.pools[depth].count) shallowest = depth;
  }
  return shallowest;
}

/* If the children do not fit, a smaller batch is tried. The next pool has under a full batch, so one node's do. */
Fault step(Frontier &frontier, int depth, Slice *slice) {
  Pool &from = frontier.pools[depth], &to = frontier.pools[depth + 1];
  Batch &batch = frontier.batch;
  const int loose = batch.jobs - depth;
  const bool only_counting = loose == 1 && slice->goal == GOAL_COUNT;
  batch.depth = depth;
  batch.group = loose <= LEAST_GROUP ? LEAST_GROUP : loose <= WARP / 2 ? WARP / 2 : WARP;
  batch.limit = (uint32_t)slice->limit;
  batch.only_improving = loose == 1 && slice->goal == GOAL_IMPROVE;
  batch.room = only_counting ? 0 : POOL_NODES - to.count;
  batch.children = to.paths + (size_t)to.count * (depth + 1);
  Tally tally;
  for (batch.count = std::min(from.count, FULL_BATCH);;
       batch.count = std::max(1U, (uint32_t)(0.75 * batch.count * batch.room / tally.children))) {
    batch.parents = from.paths + (size_t)(from.count - batch.count) * depth;
    if (const Fault fault = launch(frontier, tally)) return fault;
    if (only_counting || tally.children <= batch.room) break;
  }
  from.count -= batch.count;
  slice->nodes += batch.count;
  if (only_counting)
    slice->solutions += tally.children;
  else
    to.count += tally.children;
  return nullptr;
}

Fault offer_solutions(Frontier &frontier, Slice *slice) {
  const int jobs = frontier.shop->jobs;
  if (const Fault fault = pop(frontier, jobs, std::min(frontier.pools[jobs].count, 1024U))) return fault;
  for (size_t at = 0; at < frontier.paths.size(); at += jobs) {
    Partial node;
    partial_replay(frontier.shop, &frontier.paths[at], jobs, &node);
    partial_offer(frontier.shop, &node, slice);
  }
  return nullptr;
}

Fault explore(void *opaque, Slice *slice) try {
  Frontier &frontier = *static_cast<Frontier *>(opaque);
  const auto end = std::chrono::steady_clock::now() + std::chrono::duration<double>(slice->seconds);
  while (const int depth = choose_depth(frontier)) {
    const Fault fault = depth == frontier.shop->jobs ? offer_solutions(frontier, slice) : step(frontier, depth, slice);
    if (fault) return fault;
    if (std::chrono::steady_clock::now() >= end) break;
  }
  slice->empty = !choose_depth(frontier);
  return nullptr;
} catch (const std::bad_alloc &) {
  return "out of memory";
}

Fault absorb(void *opaque, const Families *families, uint32_t *taken) try {
  Frontier &frontier = *static_cast<Frontier *>(opaque);
  const int jobs = frontier.shop->jobs;
  const size_t stride = shop_stride(frontier.shop);
  *taken = std::min(families->count, POOL_NODES / jobs);
  std::vector<Move> moves(*taken * stride), by_depth[INSERTION_JOBS + 1];
  Fault fault = copy(frontier, moves.data(), families->moves + (families->count - *taken) * stride, moves.size());
  for (size_t at = 0; !fault && at < moves.size(); at += stride) {
    const int depth = moves[at + FAMILY_DEPTH];
    const Move *path = &moves[at + FAMILY_PATH];
    std::vector<Move> &paths = by_depth[depth + 1];
    for (int i = 0; i < moves[at + FAMILY_CHILDREN]; i++) {
      paths.insert(paths.end(), path, path + depth);
      paths.push_back(path[depth + i]);
    }
  }
  for (int depth = 1; !fault && depth <= jobs; depth++) {
    const std::vector<Move> &paths = by_depth[depth];
    frontier.pools[depth].count = (uint32_t)(paths.size() / depth);
    if (!paths.empty()) fault = copy(frontier, frontier.pools[depth].paths, paths.data(), paths.size());
  }
  return fault;
} catch (const std::bad_alloc &) {
  return "out of memory";
}

/* Gives each node as a family of its own. A part share takes half of each pool at most, so it leaves some. */
Fault cut(void *opaque, Share share, Families *families, bool *empty) try {
  Frontier &frontier = *static_cast<Frontier *>(opaque);
  const size_t stride = shop_stride(frontier.shop);
  const uint32_t wanted = share == SHARE_LITTLE ? std::min(families->capacity, 64U) : families->capacity;
  std::vector<Move> moves;
  families->count = 0;
  for (int depth = 1; depth <= frontier.shop->jobs; depth++) {
    const uint32_t count =
        std::min(frontier.pools[depth].count / (share == SHARE_ALL ? 1 : 2), wanted - families->count);
    if (!count) continue;
    if (const Fault fault = pop(frontier, depth, count)) return fault;
    moves.resize((families->count + count) * stride);
    for (uint32_t i = 0; i < count; i++) {
      Move *family = &moves[families->count++ * stride];
      family[FAMILY_DEPTH] = (Move)(depth - 1);
      family[FAMILY_CHILDREN] = 1;
      std::copy_n(&frontier.paths[(size_t)i * depth], depth, family + FAMILY_PATH);
    }
  }
  *empty = !choose_depth(frontier);
  return moves.empty() ? nullptr : copy(frontier, families->moves, moves.data(), moves.size());
} catch (const std::bad_alloc &) {
  return "out of memory";
}

}  // namespace

const FrontierKernel insertion_cuda_frontier = {open_frontier<Frontier, Shop, set_up>, absorb, explore, cut,
                                                close_frontier<Frontier>};
