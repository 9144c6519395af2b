/* The CUDA target: a thread's lanes are the two sides of its node. */
#ifndef STARSOLVE_LANES_CUDA_CUH
#define STARSOLVE_LANES_CUDA_CUH

#include <cuda_runtime.h>
#include <stdint.h>

#define DEVICE static __device__ __forceinline__
#define OPERATOR         \
  template <class Lanes> \
  DEVICE

/* Returns from a function whose result is a Fault. */
#define CUDA_TRY(call)                                              \
  do {                                                              \
    const cudaError_t status_ = (call);                             \
    if (status_ != cudaSuccess) return cudaGetErrorString(status_); \
  } while (0)

enum { WARP = 32 };
constexpr unsigned WHOLE_WARP = 0xffffffffU;

/* Two instructions, where the compiler would take five. */
template <uint32_t MASK>
DEVICE void add_if_set(uint32_t word, uint32_t amount, uint32_t &sum) {
  asm("{.reg .pred p; .reg .b32 t; and.b32 t, %1, %3; setp.ne.u32 p, t, 0; @p add.u32 %0, %0, %2;}"
      : "+r"(sum)
      : "r"(word), "r"(amount), "n"(MASK));
}

/* Two 16-bit times in a word. Sums and differences must stay within 16 bits, or the halves mix. */
struct Narrow {
  uint32_t word;
  static __host__ __device__ Narrow of(uint32_t low, uint32_t high) { return {low | high << 16}; }
  __device__ uint32_t low() const { return word & 0xffffU; }
  __device__ uint32_t high() const { return word >> 16; }
  __device__ Narrow swapped() const { return {__byte_perm(word, 0, 0x1032)}; }
};
DEVICE Narrow operator+(Narrow a, Narrow b) { return {a.word + b.word}; }
DEVICE Narrow operator-(Narrow a, Narrow b) { return {a.word - b.word}; }
DEVICE Narrow operator&(Narrow a, Narrow b) { return {a.word & b.word}; }
DEVICE Narrow lanes_max(Narrow a, Narrow b) { return {__vmaxu2(a.word, b.word)}; }
DEVICE Narrow lanes_min(Narrow a, Narrow b) { return {__vminu2(a.word, b.word)}; }
DEVICE Narrow lanes_add_max(Narrow a, Narrow b, Narrow c) { return {__viaddmax_u16x2(a.word, b.word, c.word)}; }
/* By the bits of `mask`. */
DEVICE Narrow lanes_select(Narrow mask, Narrow yes, Narrow no) {
  return {(yes.word & mask.word) | (no.word & ~mask.word)};
}
DEVICE Narrow lanes_multiply_add(Narrow a, uint32_t factor, Narrow c) { return {a.word * factor + c.word}; }
/* Adds `amount` to the sum of each half whose top bit is set. */
DEVICE void add_by_signs(Narrow a, uint32_t amount, uint32_t &low, uint32_t &high) {
  add_if_set<1U << 15>(a.word, amount, low);
  add_if_set<1U << 31>(a.word, amount, high);
}

/* Two 32-bit times. */
struct Wide {
  uint32_t first, second;
  static __host__ __device__ Wide of(uint32_t low, uint32_t high) { return {low, high}; }
  __device__ uint32_t low() const { return first; }
  __device__ uint32_t high() const { return second; }
  __device__ Wide swapped() const { return {second, first}; }
};
DEVICE Wide operator+(Wide a, Wide b) { return {a.first + b.first, a.second + b.second}; }
DEVICE Wide operator-(Wide a, Wide b) { return {a.first - b.first, a.second - b.second}; }
DEVICE Wide operator&(Wide a, Wide b) { return {a.first & b.first, a.second & b.second}; }
DEVICE Wide lanes_max(Wide a, Wide b) { return {max(a.first, b.first), max(a.second, b.second)}; }
DEVICE Wide lanes_min(Wide a, Wide b) { return {min(a.first, b.first), min(a.second, b.second)}; }
DEVICE Wide lanes_add_max(Wide a, Wide b, Wide c) {
  return {__viaddmax_u32(a.first, b.first, c.first), __viaddmax_u32(a.second, b.second, c.second)};
}
DEVICE Wide lanes_select(Wide mask, Wide yes, Wide no) {
  return {mask.first ? yes.first : no.first, mask.second ? yes.second : no.second};
}
DEVICE Wide lanes_multiply_add(Wide a, uint32_t factor, Wide c) {
  return {a.first * factor + c.first, a.second * factor + c.second};
}
DEVICE void add_by_signs(Wide a, uint32_t amount, uint32_t &low, uint32_t &high) {
  add_if_set<1U << 31>(a.first, amount, low);
  add_if_set<1U << 31>(a.second, amount, high);
}

/* One 32-bit time. */
DEVICE uint32_t lanes_max(uint32_t a, uint32_t b) { return max(a, b); }
DEVICE uint32_t lanes_min(uint32_t a, uint32_t b) { return min(a, b); }
DEVICE uint32_t lanes_add_max(uint32_t a, uint32_t b, uint32_t c) { return __viaddmax_u32(a, b, c); }

OPERATOR Lanes lanes_excess(Lanes a, Lanes b) { return lanes_max(a, b) - b; }

DEVICE uint32_t highest_bit(uint32_t bits) {
  uint32_t index;
  asm("bfind.u32 %0, %1;" : "=r"(index) : "r"(bits));
  return index;
}

DEVICE unsigned warp_lane() { return threadIdx.x % WARP; }

DEVICE uint32_t warp_union(uint32_t bits) {
#if __CUDA_ARCH__ >= 800
  return __reduce_or_sync(WHOLE_WARP, bits);
#else
  for (int step = 1; step < WARP; step *= 2) bits |= __shfl_xor_sync(WHOLE_WARP, bits, step);
  return bits;
#endif
}

/* The sum over this lane and those below it. */
DEVICE uint32_t warp_running_sum(uint32_t value) {
#pragma unroll
  for (unsigned step = 1; step < WARP; step *= 2) {
    const uint32_t below = __shfl_up_sync(WHOLE_WARP, value, step);
    if (warp_lane() >= step) value += below;
  }
  return value;
}

/* This lane's place among the lanes in `ballot`. */
DEVICE unsigned warp_rank(unsigned ballot) { return __popc(ballot & ((1U << warp_lane()) - 1)); }

#endif
