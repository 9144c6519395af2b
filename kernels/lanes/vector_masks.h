/* For targets whose masks are vectors of all ones or all zeros. See vector.h. */
#ifndef STARSOLVE_LANES_VECTOR_MASKS_H
#define STARSOLVE_LANES_VECTOR_MASKS_H

typedef Lanes Mask;
typedef Lanes Check; /* nonzero once a comparison has failed */
typedef int32_t SignedWords __attribute__((vector_size(sizeof(Lanes))));

/* 32-bit lanes that are compared stay under 2^31, so the cheaper signed comparison serves. */
OPERATOR Check lanes_over(Lanes a, Lanes b) {
  return BY_WIDTH(lanes_excess(a, b), (Lanes)((SignedWords)a > (SignedWords)b));
}

OPERATOR Lanes lanes_min(Lanes a, Lanes b) { return a - lanes_excess(a, b); }

OPERATOR Mask mask_and(Mask a, Mask b) { return a & b; }
OPERATOR Mask mask_and_not(Mask a, Mask b) { return a & ~b; }

OPERATOR Mask lanes_equal(Lanes a, Lanes b) { return (Mask)(a == b); }
OPERATOR Mask lanes_at_most(Lanes a, Lanes b) { return (Mask)(a <= b); }
OPERATOR Mask lanes_share_bits(Lanes a, Lanes b) { return (Mask)((a & b) != 0); }
OPERATOR Lanes lanes_select(Mask mask, Lanes yes, Lanes no) { return (yes & mask) | (no & ~mask); }
OPERATOR Lanes lanes_splat(uint32_t word) { return (Lanes)((SignedWords){0} + (int32_t)word); }

OPERATOR Check check_begin(Mask mask) { return ~mask; }
OPERATOR Check check_at_most(Check check, Lanes a, Lanes b) { return check | lanes_over(a, b); }
OPERATOR Lanes note_excess(Lanes notes, Lanes a, Lanes b) { return check_at_most(notes, a, b); }
OPERATOR Mask check_end(Check check) { return (Mask)(check == 0); }

#endif
