/* Compiled once for each instruction set. The semiring is a constant wherever these functions are inlined. */
#include <string.h>

#include "kernels/paths/semiring.h"
#include "kernels/paths/vectors.h"

#ifndef SEMIRING_TABLE
#define SEMIRING_TABLE semirings_portable
#endif

#define INLINE static inline __attribute__((always_inline))

/* ROWS by WIDTH vectors of C stay in registers, and DEPTH by WIDTH vectors of B in the first cache. */
enum { ROWS = VECTOR_REGISTERS / 4, WIDTH = 2, DEPTH = 192 };

INLINE Vector accumulate(Semiring semiring, Vector c, Vector a, Vector b) {
  switch (semiring) {
#define X(name, Element, SUM, PRODUCT)                     \
  case name: {                                             \
    typedef VECTOR_OF(Element) Lanes;                      \
    const Lanes term = (Lanes)PRODUCT((Lanes)a, (Lanes)b); \
    return (Vector)SUM((Lanes)c, term);                    \
  }
    SEMIRINGS(X)
#undef X
    default:
      return c;
  }
}

/* A row's entry for vertex k, in every lane. A bit becomes a mask. */
INLINE Vector spread(Semiring semiring, size_t size, const char *row, unsigned k) {
  if (size == sizeof(uint64_t)) {
    uint64_t wide = 0;
    memcpy(&wide, row + k * size, size);
    return (Vector)((VECTOR_OF(uint64_t)){0} + wide);
  }
  uint32_t word = 0;
  memcpy(&word, row + (semiring == OR_AND_BITS ? k / WORD_BITS : k) * size, sizeof word);
  const VECTOR_OF(uint32_t) lanes = (VECTOR_OF(uint32_t)){0} + word;
  if (semiring != OR_AND_BITS) return (Vector)lanes;
  return (Vector)((VECTOR_OF(int32_t))(lanes << (WORD_BITS - 1 - k % WORD_BITS)) >> (WORD_BITS - 1));
}

INLINE Vector load(const char *place) {
  Vector vector;
  memcpy(&vector, place, sizeof vector);
  return vector;
}

INLINE void store(char *place, Vector vector) { memcpy(place, &vector, sizeof vector); }

INLINE void update_rows(Semiring semiring, size_t size, Block a, const Vector *panel, unsigned depth, Block c) {
  const size_t a_step = (size_t)a.ld * size, c_step = (size_t)c.ld * size;
  Vector sums[ROWS][WIDTH];
#pragma GCC unroll 16
  for (size_t i = 0; i < ROWS; i++) {
    for (size_t j = 0; j < WIDTH; j++) sums[i][j] = load((char *)c.data + i * c_step + j * VECTOR_BYTES);
    /* The next call's rows lie too far apart for the hardware to foresee. */
    __builtin_prefetch((char *)c.data + (i + ROWS) * c_step);
    __builtin_prefetch((char *)c.data + (i + ROWS) * c_step + VECTOR_BYTES);
  }
  for (unsigned k = 0; k < depth; k++) {
#pragma GCC unroll 16
    for (size_t i = 0; i < ROWS; i++) {
      const Vector left = spread(semiring, size, (char *)a.data + i * a_step, k);
      for (size_t j = 0; j < WIDTH; j++) sums[i][j] = accumulate(semiring, sums[i][j], left, panel[k * WIDTH + j]);
    }
  }
#pragma GCC unroll 16
  for (size_t i = 0; i < ROWS; i++)
    for (size_t j = 0; j < WIDTH; j++) store((char *)c.data + i * c_step + j * VECTOR_BYTES, sums[i][j]);
}

INLINE void multiply(Semiring semiring, size_t size, Block a, Block b, Block c) {
  Vector panel[DEPTH * WIDTH];
  const int columns = (int)(WIDTH * sizeof(Vector) / size);
  for (int k = 0, depth = 0; k < b.ny; k += depth) {
    const int rest = b.ny - k;
    depth = rest == DEPTH + STRIP ? rest / 2 : (rest < DEPTH ? rest : DEPTH); /* no short last pass */
    for (int x = 0; x < c.nx; x += columns) {
      for (int row = 0; row < depth; row++)
        memcpy(&panel[row * WIDTH], block_at(b, x, k + row), WIDTH * sizeof(Vector));
      for (int y = 0; y < c.ny; y += ROWS)
        update_rows(semiring, size, block_part(a, k / semiring_packing(semiring), y, depth, ROWS), panel,
                    (unsigned)depth, block_part(c, x, y, columns, ROWS));
    }
  }
}

INLINE void close_strip(Semiring semiring, size_t size, Block rows, int first) {
  for (int k = 0; k < STRIP; k++) {
    const char *pivot = block_at(rows, 0, k);
    for (int i = 0; i < STRIP; i++) {
      char *row = block_at(rows, 0, i);
      const Vector left = spread(semiring, size, row, (unsigned)(first + k));
      for (size_t x = 0; x < (size_t)rows.nx * size; x += VECTOR_BYTES)
        store(row + x, accumulate(semiring, load(row + x), left, load(pivot + x)));
    }
  }
}

#define X(name, Element, ...)                                             \
  static Fault multiply_##name(void *stream, Block a, Block b, Block c) { \
    (void)stream;                                                         \
    multiply(name, sizeof(Element), a, b, c);                             \
    return NULL;                                                          \
  }                                                                       \
  static Fault close_##name(void *stream, Block rows, int first) {        \
    (void)stream;                                                         \
    close_strip(name, sizeof(Element), rows, first);                      \
    return NULL;                                                          \
  }
SEMIRINGS(X)
#undef X

#define X(name, ...) {multiply_##name, close_##name},
const SemiringKernels SEMIRING_TABLE[SEMIRING_COUNT] = {SEMIRINGS(X)};
#undef X
