/* A GPU's table of the nodes that it has expanded in this round, for dominance. All threads share it.
 *
 * A record is written once, before it is linked at the head of its chain, so readers need no lock. Two nodes that miss
 * each other, a full table and the limit on a chain's reading only cost pruning. */
#ifndef STARSOLVE_CUDA_SEEN_CUH
#define STARSOLVE_CUDA_SEEN_CUH

#include "kernels/cuda/memory.cuh"
#include "kernels/flowshop/cuda/stacks.cuh"
/* The operators need the lanes. */
#include "kernels/flowshop/bounds/dominance.h"

enum { SEEN_CHAIN_BITS = 21, SEEN_WORDS = 1 << 27, SEEN_LOOKS = 512 };

struct Seen {
  uint32_t *first;   /* by chain, a record's offset or zero; then the number of records */
  uint32_t *records; /* the next one's offset, the unscheduled jobs, then the front and back on each machine */
  uint32_t horizon;
};

static Fault seen_open(const Shop *shop, DeviceMemory &memory, Seen &seen) {
  const size_t words = (1 << SEEN_CHAIN_BITS) + 1;
  seen.horizon = shop->horizon;
  if (const Fault fault = memory.allocate(seen.first, words)) return fault;
  CUDA_TRY(cudaMemsetAsync(seen.first, 0, words * sizeof(uint32_t), memory.stream));
  return memory.allocate(seen.records, SEEN_WORDS);
}

template <class Column>
DEVICE bool record_dominates(const Stacks &stacks, uint32_t horizon, const volatile uint32_t *record, JobSets sets,
                             Column front, Column back) {
  for (int word = 0; word < stacks.set_words; word++)
    if (*++record != sets.unscheduled(word)) return false;
  uint32_t delay = 0, loss = 0;
  for (int k = 0; k < stacks.machines && !loss; k++, record += 2) {
    delay = front_delay<uint32_t>(delay, record[1], front[k], horizon);
    loss = worst_loss<uint32_t>(loss, delay, record[2], back[k], horizon);
  }
  return !loss;
}

/* Whether an earlier node dominates this one. If not, it is remembered. */
template <class Column>
DEVICE bool seen_drops(const Stacks &stacks, const Seen &seen, JobSets sets, Column front, Column back) {
  uint64_t hash = 0;
  for (int word = 0; word < stacks.set_words; word++) hash = (hash + sets.unscheduled(word)) * 0x9e3779b97f4a7c15U;
  uint32_t *first = seen.first + (hash >> (64 - SEEN_CHAIN_BITS)), *count = seen.first + (1 << SEEN_CHAIN_BITS);
  volatile uint32_t *records = seen.records;
  uint32_t head = *static_cast<volatile uint32_t *>(first);
  __threadfence();
  for (uint32_t at = head, looks = 0; at && looks < SEEN_LOOKS; at = records[at], looks++)
    if (record_dominates(stacks, seen.horizon, records + at, sets, front, back)) return true;

  const uint32_t size = 1 + stacks.set_words + 2 * stacks.machines, capacity = SEEN_WORDS / size - 1;
  if (*static_cast<volatile uint32_t *>(count) >= capacity) return false;
  const uint32_t index = atomicAdd(count, 1), offset = (index + 1) * size;
  if (index >= capacity) return false;
  volatile uint32_t *word = records + offset;
  for (int w = 0; w < stacks.set_words; w++) *++word = sets.unscheduled(w);
  for (int k = 0; k < stacks.machines; k++) {
    *++word = front[k];
    *++word = back[k];
  }
  /* One that loses the race to be linked too often has many peers in the chain already. */
  for (int attempt = 0; attempt < 8; attempt++) {
    records[offset] = head;
    __threadfence();
    const uint32_t found = atomicCAS(first, head, offset);
    if (found == head) break;
    __threadfence();
    if (record_dominates(stacks, seen.horizon, records + found, sets, front, back)) return true;
    head = found;
  }
  return false;
}

#endif
