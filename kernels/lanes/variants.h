/* A CPU kernel has one source, which is compiled for each instruction set and lane width. */
#ifndef STARSOLVE_LANES_VARIANTS_H
#define STARSOLVE_LANES_VARIANTS_H

#include "starsolve/base.h"

typedef enum { ISA_PORTABLE, ISA_AVX2, ISA_AVX512, ISA_COUNT } Isa;

/* The best that this CPU has, or the one that STARSOLVE_ISA names. */
starsolve_code isa_choose(Isa *isa, starsolve_error *error);
const char *isa_name(Isa isa);

/* The name of an object in the variant that is being compiled. */
#define VARIANT(name) VARIANT_EXPANDED(name, LANES_ISA, LANE_BITS)
#define VARIANT_EXPANDED(name, isa, bits) VARIANT_JOINED(name, isa, bits)
#define VARIANT_JOINED(name, isa, bits) name##_##isa##_##bits

/* Defines `name[isa][wide]`, which points to each variant's object. */
#ifdef __x86_64__
#define VARIANT_TABLE(Type, name)                                                                             \
  extern const Type name##_portable_16, name##_portable_32, name##_avx2_16, name##_avx2_32, name##_avx512_16, \
      name##_avx512_32;                                                                                       \
  static const Type *const name[ISA_COUNT][2] = {{&name##_portable_16, &name##_portable_32},                  \
                                                 {&name##_avx2_16, &name##_avx2_32},                          \
                                                 {&name##_avx512_16, &name##_avx512_32}}
#else
#define VARIANT_TABLE(Type, name)                           \
  extern const Type name##_portable_16, name##_portable_32; \
  static const Type *const name[ISA_COUNT][2] = {{&name##_portable_16, &name##_portable_32}}
#endif

#endif
