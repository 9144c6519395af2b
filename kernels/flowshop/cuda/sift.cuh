/* The sieve of sieve.h on a GPU. A stretch's room comes from two slots of the gate. */
#ifndef STARSOLVE_CUDA_SIFT_CUH
#define STARSOLVE_CUDA_SIFT_CUH

#include "kernels/flowshop/cuda/gate.cuh"

/* A word for each bank of shared memory. */
enum { LEVEL_BITS = 5, SIEVE_LEVELS = 1 << LEVEL_BITS, MOST_WORDS_PER_PASS = 8, LOOK_UPS_AT_ONCE = 4 };

/* The tables pad the sets to whole passes. */
static __host__ __device__ int words_per_pass(int set_words) {
  return set_words <= 2 ? set_words : set_words <= 4 ? 4 : MOST_WORDS_PER_PASS;
}

static __host__ __device__ int sieve_words(const Stacks &stacks, int look_ups) {
  const int pass = words_per_pass(stacks.set_words);
  return (stacks.set_words + pass - 1) / pass * pass * look_ups * 2 * SIEVE_LEVELS;
}

/* `half` counts the padded machines, which the back meets first. */
static LookUp look_up_for(size_t lanes_bytes, int half, int machines, int side, Stretch stretch, SieveScale scale) {
  const int last = 2 * half - 1, padding = side == FRONT ? 0 : 2 * half - machines;
  const int from = stretch.from + padding, to = stretch.to + padding;
  const auto own = [=](int slot) { return Gate::offset(lanes_bytes, slot, side); };
  const auto other = [=](int slot) { return Gate::offset(lanes_bytes, slot, !side); };
  const uint32_t edge = !from          ? own(Gate::FIRST)
                        : from <= half ? own(Gate::free(from - 1))
                                       : other(Gate::rest(last - from));
  const uint32_t rest = to < half ? own(Gate::rest(to - 1)) : other(Gate::free(last - to));
  return {edge, rest, -1 - (int)scale.base, scale.factor << LEVEL_BITS};
}

template <class Time, int WORDS>
DEVICE void sift_words(const Stacks &stacks, const uint32_t *tables, Gate gate, JobSets sets, uint32_t side, int first,
                       uint32_t limit) {
  const char *bytes = reinterpret_cast<const char *>(gate.words);
  tables += (first * stacks.look_up_count * 2 + side) * SIEVE_LEVELS;
  uint32_t passed[WORDS];
#pragma unroll
  for (int w = 0; w < WORDS; w++) passed[w] = ~0U;
  const LookUp *look_up = &stacks.look_ups[0][side];
#pragma unroll 1
  for (int i = 0; i < stacks.look_up_count; i += LOOK_UPS_AT_ONCE) {
#pragma unroll
    for (int j = 0; j < LOOK_UPS_AT_ONCE; j++, look_up += 2, tables += WORDS * 2 * SIEVE_LEVELS) {
      const LookUp by = *look_up;
      const int room = (int)(limit - *reinterpret_cast<const Time *>(bytes + by.edge) -
                             *reinterpret_cast<const Time *>(bytes + by.rest));
      /* Past the span, the level is at least the scale's. */
      const uint32_t level = min(__umulhi(max(room + by.bias, 0), by.factor), SIEVE_LEVELS - 1U);
#pragma unroll
      for (int w = 0; w < WORDS; w++) passed[w] &= tables[w * 2 * SIEVE_LEVELS + level];
    }
  }
#pragma unroll
  for (int w = 0; w < WORDS; w++)
    if (WORDS <= 2 || first + w < stacks.set_words)
      sets.alive(side, first + w) = sets.unscheduled(first + w) & passed[w];
}

/* Sets the side's `alive` set to the unscheduled jobs that pass, and the gate if anything reads it. `shared`
 * is where the tables are if they fit there. */
template <class Node>
DEVICE void sift(const Stacks &stacks, const Node &node, Gate gate, const uint32_t *shared, JobSets sets, uint32_t side,
                 uint32_t limit) {
  using Time = typename Node::Lanes::Time;
  const bool sifts = !Node::COSTLY && stacks.look_up_count;
  if (sifts || Node::POOLS) set_gate(stacks, node, side, gate);
  __syncwarp(); /* the slots are read back by halves */
  if (!sifts) {
#pragma unroll 1
    for (int word = 0; word < stacks.set_words; word++) sets.alive(side, word) = sets.unscheduled(word);
    return;
  }
  if (stacks.set_words == 1) {
    sift_words<Time, 1>(stacks, shared, gate, sets, side, 0, limit);
  } else if (stacks.set_words == 2) {
    sift_words<Time, 2>(stacks, shared, gate, sets, side, 0, limit);
  } else if (stacks.set_words <= 4) {
    sift_words<Time, 4>(stacks, shared, gate, sets, side, 0, limit);
  } else {
#pragma unroll 1
    for (int first = 0; first < stacks.set_words; first += MOST_WORDS_PER_PASS)
      sift_words<Time, MOST_WORDS_PER_PASS>(stacks, stacks.shared_sieve_rows ? shared : stacks.sieve, gate, sets, side,
                                            first, limit);
  }
}

#endif
