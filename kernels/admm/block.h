/* A block is a task's share of the factors, with its own numbering of the variables that they touch. It updates those
 * that no other block touches. For the others, which come first, it exports sums and imports values. */
#ifndef STARSOLVE_ADMM_BLOCK_H
#define STARSOLVE_ADMM_BLOCK_H

#include "kernels/admm/step.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { ADMM_MAX_BLOCKS = 256, ADMM_MAX_EXCHANGES = 16 };

/* A block's buffers. An exchange, which updates a range of the shared variables, has one: the value and the
 * total weight of each. */
enum { ADMM_FIXED, ADMM_EDGES, ADMM_VARIABLES, ADMM_EXPORTS, ADMM_BUFFERS };

/* A block's factors of one group. */
typedef struct {
  const starsolve_admm_kernels *kernels;
  int group, first, first_edge, edges;
  bool weighted;
  AdmmSweep shape; /* with no pointer */
  /* Offsets in bytes: in the fixed buffer, then in that of the edges. */
  size_t starts, variable, parameters, coefficients, weights, shared, tiles;
  size_t messages, anchors, scratch;
} AdmmSlice;

typedef struct {
  bool gpu;
  int slice_count;
  AdmmSlice *slices;
  int variables, shared, copies;
  int exchanges, cuts[ADMM_MAX_EXCHANGES + 1]; /* exchange i has the variables from cuts[i] to cuts[i + 1] */
  /* Offsets in the fixed buffer, for each variable: its number in the graph, the total weight of its edges here, and
   * if it is shared, its place in its exchange. */
  size_t names, totals, places;
  size_t bytes[ADMM_BUFFERS];
} AdmmBlock;

/* What the buffer of a block's variables holds. */
typedef struct {
  double *values, *anchors;
  double *totals; /* of the weights of the edges that have an opinion */
  double *sums, *seconds, *figures;
  int count, shared, copies;
} AdmmLedger;

static inline size_t admm_ledger_bytes(const AdmmBlock *block) {
  return ((3 + 2 * (size_t)block->copies) * (size_t)block->variables + ADMM_FIGURES) * sizeof(double);
}

ADMM_INLINE void admm_import(const AdmmLedger *ledger, int i, const int *places, const double *exchange) {
  ledger->values[i] = exchange[2 * (size_t)places[i]];
  ledger->totals[i] = exchange[2 * (size_t)places[i] + 1];
}

/* Takes in the sums over a variable's edges in this block. `exports` has the sums, then the seconds. */
ADMM_INLINE void admm_deliver(const AdmmLedger *ledger, const AdmmStep *step, int i, double sum, double second,
                              double *exports, double *figures) {
  if (i >= ledger->shared) {
    admm_settle(step, &ledger->values[i], &ledger->totals[i], &ledger->anchors[i], sum, second, figures);
    return;
  }
  exports[i] = sum;
  if (admm_has_seconds(step)) exports[(size_t)ledger->shared + (size_t)i] = second;
}

AdmmLedger admm_ledger(const AdmmBlock *block, void *buffer);
/* The slice's fixed arrays and its edges. */
AdmmSweep admm_sweep(const AdmmSlice *slice, const void *fixed, void *edges);

/* The parts of a pass that are the same for every kind. */
typedef struct {
  AdmmFault (*import)(const AdmmLedger *ledger, int begin, int end, const int *places, const double *exchange,
                      void *stream);
  /* Delivers the sums, and zeroes them. */
  AdmmFault (*settle)(const AdmmLedger *ledger, const AdmmStep *step, double *exports, void *stream);
  /* Waits for the device. Unless `figures` is NULL, it moves the ledger's there. */
  AdmmFault (*finish)(const AdmmLedger *ledger, double *figures, void *stream);
  /* Of the calling thread's GPU. */
  AdmmFault (*free_bytes)(size_t *bytes);
} AdmmDevice;

extern const AdmmDevice admm_cpu_device, admm_cuda_device;
const AdmmDevice *admm_device(bool gpu);

/* `buffers` has the block's own, then the exchanges'. A measurement fills `figures`; any other pass may still be
 * running on a GPU when this returns. */
AdmmFault admm_pass(const AdmmBlock *block, void *const *buffers, const AdmmStep *step, double *figures, void *stream);

#ifdef __cplusplus
}
#endif
#endif
