#include "kernels/admm/block.h"

#include <string.h>

#include "config.h"

/* A disturbance that dies away along a chain of factors leaves subnormal numbers, which are very slow on some cores. */
#ifdef __x86_64__
#include <pmmintrin.h>
static unsigned flush_subnormals(void) {
  const unsigned mode = _mm_getcsr();
  _mm_setcsr(mode | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
  return mode;
}
static void restore_subnormals(unsigned mode) { _mm_setcsr(mode); }
#else
static unsigned flush_subnormals(void) { return 0; }
static void restore_subnormals(unsigned mode) { (void)mode; }
#endif

AdmmLedger admm_ledger(const AdmmBlock *block, void *buffer) {
  const size_t count = (size_t)block->variables, sums = count * (size_t)block->copies;
  double *values = buffer;
  return (AdmmLedger){.values = values,
                      .totals = values + count,
                      .anchors = values + 2 * count,
                      .sums = values + 3 * count,
                      .seconds = values + 3 * count + sums,
                      .figures = values + 3 * count + 2 * sums,
                      .count = block->variables,
                      .shared = block->shared,
                      .copies = block->copies};
}

static void *at(const void *buffer, size_t offset) { return (char *)buffer + offset; }

AdmmSweep admm_sweep(const AdmmSlice *slice, const void *fixed, void *edges) {
  AdmmSweep s = slice->shape;
  s.starts = at(fixed, slice->starts);
  s.variable = at(fixed, slice->variable);
  s.parameters = at(fixed, slice->parameters);
  s.coefficients = at(fixed, slice->coefficients);
  s.weights = slice->weighted ? at(fixed, slice->weights) : NULL;
  s.shared = at(fixed, slice->shared);
  s.tiles = at(fixed, slice->tiles);
  s.messages = at(edges, slice->messages);
  s.anchors = at(edges, slice->anchors);
  s.scratch = at(edges, slice->scratch);
  return s;
}

static AdmmFault import(const AdmmLedger *ledger, int begin, int end, const int *places, const double *exchange,
                        void *stream) {
  (void)stream;
  for (int i = begin; i < end; i++) admm_import(ledger, i, places, exchange);
  return NULL;
}

static AdmmFault settle(const AdmmLedger *ledger, const AdmmStep *step, double *exports, void *stream) {
  (void)stream;
  const AdmmLedger own = *ledger; /* no store can alias these two */
  const AdmmStep now = *step;
  const size_t bytes = (size_t)own.count * sizeof(double);
  double figures[ADMM_FIGURES] = {0};
  for (int i = 0; i < own.count; i++)
    admm_deliver(&own, &now, i, own.sums[i], admm_has_seconds(&now) ? own.seconds[i] : 0, exports, figures);
  admm_merge_figures(own.figures, figures);
  memset(own.sums, 0, bytes);
  if (admm_has_seconds(&now)) memset(own.seconds, 0, bytes);
  return NULL;
}

static AdmmFault finish(const AdmmLedger *ledger, double *figures, void *stream) {
  (void)stream;
  if (!figures) return NULL;
  memcpy(figures, ledger->figures, ADMM_FIGURES * sizeof *figures);
  memset(ledger->figures, 0, ADMM_FIGURES * sizeof *figures);
  return NULL;
}

const AdmmDevice admm_cpu_device = {import, settle, finish, NULL};

#ifndef STARSOLVE_CUDA
#define admm_cuda_device admm_cpu_device
#endif

const AdmmDevice *admm_device(bool gpu) {
  static const AdmmDevice *const devices[] = {&admm_cpu_device, &admm_cuda_device};
  return devices[gpu];
}

AdmmFault admm_pass(const AdmmBlock *block, void *const *buffers, const AdmmStep *step, double *figures, void *stream) {
  const AdmmDevice *device = admm_device(block->gpu);
  const AdmmLedger ledger = admm_ledger(block, buffers[ADMM_VARIABLES]);
  const unsigned mode = flush_subnormals();
  AdmmFault fault = NULL;
  for (int i = 0; i < block->exchanges && !fault; i++)
    if (block->cuts[i] < block->cuts[i + 1])
      fault = device->import(&ledger, block->cuts[i], block->cuts[i + 1], at(buffers[ADMM_FIXED], block->places),
                             buffers[ADMM_BUFFERS + i], stream);
  for (int i = 0; i < block->slice_count && !fault; i++) {
    AdmmSweep s = admm_sweep(&block->slices[i], buffers[ADMM_FIXED], buffers[ADMM_EDGES]);
    s.step = *step;
    s.values = ledger.values;
    s.totals = ledger.totals;
    s.sums = ledger.sums;
    s.seconds = ledger.seconds;
    s.figures = ledger.figures;
    s.copies = ledger.copies;
    s.stride = ledger.count;
    fault = block->slices[i].kernels->sweep(&s, stream);
  }
  if (!fault) fault = device->settle(&ledger, step, buffers[ADMM_EXPORTS], stream);
  restore_subnormals(mode);
  return fault || step->pass != ADMM_MEASURE ? fault : device->finish(&ledger, figures, stream);
}
