/* 128-bit vectors in plain C, which compilers turn into SSE2 or Neon. See vector.h. */
#ifndef STARSOLVE_LANES_PORTABLE_H
#define STARSOLVE_LANES_PORTABLE_H

typedef Time Lanes __attribute__((vector_size(16)));
enum { PORTABLE_LANES = 16 / sizeof(Time) };

OPERATOR Lanes lanes_max(Lanes a, Lanes b) {
  Time x[PORTABLE_LANES], y[PORTABLE_LANES];
  memcpy(x, &a, sizeof a);
  memcpy(y, &b, sizeof b);
#pragma GCC unroll 1 /* the vectoriser recognises the loop, but not its unrolled form */
  for (int i = 0; i < PORTABLE_LANES; i++) x[i] = x[i] > y[i] ? x[i] : y[i];
  memcpy(&a, x, sizeof a);
  return a;
}
OPERATOR Lanes lanes_excess(Lanes a, Lanes b) { return lanes_max(a, b) - b; }
OPERATOR Lanes lanes_add_capped(Lanes a, Lanes b) { return BY_WIDTH(~lanes_excess(~a, b), a + b); }

#if LANE_BITS == 16
OPERATOR Lanes lanes_scale(Lanes a, Lanes b) {
  Time x[PORTABLE_LANES], y[PORTABLE_LANES];
  memcpy(x, &a, sizeof a);
  memcpy(y, &b, sizeof b);
#pragma GCC unroll 1
  for (int i = 0; i < PORTABLE_LANES; i++) x[i] = (Time)((uint32_t)x[i] * y[i] >> 16);
  memcpy(&a, x, sizeof a);
  return a;
}
#endif

#include "kernels/lanes/vector_masks.h"

OPERATOR uint32_t mask_bits(Mask a) {
  uint32_t bits = 0;
  for (int i = 0; i < PORTABLE_LANES; i++) bits |= a[i] & 1U << i;
  return bits;
}

enum { PICK_COST = 3 * PORTABLE_LANES };
OPERATOR Lanes lanes_pick(const Lanes *low, const Lanes *high, Lanes index) {
  const Lanes both[2] = {*low, *high};
  Time values[2 * PORTABLE_LANES];
  memcpy(values, both, sizeof both);
  Lanes picked = {0};
  for (int i = 0; i < PORTABLE_LANES; i++) picked[i] = values[index[i] % (2 * PORTABLE_LANES)];
  return picked;
}

#endif
