/* AVX-512 (F, BW). See vector.h. */
#ifndef STARSOLVE_LANES_AVX512_H
#define STARSOLVE_LANES_AVX512_H

#include <immintrin.h>

typedef Time Lanes __attribute__((vector_size(64)));
typedef BY_WIDTH(__mmask32, __mmask16) Mask;
typedef Mask Check;

#define SIGNED(name) BY_WIDTH(_mm512_##name##_epi16, _mm512_##name##_epi32)
#define COMPARE(name) BY_WIDTH(_mm512_##name##_epu16_mask, _mm512_##name##_epu32_mask)

OPERATOR Mask mask_and(Mask a, Mask b) { return a & b; }
OPERATOR Mask mask_and_not(Mask a, Mask b) { return a & (Mask)~b; }
OPERATOR uint32_t mask_bits(Mask a) { return a; }

OPERATOR Lanes lanes_max(Lanes a, Lanes b) {
  return (Lanes)BY_WIDTH(_mm512_max_epu16, _mm512_max_epu32)((__m512i)a, (__m512i)b);
}
OPERATOR Lanes lanes_min(Lanes a, Lanes b) {
  return (Lanes)BY_WIDTH(_mm512_min_epu16, _mm512_min_epu32)((__m512i)a, (__m512i)b);
}
OPERATOR Lanes lanes_excess(Lanes a, Lanes b) {
  return BY_WIDTH((Lanes)_mm512_subs_epu16((__m512i)a, (__m512i)b), lanes_max(a, b) - b);
}
OPERATOR Lanes lanes_add_capped(Lanes a, Lanes b) {
  return BY_WIDTH((Lanes)_mm512_adds_epu16((__m512i)a, (__m512i)b), a + b);
}
#if LANE_BITS == 16
OPERATOR Lanes lanes_scale(Lanes a, Lanes b) { return (Lanes)_mm512_mulhi_epu16((__m512i)a, (__m512i)b); }
#endif

OPERATOR Mask lanes_equal(Lanes a, Lanes b) { return COMPARE(cmpeq)((__m512i)a, (__m512i)b); }
OPERATOR Mask lanes_at_most(Lanes a, Lanes b) { return COMPARE(cmple)((__m512i)a, (__m512i)b); }
OPERATOR Mask lanes_share_bits(Lanes a, Lanes b) {
  return BY_WIDTH(_mm512_test_epi16_mask, _mm512_test_epi32_mask)((__m512i)a, (__m512i)b);
}
OPERATOR Lanes lanes_select(Mask mask, Lanes yes, Lanes no) {
  return (Lanes)SIGNED(mask_mov)((__m512i)no, mask, (__m512i)yes);
}

OPERATOR Lanes lanes_splat(uint32_t word) { return (Lanes)_mm512_set1_epi32((int)word); }
OPERATOR Lanes lanes_pick(const Lanes *low, const Lanes *high, Lanes index) {
  return (Lanes)SIGNED(permutex2var)((__m512i)*low, (__m512i)index, (__m512i)*high);
}

#define LANES_PICK_CHEAPLY
enum { PICK_COST = 1 };
OPERATOR Lanes lanes_pick_one(Lanes source, Lanes index) {
  return (Lanes)SIGNED(permutexvar)((__m512i)index, (__m512i)source);
}
OPERATOR Mask mask_spread(uint32_t bits, uint32_t places) { return (Mask)_pdep_u32(bits, places); }

/* A set takes four words of 16 bits, or one of 32. */
OPERATOR uint64_t lanes_chunk_union(const Lanes *words) {
  const __m512i *w = (const __m512i *)words;
#if LANE_BITS == 16
  const __m512i low = _mm512_unpacklo_epi16(w[0], w[1]) | _mm512_unpackhi_epi16(w[0], w[1]);
  const __m512i high = _mm512_unpacklo_epi16(w[2], w[3]) | _mm512_unpackhi_epi16(w[2], w[3]);
  return (uint64_t)_mm512_reduce_or_epi64(_mm512_unpacklo_epi32(low, high) | _mm512_unpackhi_epi32(low, high));
#else
  return (uint32_t)_mm512_reduce_or_epi32(w[0]);
#endif
}

OPERATOR Check check_begin(Mask mask) { return mask; }
OPERATOR Check check_at_most(Check check, Lanes a, Lanes b) {
  return COMPARE(mask_cmple)(check, (__m512i)a, (__m512i)b);
}
OPERATOR Mask check_end(Check check) { return check; }
OPERATOR Lanes note_excess(Lanes notes, Lanes a, Lanes b) { return notes | lanes_excess(a, b); }

#endif
