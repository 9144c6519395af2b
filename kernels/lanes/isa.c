#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "kernels/lanes/variants.h"

static const char *const NAMES[ISA_COUNT] = {"portable", "avx2", "avx512"};

static Isa best_isa(void) {
#ifdef __x86_64__
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi2"))
    return ISA_PORTABLE;
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq"))
    return ISA_AVX512;
  return ISA_AVX2;
#else
  return ISA_PORTABLE;
#endif
}

const char *isa_name(Isa isa) { return NAMES[isa]; }

starsolve_code isa_choose(Isa *isa, starsolve_error *error) {
  const char *wanted = getenv("STARSOLVE_ISA");
  const Isa best = best_isa();
  *isa = best;
  if (!wanted || !*wanted) return STARSOLVE_OK;
  for (*isa = ISA_PORTABLE; *isa < ISA_COUNT; ++*isa) {
    if (strcmp(wanted, NAMES[*isa]) != 0) continue;
    return *isa <= best ? STARSOLVE_OK : BAD_INPUT(error, "STARSOLVE_ISA: this CPU has no %s", wanted);
  }
  return BAD_INPUT(error, "STARSOLVE_ISA is '%s'; it may be avx512, avx2 or portable", wanted);
}
