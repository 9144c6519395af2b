/* Joins each device's methods into a HeuristicKernel. */
#include "kernels/flowshop/heuristics/heuristics.h"
#include "kernels/flowshop/heuristics/level.h"
#include "kernels/flowshop/heuristics/portfolio.h"

VARIANT_TABLE(GreedyKernel, flowshop_greedy);

const Ranker *flowshop_ranker(Isa isa) {
  extern const Ranker flowshop_ranker_portable_16;
#ifdef __x86_64__
  extern const Ranker flowshop_ranker_avx2_16, flowshop_ranker_avx512_16;
  if (isa != ISA_PORTABLE) return isa == ISA_AVX2 ? &flowshop_ranker_avx2_16 : &flowshop_ranker_avx512_16;
#else
  (void)isa;
#endif
  return &flowshop_ranker_portable_16;
}

/* `open` has no argument for the variant, so each has a function of its own. */
#define DEFINE_OPEN(name, isa, wide)                                                                       \
  static Fault name(const void *model, void *stream, const Team *team, void **state) {                     \
    (void)stream;                                                                                          \
    const Methods methods = {flowshop_greedy[isa][wide], &flowshop_cpu_beam, flowshop_ranker(isa), false}; \
    return portfolio_open(model, &methods, team, state);                                                   \
  }
#define CPU_KERNEL(open) \
  { open, portfolio_improve, portfolio_close }

DEFINE_OPEN(open_portable_16, ISA_PORTABLE, false)
DEFINE_OPEN(open_portable_32, ISA_PORTABLE, true)
DEFINE_OPEN(open_avx2_16, ISA_AVX2, false)
DEFINE_OPEN(open_avx2_32, ISA_AVX2, true)
DEFINE_OPEN(open_avx512_16, ISA_AVX512, false)
DEFINE_OPEN(open_avx512_32, ISA_AVX512, true)

const HeuristicKernel *flowshop_cpu_heuristic(Isa isa, bool wide) {
  static const HeuristicKernel kernels[ISA_COUNT][2] = {
      {CPU_KERNEL(open_portable_16), CPU_KERNEL(open_portable_32)},
      {CPU_KERNEL(open_avx2_16), CPU_KERNEL(open_avx2_32)},
      {CPU_KERNEL(open_avx512_16), CPU_KERNEL(open_avx512_32)},
  };
  return &kernels[isa][wide];
}

#ifdef STARSOLVE_CUDA
static Fault open_cuda(const void *model, void *stream, const Team *team, void **state) {
  Isa isa = ISA_PORTABLE;
  starsolve_error error;
  if (isa_choose(&isa, &error) != STARSOLVE_OK) isa = ISA_PORTABLE;
  const Methods methods = {flowshop_greedy[isa][true], &flowshop_cuda_beam, stream, true};
  return portfolio_open(model, &methods, team, state);
}

const HeuristicKernel flowshop_cuda_heuristic = {open_cuda, portfolio_improve, portfolio_close};
#endif
