/* A sweep on a core, factor by factor. With a small fixed arity, a factor never leaves the registers. */
#ifndef STARSOLVE_ADMM_CPU_SWEEP_H
#define STARSOLVE_ADMM_CPU_SWEEP_H

#include "kernels/admm/step.h"

enum { ADMM_SMALL_ARITY = 16 };

typedef void AdmmProx(const starsolve_admm_factor *f);

ADMM_INLINE void admm_cpu_pass(const AdmmSweep *sweep, AdmmPass pass, AdmmProx *prox, int fixed_arity) {
  const AdmmSweep s = *sweep; /* which no store can alias */
  const bool small = fixed_arity && fixed_arity <= ADMM_SMALL_ARITY;
  const int arity = fixed_arity ? fixed_arity : s.arity;
  double own_x[ADMM_SMALL_ARITY], own_rho[ADMM_SMALL_ARITY], figures[ADMM_FIGURES] = {0};
  AdmmEdge own_edges[ADMM_SMALL_ARITY];
  unsigned char own_opinions[ADMM_SMALL_ARITY];
  double *__restrict x = small ? own_x : s.scratch, *__restrict rho = small ? own_rho : s.scratch + s.widest;
  AdmmEdge *__restrict edges = small ? own_edges : (AdmmEdge *)(s.scratch + 2 * (size_t)s.widest);
  unsigned char *opinions = small ? own_opinions : (unsigned char *)(s.scratch + 5 * (size_t)s.widest);
  for (int factor = 0; factor < s.count; factor++) {
    const int first = admm_first_edge(&s, arity, factor);
    starsolve_admm_factor f = admm_factor(&s, arity, factor);
    f.x = x;
    f.rho = rho;
    if (pass == ADMM_THREE_WEIGHT) f.opinions = opinions;
    for (int i = 0; i < f.arity; i++) {
      edges[i] = admm_read(&s, pass, first + i, i);
      x[i] = edges[i].z - edges[i].u;
      rho[i] = s.step.rho * edges[i].weight;
      starsolve_admm_say(&f, i, STARSOLVE_ADMM_STANDARD);
    }
    prox(&f);
    for (int i = 0; i < f.arity; i++)
      admm_write(&s, pass, first + i, edges[i], x[i], f.opinions ? opinions[i] : 0, 0, figures);
  }
  if (pass == ADMM_MEASURE) admm_merge_figures(s.figures, figures);
}

#define STARSOLVE_ADMM_KERNELS(name, arity)                                                                 \
  __attribute__((flatten)) static AdmmFault name##_sweep(const AdmmSweep *sweep, void *stream) {            \
    (void)stream;                                                                                           \
    if (sweep->step.pass == ADMM_PLAIN) admm_cpu_pass(sweep, ADMM_PLAIN, name##_prox, arity);               \
    if (sweep->step.pass == ADMM_ANCHORED) admm_cpu_pass(sweep, ADMM_ANCHORED, name##_prox, arity);         \
    if (sweep->step.pass == ADMM_THREE_WEIGHT) admm_cpu_pass(sweep, ADMM_THREE_WEIGHT, name##_prox, arity); \
    if (sweep->step.pass == ADMM_MEASURE) admm_cpu_pass(sweep, ADMM_MEASURE, name##_prox, arity);           \
    return NULL;                                                                                            \
  }                                                                                                         \
  STARSOLVE_ADMM_DECLARE_KERNELS(name);                                                                     \
  const starsolve_admm_kernels name##_cpu = {ADMM_LAYOUT, false, arity, name##_sweep}

#endif
