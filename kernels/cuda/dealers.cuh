/* Ways to deal items to the warps of a grid that stays on the card. A kernel's body is
 *
 *   Dealer dealer(words, count);
 *   for (uint32_t item; dealer.next(item);) ...
 *
 * for every thread, in blocks of whole warps. Each item under `count`, which is less than 2^31, goes to one warp.
 * `words` holds dealer_words(blocks) zeros at the launch. No dealer waits for another block. */
#ifndef STARSOLVE_CUDA_DEALERS_CUH
#define STARSOLVE_CUDA_DEALERS_CUH

#include "kernels/frontier.h"
#include "kernels/lanes/cuda.cuh"

using DealerWord = unsigned long long;

/* Atomics on one 32-byte sector of the cache wait for each other, so each block's word has its own. */
enum { DEALER_SPACING = 32 / sizeof(DealerWord) };
constexpr size_t dealer_words(size_t blocks) { return blocks * DEALER_SPACING; }

/* As many blocks as the card runs at once. */
template <class Kernel>
Fault fill_card(Kernel kernel, int threads, size_t shared_bytes, uint32_t &blocks) {
  int device = 0, processors = 0, each = 0;
  CUDA_TRY(cudaGetDevice(&device));
  CUDA_TRY(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, device));
  CUDA_TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, threads, shared_bytes));
  blocks = processors * (each ? each : 1);
  return nullptr;
}

DEVICE uint32_t block_share(uint32_t count, uint32_t block) { return (uint32_t)((uint64_t)count * block / gridDim.x); }

DEVICE DealerWord warp_increment(DealerWord *word) {
  return __shfl_sync(WHOLE_WARP, warp_lane() ? 0 : atomicAdd(word, 1), 0);
}

/* Each block has an equal range, fixed at the start. */
class StaticBlocks {
  uint32_t at, end;

 public:
  __device__ StaticBlocks(DealerWord *, uint32_t count)
      : at(block_share(count, blockIdx.x) + threadIdx.x / WARP), end(block_share(count, blockIdx.x + 1)) {}

  __device__ bool next(uint32_t &item) {
    item = at;
    at += blockDim.x / WARP;
    return item < end;
  }
};

/* Every warp takes its next item from one counter. */
class SharedCounter {
  DealerWord *counter;
  uint32_t end;

 public:
  __device__ SharedCounter(DealerWord *words, uint32_t count) : counter(words), end(count) {}

  __device__ bool next(uint32_t &item) {
    item = (uint32_t)warp_increment(counter);
    return item < end;
  }
};

/* Each block has a queue, and takes the far half of another's when its own is empty (after Toss and Gautier, 2012).
 *
 * A queue is a range in one word, its end above its beginning. The owner's warps take from the beginning with an
 * addition, which may pass the end. A thief lowers the end with a compare-and-swap. A block refills its queue only
 * when all its warps have found it empty, and leaves when one look at each queue finds nothing to share. */
class WorkStealing {
  DealerWord *words;

  DEVICE DealerWord range(uint32_t begin, uint32_t end) { return (DealerWord)end << 32 | begin; }
  DEVICE uint32_t end_of(DealerWord range) { return (uint32_t)(range >> 32); }
  DEVICE uint32_t length(DealerWord range) { return lanes_excess(end_of(range), (uint32_t)range); }
  __device__ DealerWord *queue(uint32_t block) const { return words + block * DEALER_SPACING; }

  /* By one thread. Zero if the victim has less than two items. */
  DEVICE DealerWord rob(DealerWord *victim, DealerWord seen) {
    while (length(seen) >= 2) {
      const uint32_t middle = end_of(seen) - length(seen) / 2;
      const DealerWord found = atomicCAS(victim, seen, range((uint32_t)seen, middle));
      if (found == seen) return range(middle, end_of(seen));
      seen = found;
    }
    return 0;
  }

  /* By one warp, which looks at a queue in each lane. Thieves begin at scattered places, or they would all meet. */
  __device__ bool steal() const {
    const uint32_t start = (blockIdx.x * 2654435761U + (uint32_t)clock()) % gridDim.x;
    for (uint32_t first = 0; first < gridDim.x; first += WARP) {
      DealerWord *victim = queue((__shfl_sync(WHOLE_WARP, start, 0) + first + warp_lane()) % gridDim.x);
      const DealerWord seen = *static_cast<volatile DealerWord *>(victim);
      for (unsigned rich = __ballot_sync(WHOLE_WARP, length(seen) >= 2); rich; rich &= rich - 1) {
        const DealerWord loot = warp_lane() + 1 == (unsigned)__ffs((int)rich) ? rob(victim, seen) : 0;
        if (loot) atomicExch(queue(blockIdx.x), loot);
        if (__any_sync(WHOLE_WARP, loot != 0)) return true;
      }
    }
    return false;
  }

 public:
  __device__ WorkStealing(DealerWord *words, uint32_t count) : words(words) {
    if (!threadIdx.x)
      atomicExch(queue(blockIdx.x), range(block_share(count, blockIdx.x), block_share(count, blockIdx.x + 1)));
    __syncthreads();
  }

  __device__ bool next(uint32_t &item) {
    do {
      const DealerWord taken = warp_increment(queue(blockIdx.x));
      item = (uint32_t)taken;
      if (length(taken)) return true;
      __syncthreads();
    } while (__syncthreads_or(threadIdx.x < WARP && steal()));
    return false;
  }
};

#endif
