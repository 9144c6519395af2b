/* Vectors of times, of LANE_BITS each, for the instruction set that the file is compiled for.
 *
 * Each target's header gives:
 *   Mask, and mask_and, mask_and_not(a, b) = a & ~b, mask_bits   one truth for each lane
 *   lanes_max, lanes_min, lanes_excess(a, b) = max(a - b, 0), lanes_add_capped
 *   lanes_scale(a, b) = a * b / 65536      in 16-bit lanes only
 *   lanes_equal, lanes_at_most, lanes_share_bits, lanes_select(mask, if_true, if_false)
 *   lanes_splat(word)                      a 32-bit word, repeated: see splat_word
 *   lanes_pick(low, high, index)           from 2 * LANES values, by the index's low bits, in about PICK_COST
 * instructions Check, check_begin, check_at_most, check_end   a chain of comparisons, in its cheapest form
 *   note_excess(notes, a, b)               the same in a vector, which turns nonzero where a > b
 * One that defines LANES_PICK_CHEAPLY also gives:
 *   lanes_pick_one(source, index)          from LANES values
 *   mask_spread(bits, places)              deals the low bits out to the set bits of `places`
 *   lanes_chunk_union(words)               the union over the lanes of sets of 2 * LANES bits */
#ifndef STARSOLVE_LANES_VECTOR_H
#define STARSOLVE_LANES_VECTOR_H

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define OPERATOR static inline __attribute__((always_inline))

#if LANE_BITS == 16
typedef uint16_t Time;
#define BY_WIDTH(narrow, wide) narrow
#else
typedef uint32_t Time;
#define BY_WIDTH(narrow, wide) wide
#endif

#if defined(__AVX512BW__)
#include "kernels/lanes/avx512.h"
#elif defined(__AVX2__)
#include "kernels/lanes/avx2.h"
#else
#include "kernels/lanes/portable.h"
#endif

enum { LANES = sizeof(Lanes) / sizeof(Time) };

/* Tables hold times in this form, because repeating 32 bits from memory needs no arithmetic unit. */
OPERATOR uint32_t splat_word(uint32_t time) { return BY_WIDTH((time & 0xffffU) * 0x10001U, time); }

OPERATOR Lanes lanes_all(uint32_t value) { return (Lanes){0} + (Time)value; }

OPERATOR Lanes lanes_add_max(Lanes a, Lanes b, Lanes c) { return lanes_max(a + b, c); }

OPERATOR Lanes lanes_load(const Time *values) {
  Lanes lanes;
  memcpy(&lanes, values, sizeof lanes);
  return lanes;
}

OPERATOR Lanes lanes_widen(const uint16_t *values) {
  uint16_t __attribute__((vector_size(2 * LANES))) narrow;
  memcpy(&narrow, values, sizeof narrow);
  return __builtin_convertvector(narrow, Lanes);
}

OPERATOR Lanes lanes_index(void) {
  static const Time index[32] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
                                 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31};
  return lanes_load(index);
}

OPERATOR Mask lanes_below(Lanes a, uint32_t bound) { return lanes_at_most(a + 1, lanes_all(bound)); }

OPERATOR Time lanes_union(Lanes a) {
  uint64_t words[sizeof a / 8], all = 0;
  memcpy(words, &a, sizeof a);
  for (size_t i = 0; i < sizeof a / 8; i++) all |= words[i];
  all |= all >> 32;
  return (Time)(BY_WIDTH(all | all >> 16, all));
}

OPERATOR Time lanes_largest(Lanes a) {
  Time values[LANES], largest = 0;
  memcpy(values, &a, sizeof a);
  for (int i = 0; i < LANES; i++) largest = values[i] > largest ? values[i] : largest;
  return largest;
}

/* Uninitialised, so that pages that are never used cost nothing. */
static inline Lanes *lanes_allocate(size_t count) { return aligned_alloc(64, (count * sizeof(Lanes) + 127) / 64 * 64); }

#endif
