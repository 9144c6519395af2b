/* Lists the set bits of a word without a branch, as one for each bit would be mispredicted. */
#ifndef STARSOLVE_LANES_BIT_LIST_H
#define STARSOLVE_LANES_BIT_LIST_H

#include <stdbool.h>

#include "kernels/lanes/vector.h"

enum { BIT_LIST_SLACK = 32 }; /* entries that may be written past a list's end */

typedef uint16_t ByteIndices __attribute__((vector_size(16)));

typedef struct {
  ByteIndices indices[256];
  uint8_t counts[256];
  bool compresses; /* the CPU has VBMI2, which early AVX-512 lacks */
} BitLister;

static inline void bit_lister_open(BitLister *lister) {
  memset(lister, 0, sizeof *lister);
  for (unsigned byte = 0; byte < 256; byte++)
    for (uint16_t bit = 0; bit < 8; bit++)
      if (byte >> bit & 1) lister->indices[byte][lister->counts[byte]++] = bit;
#ifdef __AVX512BW__
  lister->compresses = __builtin_cpu_supports("avx512vbmi2");
#endif
}

#ifdef __AVX512BW__
typedef uint16_t Words __attribute__((vector_size(64)));

OPERATOR Words words_from(unsigned first) {
  return (Words){0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
                 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31} +
         (uint16_t)first;
}

/* Appends the words whose bits are set. Only for a lister that `compresses`. */
OPERATOR uint16_t *list_words(uint16_t *out, Words words, uint32_t bits) {
  __asm__("vpcompressw %0, %0%{%1%}" : "+v"(words) : "Yk"((__mmask32)bits));
  memcpy(out, &words, sizeof words);
  return out + __builtin_popcount(bits);
}
#endif

/* Appends `base` plus the index of each set bit among the low `width`, and returns the list's new end. */
OPERATOR uint16_t *list_bits(const BitLister *lister, uint16_t *out, uint32_t bits, const int width, unsigned base) {
#ifdef __AVX512BW__
  if (__builtin_expect(lister->compresses, 1)) return list_words(out, words_from(base), bits);
#endif
#pragma GCC unroll 4
  for (int at = 0; at < width; at += 8) {
    const ByteIndices list = lister->indices[bits >> at & 0xff] + (uint16_t)(base + (unsigned)at);
    memcpy(out, &list, sizeof list);
    out += lister->counts[bits >> at & 0xff];
  }
  return out;
}

#endif
