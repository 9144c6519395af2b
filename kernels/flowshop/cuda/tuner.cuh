/* Keeps a GPU's sieves fit for the part of the tree that it is in, by choosing anew on the tops of its stacks: soon
 * at first, then so seldom that the wait costs little. */
#ifndef STARSOLVE_CUDA_TUNER_CUH
#define STARSOLVE_CUDA_TUNER_CUH

#include <algorithm>

#include "kernels/cuda/memory.cuh"
#include "kernels/flowshop/cuda/exchange.cuh"
#include "kernels/flowshop/cuda/sift.cuh"

struct Tuner {
  static constexpr double FIRST_GAP = 0.0005, GAP_GROWTH = 32, LAST_GAP = 1;
  double gap = FIRST_GAP, wait = FIRST_GAP; /* seconds of search, between choices and until the next */
  Move *specimens;                          /* on the card */
  uint32_t *tables;
  bool pools; /* see trials.cuh */
};

static Fault tuner_open(Tuner &tuner, bool pools, DeviceMemory &memory, Stacks &stacks) {
  tuner.pools = pools;
  const Fault fault = memory.allocate(tuner.tables, sieve_words(stacks, SIEVE_STRETCHES));
  stacks.sieve = tuner.tables;
  return fault ? fault : memory.allocate(tuner.specimens, (size_t)SIEVE_SPECIMENS * stacks.stride());
}

/* Counts them in `reported`. */
static __global__ void take_specimens(const __grid_constant__ Stacks stacks, Move *specimens) {
  const uint32_t warp = blockIdx.x * stacks.warps / SIEVE_SPECIMENS, height = stacks.heights[warp];
  if (!height) return;
  const Entry entry = stacks.entry(stacks.stack(warp), height - 1 - blockIdx.x % min(height, 16U));
  write_family(stacks, entry, specimens + atomicAdd(&stacks.control->reported, 1) * stacks.stride());
}

/* [pass][look-up][word][side][level]. The side with fewer stretches ends with look-ups that let every job pass. */
static std::vector<uint32_t> tabulate(const Shop *shop, const Sieve (&sieves)[2], Stacks &stacks) {
  const int most = std::max(sieves[FRONT].count, sieves[BACK].count);
  const int count = stacks.look_up_count = (most + LOOK_UPS_AT_ONCE - 1) / LOOK_UPS_AT_ONCE * LOOK_UPS_AT_ONCE;
  const int pass = words_per_pass(stacks.set_words);
  std::vector<uint32_t> tables(sieve_words(stacks, count), ~0U);
  for (int side = FRONT; side <= BACK; side++)
    for (int i = 0; i < count; i++) {
      stacks.look_ups[i][side] = {};
      if (i >= sieves[side].count) continue;
      const Stretch stretch = sieves[side].stretches[i];
      uint8_t levels[MAX_JOBS];
      const SieveScale scale = sieve_scale(shop, side, stretch, 32, SIEVE_LEVELS, levels);
      stacks.look_ups[i][side] =
          look_up_for(shop->wide ? sizeof(Wide) : sizeof(Narrow), stacks.half, shop->machines, side, stretch, scale);
      for (int job = 0; job < shop->jobs; job++) {
        const int word = job / 32, row = (word / pass * count + i) * pass + word % pass;
        for (int level = 0; level < levels[job]; level++)
          tables[(2 * row + side) * SIEVE_LEVELS + level] ^= 1U << job % 32;
      }
    }
  return tables;
}

/* From `count` specimens that are on the card. */
static Fault tuner_choose(Tuner &tuner, const Shop *shop, int64_t limit, uint32_t count, cudaStream_t stream,
                          Stacks &stacks) {
  std::vector<Move> moves((size_t)count * stacks.stride());
  CUDA_TRY(cudaMemcpyAsync(moves.data(), tuner.specimens, moves.size() * sizeof(Move), cudaMemcpyDeviceToHost, stream));
  CUDA_TRY(cudaStreamSynchronize(stream));
  /* In instructions. A thread that tries its own jobs waits for the busiest, which has three times the average's. */
  const double look_up = 8 + 2 * stacks.set_words,
               child = tuner.pools ? 50 + 5 * stacks.half * (shop->wide ? 2 : 1) : 3 * (15 + 3 * stacks.half);
  const Families specimens = {moves.data(), count, count};
  Sieve sieves[2];
  if (!sieve_choose(shop, limit, &specimens, look_up / child, sieves)) return "out of memory";
  const std::vector<uint32_t> tables = tabulate(shop, sieves, stacks);
  CUDA_TRY(
      cudaMemcpyAsync(tuner.tables, tables.data(), tables.size() * sizeof(uint32_t), cudaMemcpyHostToDevice, stream));
  CUDA_TRY(cudaStreamSynchronize(stream));
  tuner.wait = tuner.gap = std::min(tuner.gap * Tuner::GAP_GROWTH, +Tuner::LAST_GAP);
  return nullptr;
}

#endif
