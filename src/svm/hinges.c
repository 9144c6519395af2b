#include "svm/hinges.h"

#include <math.h>

#include "runtime/memory.h"

static const double LEAST_WEIGHT = 1e-3, LEAST_SQUARES = 30;

static int add_edge(Hinges *h, int edge, int variable, double coefficient) {
  h->variables[edge] = variable;
  h->coefficients[edge] = coefficient;
  return edge + (coefficient != 0);
}

static int add_sample(const SvmSamples *s, int sample, double sign, Hinges *h, int edge) {
  const double *dense = axes_place(&h->axes, s, sample);
  for (int i = 0; i < h->axes.count; i++) edge = add_edge(h, edge, h->axes.columns[i], sign * dense[i]);
  for (int e = s->starts[sample]; e < s->starts[sample + 1]; e++)
    if (h->axes.places[s->columns[e]] < 0) edge = add_edge(h, edge, s->columns[e], sign * s->values[e]);
  return add_edge(h, edge, s->features, sign);
}

/* A feature's scale is the root of its mean square; but one so small that the norm outweighs all its hinges is not
 * blown up. An edge's weight follows its coefficient, which is Pock and Chambolle's diagonal preconditioner. */
static void scale(Hinges *h, int *counts) {
  const int edges = h->starts[h->count];
  for (int e = 0; e < edges; e++) {
    counts[h->variables[e]]++;
    h->scales[h->variables[e]] += h->coefficients[e] * h->coefficients[e];
  }
  for (int j = 0; j < h->features; j++)
    h->scales[j] = sqrt((h->scales[j] + LEAST_SQUARES / h->cost) / fmax(counts[j], 1));
  h->scales[h->features] = 1;
  for (int e = 0; e < edges; e++) {
    h->coefficients[e] /= h->scales[h->variables[e]];
    h->weights[e] = fmax(fabs(h->coefficients[e]), LEAST_WEIGHT);
  }
}

starsolve_code hinges_make(const SvmSamples *s, const SvmModel *model, Arena **memory, Hinges *h,
                           starsolve_error *error) {
  *h = (Hinges){.count = s->count,
                .features = s->features,
                .cost = model->cost,
                .scales = arena_allocate(memory, s->features + 1, sizeof(double)),
                .starts = arena_allocate(memory, s->count + 1, sizeof(int))};
  int *counts = arena_allocate(memory, s->features + 1, sizeof(int));
  if (!h->scales || !h->starts || !counts || !axes_find(s, &h->axes, memory)) return OUT_OF_MEMORY(error);
  int edges = s->count * (h->axes.count + 1); /* in all, at most twice what a file may hold */
  for (int e = 0; e < s->starts[s->count]; e++) edges += h->axes.places[s->columns[e]] < 0;
  TRY(memory_check(72. * edges, error, "training on these samples"));
  h->variables = arena_allocate(memory, edges, sizeof(int));
  h->coefficients = arena_allocate(memory, edges, sizeof(double));
  h->weights = arena_allocate(memory, edges, sizeof(double));
  if (!h->variables || !h->coefficients || !h->weights) return OUT_OF_MEMORY(error);
  for (int i = 0; i < s->count; i++)
    h->starts[i + 1] = add_sample(s, i, s->labels[i] == model->labels[1] ? 1 : -1, h, h->starts[i]);
  scale(h, counts);
  return STARSOLVE_OK;
}
