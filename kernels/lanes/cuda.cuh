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

/* The compiler would select on the busy integer unit, and then subtract. */
DEVICE void subtract_either(bool first, int &one, int from_one, uint32_t &other, uint32_t from_other) {
  asm("{.reg .pred p; setp.ne.u32 p, %2, 0; @p sub.s32 %0, %0, %3; @!p sub.u32 %1, %1, %4;}"
      : "+r"(one), "+r"(other)
      : "r"((uint32_t)first), "r"(from_one), "r"(from_other));
}

/* Two 16-bit times in a word. Sums and differences must stay within 16 bits, or the halves mix. */
struct Narrow {
  using Time = uint16_t;
  uint32_t word;
  static __host__ __device__ Narrow of(uint32_t low, uint32_t high) { return {low | high << 16}; }
  __device__ uint32_t low() const { return word & 0xffffU; }
  __device__ uint32_t high() const { return word >> 16; }
  __device__ Narrow swapped() const { return {__byte_perm(word, 0, 0x1032)}; }
};
DEVICE Narrow operator+(Narrow a, Narrow b) { return {a.word + b.word}; }
DEVICE Narrow operator-(Narrow a, Narrow b) { return {a.word - b.word}; }
DEVICE bool operator==(Narrow a, Narrow b) { return a.word == b.word; }
DEVICE Narrow lanes_max(Narrow a, Narrow b) { return {__vmaxu2(a.word, b.word)}; }
DEVICE Narrow lanes_add_max(Narrow a, Narrow b, Narrow c) { return {__viaddmax_u16x2(a.word, b.word, c.word)}; }
/* By the bits of `mask`. */
DEVICE Narrow lanes_select(Narrow mask, Narrow yes, Narrow no) {
  return {(yes.word & mask.word) | (no.word & ~mask.word)};
}

/* Two 32-bit times. */
struct Wide {
  using Time = uint32_t;
  uint32_t first, second;
  static __host__ __device__ Wide of(uint32_t low, uint32_t high) { return {low, high}; }
  __device__ uint32_t low() const { return first; }
  __device__ uint32_t high() const { return second; }
  __device__ Wide swapped() const { return {second, first}; }
};
DEVICE Wide operator+(Wide a, Wide b) { return {a.first + b.first, a.second + b.second}; }
DEVICE Wide operator-(Wide a, Wide b) { return {a.first - b.first, a.second - b.second}; }
DEVICE bool operator==(Wide a, Wide b) { return a.first == b.first && a.second == b.second; }
DEVICE Wide lanes_max(Wide a, Wide b) { return {max(a.first, b.first), max(a.second, b.second)}; }
DEVICE Wide lanes_add_max(Wide a, Wide b, Wide c) {
  return {__viaddmax_u32(a.first, b.first, c.first), __viaddmax_u32(a.second, b.second, c.second)};
}
DEVICE Wide lanes_select(Wide mask, Wide yes, Wide no) {
  return {mask.first ? yes.first : no.first, mask.second ? yes.second : no.second};
}

/* One 32-bit time. */
DEVICE uint32_t lanes_max(uint32_t a, uint32_t b) { return max(a, b); }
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

/* The sum over this lane and those below it. With BRIEF the shuffle itself tells whether there is such a lane. That is
 * not the default, as it leads the assembler to leave N-Queens' loops short of registers. */
template <bool BRIEF = false>
DEVICE uint32_t warp_running_sum(uint32_t value) {
#pragma unroll
  for (unsigned step = 1; step < WARP; step *= 2) {
    if constexpr (BRIEF) {
      asm volatile("{.reg .pred p; .reg .b32 below; shfl.sync.up.b32 below|p, %0, %1, 0, -1; @p add.u32 %0, %0, below;}"
                   : "+r"(value)
                   : "r"(step));
    } else {
      const uint32_t below = __shfl_up_sync(WHOLE_WARP, value, step);
      if (warp_lane() >= step) value += below;
    }
  }
  return value;
}

/* This lane's place among the lanes in `ballot`. */
DEVICE unsigned warp_rank(unsigned ballot) { return __popc(ballot & ((1U << warp_lane()) - 1)); }

#endif
