/* The widest vectors of the instruction set that is being compiled, with their minimum and maximum. */
#ifndef STARSOLVE_PATHS_VECTORS_H
#define STARSOLVE_PATHS_VECTORS_H

#include <stdint.h>

#if defined(__AVX512F__)
enum { VECTOR_BYTES = 64, VECTOR_REGISTERS = 32 };
#elif defined(__AVX2__)
enum { VECTOR_BYTES = 32, VECTOR_REGISTERS = 16 };
#else
enum { VECTOR_BYTES = 16, VECTOR_REGISTERS = 16 };
#endif

#define VECTOR_OF(Element) Element __attribute__((vector_size(VECTOR_BYTES)))
typedef VECTOR_OF(long long) Vector;

/* C has no conditional operator for vectors. */
#define BLEND(mask, a, b) (((Vector)(mask) & (Vector)(a)) | (~(Vector)(mask) & (Vector)(b)))

#ifdef __AVX2__
#include <immintrin.h>

#ifdef __AVX512F__
#define INTRINSIC(name, suffix, Type, a, b) (Vector) _mm512_##name##_##suffix((__m512##Type)(a), (__m512##Type)(b))
#define EXTREME_64(name, relation, a, b) INTRINSIC(name, epu64, i, a, b)
#else
#define INTRINSIC(name, suffix, Type, a, b) (Vector) _mm256_##name##_##suffix((__m256##Type)(a), (__m256##Type)(b))
#define EXTREME_64(name, relation, a, b) BLEND((a)relation(b), a, b)
#endif

/* clang-format off */
#define EXTREME(name, relation, a, b) _Generic((a)[0], \
    uint32_t: INTRINSIC(name, epu32, i, a, b), \
    int32_t: INTRINSIC(name, epi32, i, a, b), \
    uint64_t: EXTREME_64(name, relation, a, b), \
    float: INTRINSIC(name, ps, , a, b), \
    double: INTRINSIC(name, pd, d, a, b))
/* clang-format on */
#else
#define EXTREME(name, relation, a, b) BLEND((a)relation(b), a, b)
#endif

#define LESSER(a, b) EXTREME(min, <, a, b)
#define GREATER(a, b) EXTREME(max, >, a, b)

#endif
