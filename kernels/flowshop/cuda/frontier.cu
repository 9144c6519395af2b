/* The host's side of a GPU's frontier: it picks the kernels, sizes the stacks and launches. */
#include <algorithm>

#include "kernels/cuda/launch.cuh"
#include "kernels/flowshop/cuda/exchange.cuh"
#include "kernels/flowshop/cuda/explore.cuh"
#include "kernels/flowshop/cuda/frontier.h"
#include "kernels/flowshop/cuda/tuner.cuh"

namespace {

struct Variant {
  bool wide, costly, pools, shared_times;
  int half; /* zero for any */
  int most_jobs;
  uint32_t most_warps;
  void (*explore)(Stacks, Goal, long long);
  void (*absorb)(Stacks, const Move *, uint32_t);
};

template <class Lanes, int HALF, Bounding BOUNDING>
constexpr Variant variant(int most_jobs = MAX_JOBS) {
  using Own = Node<Lanes, HALF, BOUNDING>;
  return {sizeof(Lanes) == sizeof(Wide),
          Own::COSTLY,
          Own::POOLS,
          Own::SHARED_TIMES,
          HALF,
          most_jobs,
          most_warps<Own>(),
          explore_stacks<Own>,
          absorb_families<Node<Lanes, HALF, BY_THREAD>>};
}

/* The first that fits is used. */
const Variant VARIANTS[] = {
    variant<Narrow, 3, BY_THREAD>(),   variant<Narrow, 4, BY_THREAD>(),  variant<Narrow, 5, BY_THREAD>(),
    variant<Narrow, 6, BY_THREAD>(),   variant<Narrow, 8, BY_WARP>(),    variant<Narrow, 10, BY_THREAD>(20),
    variant<Narrow, 10, BY_WARP>(),    variant<Narrow, 15, BY_WARP>(),   variant<Narrow, 20, BY_WARP>(),
    variant<Narrow, 30, BY_WARP>(),    variant<Narrow, 0, BY_WARP>(),    variant<Wide, 3, BY_THREAD>(),
    variant<Wide, 5, BY_THREAD>(),     variant<Wide, 8, BY_WARP>(),      variant<Wide, 10, BY_WARP>(),
    variant<Wide, 15, BY_WARP>(),      variant<Wide, 20, BY_WARP>(),     variant<Wide, 30, BY_WARP>(),
    variant<Wide, 0, BY_WARP>(),       variant<Narrow, 5, WITH_PAIRS>(), variant<Narrow, 10, WITH_PAIRS>(),
    variant<Narrow, 20, WITH_PAIRS>(), variant<Narrow, 0, WITH_PAIRS>(), variant<Wide, 5, WITH_PAIRS>(),
    variant<Wide, 10, WITH_PAIRS>(),   variant<Wide, 0, WITH_PAIRS>()};

struct Frontier {
  DeviceMemory memory;
  const Shop *shop;
  const Variant *variant;
  Tuner tuner;
  Stacks stacks;
  Control control;
  uint32_t block_warps;
  bool sifts;
  int kilohertz;
  std::vector<Move> solutions;
};

void lay_out(const Shop *shop, const Variant &variant, Stacks &stacks) {
  const size_t lanes = variant.wide ? sizeof(Wide) : sizeof(Narrow);
  stacks.job_rows = rows_for((variant.half ? variant.half : (shop->machines + 1) / 2) * lanes);
  stacks.half = variant.half ? variant.half : (int)(stacks.job_rows * sizeof(uint4) / lanes);
  stacks.set_row = rows_for(sizeof(uint32_t) + 3 * stacks.half * lanes);
  stacks.path_row = stacks.set_row + stacks.set_words;
  stacks.rows = stacks.path_row + rows_for(shop->jobs * sizeof(Move));
}

size_t shared_bytes(const Frontier &frontier) {
  const Stacks &stacks = frontier.stacks;
  const size_t rows = stacks.shared_time_rows + stacks.shared_sieve_rows;
  return rows * sizeof(uint4) + frontier.block_warps * WARP * stacks.scratch_words * sizeof(uint32_t);
}

/* Whether the variant's block fits in shared memory. Large tables leave it before any warp does. */
bool fit_block(const Shop *shop, size_t most_bytes, Frontier &frontier) {
  Stacks &stacks = frontier.stacks;
  const Variant &variant = *frontier.variant;
  const auto fits = [&] { return shared_bytes(frontier) <= most_bytes; };
  frontier.sifts = sieve_may_pay(shop) || (variant.pools && !variant.costly && shop->machines > 1);
  const int gate_words =
      frontier.sifts || variant.pools ? Gate::size(stacks.half, shop->wide ? sizeof(Wide) : sizeof(Narrow)) : 0;
  stacks.scratch_words =
      JobSets::size(stacks.set_words) + std::max(gate_words + (variant.pools ? LIST_WORDS : 0), costly_words(shop));
  stacks.shared_sieve_rows = frontier.sifts ? rows_for(sieve_words(stacks, SIEVE_STRETCHES) * sizeof(uint32_t)) : 0;
  stacks.shared_time_rows = stacks.jobs * stacks.job_rows;
  frontier.block_warps = variant.most_warps;
  if (!fits() && words_per_pass(stacks.set_words) == MOST_WORDS_PER_PASS) stacks.shared_sieve_rows = 0;
  if (!fits() && !variant.shared_times && stacks.jobs > 64) stacks.shared_time_rows = 0;
  while (frontier.block_warps > 1 && !fits()) frontier.block_warps--;
  if (!fits() && !variant.half) {
    frontier.sifts = false;
    stacks.shared_sieve_rows = stacks.shared_time_rows = 0;
  }
  return fits() && (!variant.shared_times || frontier.block_warps >= 4);
}

Fault choose_variant(const Shop *shop, int device, Frontier &frontier) {
  int most = 0;
  CUDA_TRY(cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
  for (const Variant &variant : VARIANTS) {
    if (variant.wide != shop->wide || variant.costly != (shop->pair_count > 0) ||
        (variant.half && 2 * variant.half < shop->machines) || shop->jobs > variant.most_jobs)
      continue;
    lay_out(shop, variant, frontier.stacks);
    frontier.variant = &variant;
    if (!fit_block(shop, most, frontier)) continue;
    CUDA_TRY(cudaFuncSetAttribute(variant.explore, cudaFuncAttributeMaxDynamicSharedMemorySize, most));
    return nullptr;
  }
  frontier.memory.exhausted = true;
  return "the card has too little shared memory";
}

/* Machines that take no time come last. With a head of zero, they change no bound. */
template <class Lanes>
Fault upload_tables(const Shop *shop, Frontier &frontier) {
  Stacks &stacks = frontier.stacks;
  const int ROW_CELLS = sizeof(uint4) / sizeof(Lanes), last = 2 * stacks.half - 1;
  const auto pair = [&](const uint32_t *low, const uint32_t *high, int i) {
    return Lanes::of(i < shop->machines ? low[i] : 0, last - i < shop->machines ? high[last - i] : 0);
  };
  std::vector<uint4> times((size_t)shop->jobs * stacks.job_rows), root(stacks.set_row);
  for (int i = 0; i < stacks.half; i++) {
    const Cell<Lanes> cell = {pair(shop->head, shop->tail, i), pair(shop->tail, shop->head, i),
                              pair(shop->work, shop->work, i)};
    memcpy(reinterpret_cast<char *>(root.data()) + sizeof(uint32_t) + i * sizeof cell, &cell, sizeof cell);
    for (int job = 0; job < shop->jobs; job++) {
      const uint32_t *row = shop->times + job * shop->machines;
      const Lanes time = pair(row, row, i);
      memcpy(reinterpret_cast<char *>(&times[i / ROW_CELLS * shop->jobs + job]) + i % ROW_CELLS * sizeof time, &time,
             sizeof time);
    }
  }
  Fault fault = frontier.memory.upload(stacks.times, times.data(), times.size());
  if (!fault) fault = frontier.memory.upload(stacks.root, root.data(), root.size());
  if (!fault && shop->has_twins) fault = frontier.memory.upload(stacks.twins, shop->twin, shop->jobs);
  return fault;
}

/* As many warps as the card runs at once, or as fit in half of its free memory. */
Fault allocate_stacks(int device, Frontier &frontier) {
  const size_t MOST_BYTES = (size_t)24 << 30;
  Stacks &stacks = frontier.stacks;
  int processors = 0;
  size_t free = 0, total = 0;
  CUDA_TRY(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, device));
  CUDA_TRY(cudaMemGetInfo(&free, &total));
  set_capacity(stacks);
  const size_t rows = (size_t)stacks.capacity * stacks.rows + stacks.spare_rows;
  const size_t fitting = std::min(free / 2, MOST_BYTES) / (rows * sizeof(uint4));
  frontier.block_warps = std::clamp<size_t>(fitting / processors, 1, frontier.block_warps);
  stacks.warps = std::min<size_t>((size_t)processors * frontier.block_warps, fitting);
  frontier.memory.exhausted = !stacks.warps;
  if (!stacks.warps) return "the card has too little free memory";
  Fault fault = frontier.memory.allocate(stacks.pool, stacks.warps * rows);
  if (!fault) stacks.spare = stacks.pool + stacks.warps * (rows - stacks.spare_rows);
  if (!fault) fault = frontier.memory.allocate(stacks.heights, stacks.warps);
  if (!fault) fault = frontier.memory.allocate(stacks.control, 1);
  if (!fault)
    fault =
        frontier.memory.allocate(stacks.solutions, ((size_t)SOLUTION_QUOTA + stacks.warps * WARP) * (stacks.jobs + 2));
  return fault;
}

Fault deal(Frontier &frontier, const Move *families, uint32_t count) {
  const Stacks &stacks = frontier.stacks;
  frontier.control.busy = std::min(count, stacks.warps);
  return run_kernel(frontier, [&](cudaStream_t stream) {
    frontier.variant->absorb<<<std::max(count, stacks.warps) / 64 + 1, 64, 0, stream>>>(stacks, families, count);
  });
}

Fault search(Frontier &frontier, Goal goal, double seconds) {
  const long long cycles = (long long)(seconds * 1e3 * frontier.kilohertz);
  return run_kernel(frontier, [&](cudaStream_t stream) {
    frontier.variant->explore<<<frontier.stacks.warps / frontier.block_warps, frontier.block_warps * WARP,
                                shared_bytes(frontier), stream>>>(frontier.stacks, goal, cycles);
  });
}

Fault set_up(const Shop *shop, Frontier &frontier) {
  int device = 0;
  CUDA_TRY(cudaGetDevice(&device));
  CUDA_TRY(cudaDeviceGetAttribute(&frontier.kilohertz, cudaDevAttrClockRate, device));
  Stacks &stacks = frontier.stacks;
  frontier.shop = shop;
  stacks.jobs = shop->jobs;
  stacks.machines = shop->machines;
  stacks.set_words = (shop->jobs + 31) / 32;
  stacks.forward = shop->forward;
  std::copy_n(shop->front_weight, 2, stacks.front_weight);
  stacks.exchange_rate[FRONT] = (int)(shop->front_weight[FRONT] << RATE_BITS) / EVEN_WEIGHT + 1;
  stacks.exchange_rate[BACK] = (EVEN_WEIGHT << RATE_BITS) / (int)shop->front_weight[BACK] + 1;
  Fault fault = costly_open(shop, frontier.memory, stacks);
  if (!fault) fault = choose_variant(shop, device, frontier);
  if (!fault) fault = shop->wide ? upload_tables<Wide>(shop, frontier) : upload_tables<Narrow>(shop, frontier);
  if (!fault && frontier.sifts) fault = tuner_open(frontier.tuner, frontier.variant->pools, frontier.memory, stacks);
  if (!fault) fault = allocate_stacks(device, frontier);
  /* An empty run loads the kernels and claims their local memory now, when a lack of it is no fault. */
  if (!fault) fault = deal(frontier, nullptr, 0);
  return fault ? fault : search(frontier, GOAL_COUNT, 0);
}

Fault absorb(void *opaque, const Families *families, uint32_t *taken) {
  Frontier &frontier = *static_cast<Frontier *>(opaque);
  *taken = std::min(families->count, frontier.stacks.warps * WARP);
  return deal(frontier, families->moves + (size_t)(families->count - *taken) * (FAMILY_PATH + frontier.stacks.jobs),
              *taken);
}

Fault report_solutions(Frontier &frontier, Slice *slice) {
  const size_t jobs = frontier.stacks.jobs;
  std::vector<Move> &solutions = frontier.solutions;
  solutions.resize(frontier.control.reported * (jobs + 2));
  CUDA_TRY(cudaMemcpyAsync(solutions.data(), frontier.stacks.solutions, solutions.size() * sizeof(Move),
                           cudaMemcpyDeviceToHost, frontier.memory.stream));
  CUDA_TRY(cudaStreamSynchronize(frontier.memory.stream));
  for (size_t at = 0; at < solutions.size(); at += jobs + 2)
    slice->report(slice->context, &solutions[at], solutions[at + jobs] | (int64_t)solutions[at + jobs + 1] << 16);
  return nullptr;
}

/* Too few specimens mean that most warps are idle, and then speed does not matter yet. */
Fault tune(Frontier &frontier, int64_t limit) {
  Tuner &tuner = frontier.tuner;
  const Fault fault = run_kernel(frontier, [&](cudaStream_t stream) {
    take_specimens<<<SIEVE_SPECIMENS, 1, 0, stream>>>(frontier.stacks, tuner.specimens);
  });
  tuner.wait = tuner.gap;
  if (fault || frontier.control.reported < SIEVE_SPECIMENS / 4) return fault;
  return tuner_choose(tuner, frontier.shop, limit, frontier.control.reported, frontier.memory.stream, frontier.stacks);
}

Fault explore(void *opaque, Slice *slice) try {
  Frontier &frontier = *static_cast<Frontier *>(opaque);
  const Control &control = frontier.control;
  const double seconds = frontier.sifts ? std::min(slice->seconds, frontier.tuner.gap) : slice->seconds;
  frontier.control.limit = (uint32_t)slice->limit;
  Fault fault = search(frontier, slice->goal, seconds);
  slice->nodes = control.nodes;
  slice->solutions = control.solutions;
  slice->empty = !control.busy;
  if (!fault && control.reported) fault = report_solutions(frontier, slice);
  if (fault || !frontier.sifts || slice->empty) return fault;
  frontier.tuner.wait -= seconds;
  return frontier.tuner.wait > 0 ? nullptr : tune(frontier, slice->limit);
} catch (const std::bad_alloc &) {
  return "out of memory";
}

}  // namespace

const FrontierKernel flowshop_cuda_frontier = {open_frontier<Frontier, Shop, set_up>, absorb, explore,
                                               cut_stacks<Frontier>, close_frontier<Frontier>};
