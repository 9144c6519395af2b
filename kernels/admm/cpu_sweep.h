/* A sweep on a core. A factor of small fixed arity never leaves the registers. Others go in batches, which stay in the
 * first cache and spare the loops over edges a mispredicted end for each factor. */
#ifndef STARSOLVE_ADMM_CPU_SWEEP_H
#define STARSOLVE_ADMM_CPU_SWEEP_H

#include "kernels/admm/step.h"

enum { ADMM_SMALL_ARITY = 16 };

typedef void AdmmProx(const starsolve_admm_factor *f);

ADMM_INLINE int admm_batch_end(const AdmmSweep *s, int arity, int begin) {
  const int first = admm_first_edge(s, arity, begin);
  int end = begin + 1;
  while (end < s->count && admm_first_edge(s, arity, end + 1) - first <= ADMM_BATCH) end++;
  return end;
}

ADMM_INLINE void admm_read_batch(const AdmmSweep *s, AdmmPass pass, int arity, int first, int count, AdmmEdge *edges,
                                 double *x, double *rho, unsigned char *opinions) {
  for (int i = 0, place = 0; i < count; i++, place = place + 1 == arity ? 0 : place + 1) {
    edges[i] = admm_read(s, pass, first + i, place);
    x[i] = edges[i].z - edges[i].u;
    rho[i] = s->step.rho * edges[i].weight;
    if (pass == ADMM_THREE_WEIGHT) opinions[i] = STARSOLVE_ADMM_STANDARD;
  }
}

ADMM_INLINE void admm_cpu_pass(const AdmmSweep *sweep, AdmmPass pass, AdmmProx *prox, int fixed_arity) {
  const AdmmSweep s = *sweep; /* which no store can alias */
  const bool small = fixed_arity && fixed_arity <= ADMM_SMALL_ARITY, three_weight = pass == ADMM_THREE_WEIGHT;
  const int arity = fixed_arity ? fixed_arity : s.arity;
  const size_t room = admm_batch_room(&s);
  double own_x[ADMM_SMALL_ARITY], own_rho[ADMM_SMALL_ARITY], figures[ADMM_FIGURES] = {0};
  AdmmEdge own_edges[ADMM_SMALL_ARITY];
  unsigned char own_opinions[ADMM_SMALL_ARITY];
  double *__restrict x = small ? own_x : s.scratch, *__restrict rho = small ? own_rho : s.scratch + room;
  AdmmEdge *__restrict edges = small ? own_edges : (AdmmEdge *)(s.scratch + 2 * room);
  unsigned char *opinions = small ? own_opinions : (unsigned char *)(s.scratch + 5 * room);
  for (int begin = 0, end = 0; begin < s.count; begin = end) {
    end = small ? begin + 1 : admm_batch_end(&s, arity, begin);
    const int first = admm_first_edge(&s, arity, begin);
    const int count = small ? arity : admm_first_edge(&s, arity, end) - first;
    admm_read_batch(&s, pass, arity, first, count, edges, x, rho, opinions);
    for (int factor = begin; factor < end; factor++) {
      const int i = small ? 0 : admm_first_edge(&s, arity, factor) - first;
      const starsolve_admm_factor f =
          admm_factor(&s, arity, factor, x + i, rho + i, three_weight ? opinions + i : NULL);
      prox(&f);
    }
    for (int i = 0; i < count; i++)
      admm_write(&s, pass, first + i, edges[i], x[i], three_weight ? opinions[i] : 0, 0, figures);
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
