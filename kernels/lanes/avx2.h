/* AVX2. See vector.h. */
#ifndef STARSOLVE_LANES_AVX2_H
#define STARSOLVE_LANES_AVX2_H

#include <immintrin.h>

typedef Time Lanes __attribute__((vector_size(32)));

OPERATOR Lanes lanes_max(Lanes a, Lanes b) {
  return (Lanes)BY_WIDTH(_mm256_max_epu16, _mm256_max_epu32)((__m256i)a, (__m256i)b);
}
OPERATOR Lanes lanes_excess(Lanes a, Lanes b) {
  return BY_WIDTH((Lanes)_mm256_subs_epu16((__m256i)a, (__m256i)b), lanes_max(a, b) - b);
}
OPERATOR Lanes lanes_add_capped(Lanes a, Lanes b) {
  return BY_WIDTH((Lanes)_mm256_adds_epu16((__m256i)a, (__m256i)b), a + b);
}

#include "kernels/lanes/vector_masks.h"

#if LANE_BITS == 16
OPERATOR Lanes lanes_scale(Lanes a, Lanes b) { return (Lanes)_mm256_mulhi_epu16((__m256i)a, (__m256i)b); }

OPERATOR uint32_t mask_bits(Mask a) {
  const __m128i bytes = _mm_packs_epi16(_mm256_castsi256_si128((__m256i)a), _mm256_extracti128_si256((__m256i)a, 1));
  return (uint32_t)_mm_movemask_epi8(bytes);
}

/* A byte shuffle stays within 128 bits, so each half of the source is repeated as it is loaded. */
OPERATOR Lanes pick_from(const Lanes *source, Lanes index) {
  const __m128i *halves = (const __m128i *)source;
  const __m256i bytes = (__m256i)((index & 7) * 0x202 + 0x100);
  return (Lanes)_mm256_blendv_epi8(_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(halves[0]), bytes),
                                   _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(halves[1]), bytes),
                                   (__m256i)((index & 8) != 0));
}
#else
OPERATOR uint32_t mask_bits(Mask a) { return (uint32_t)_mm256_movemask_ps((__m256)a); }

OPERATOR Lanes pick_from(const Lanes *source, Lanes index) {
  return (Lanes)_mm256_permutevar8x32_epi32((__m256i)*source, (__m256i)index);
}
#endif

enum { PICK_COST = BY_WIDTH(12, 4) };
OPERATOR Lanes lanes_pick(const Lanes *low, const Lanes *high, Lanes index) {
  return (Lanes)_mm256_blendv_epi8((__m256i)pick_from(low, index), (__m256i)pick_from(high, index),
                                   (__m256i)((index & BY_WIDTH(16, 8)) != 0));
}

#endif
