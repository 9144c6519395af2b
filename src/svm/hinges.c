#include "svm/hinges.h"

#include <math.h>

#include "admm/room.h"

static const double LEAST_SCALE = 1e-100, LEAST_WEIGHT = 1e-3;

/* The bias is free, so moving a feature's origin changes nothing but the bias. It makes a feature far from zero much
 * easier, but fills its zeros in, so only a feature that most samples have is moved. Returns the number of edges. */
static int64_t measure_features(const SvmSamples *s, Hinges *h, int *counts, int *moved) {
  const int entries = s->starts[s->count];
  int64_t edges = s->count;
  for (int e = 0; e < entries; e++) {
    counts[s->columns[e]]++;
    h->centres[s->columns[e]] += s->values[e];
  }
  for (int j = 0; j < s->features; j++) {
    const bool dense = counts[j] > s->count / 2;
    h->centres[j] = dense ? h->centres[j] / s->count : 0;
    h->scales[j] = (s->count - counts[j]) * h->centres[j] * h->centres[j];
    if (dense) counts[j] = s->count;
    if (dense) *moved++ = j;
    edges += counts[j];
  }
  *moved = s->features;
  for (int e = 0; e < entries; e++) h->scales[s->columns[e]] += pow(s->values[e] - h->centres[s->columns[e]], 2);
  for (int j = 0; j < s->features; j++) {
    h->scales[j] = fmax(sqrt(h->scales[j] / counts[j]), LEAST_SCALE);
  }
  return edges;
}

static int add_edge(Hinges *h, int edge, int variable, double coefficient) {
  if (coefficient == 0) return edge;
  h->variables[edge] = variable;
  h->coefficients[edge] = coefficient;
  h->weights[edge] = fmax(fabs(coefficient), LEAST_WEIGHT);
  return edge + 1;
}

/* Merges the sample's features with the moved ones. */
static int add_sample(const SvmSamples *s, int sample, double sign, const int *moved, Hinges *h, int edge) {
  for (int e = s->starts[sample], end = s->starts[sample + 1]; e < end || *moved < s->features;) {
    const bool given = e < end && s->columns[e] <= *moved;
    const int j = given ? s->columns[e] : *moved;
    edge = add_edge(h, edge, j, sign * ((given ? s->values[e] : 0) - h->centres[j]) / h->scales[j]);
    e += given;
    moved += j == *moved;
  }
  return add_edge(h, edge, s->features, sign);
}

starsolve_code hinges_make(const SvmSamples *s, const SvmModel *model, Arena **memory, Hinges *h,
                           starsolve_error *error) {
  *h = (Hinges){.count = s->count,
                .features = s->features,
                .cost = model->cost,
                .centres = arena_allocate(memory, s->features, sizeof(double)),
                .scales = arena_allocate(memory, s->features, sizeof(double)),
                .starts = arena_allocate(memory, s->count + 1, sizeof(int))};
  int *counts = arena_allocate(memory, s->features, sizeof(int));
  int *moved = arena_allocate(memory, s->features + 1, sizeof(int));
  if (!h->centres || !h->scales || !h->starts || !counts || !moved) return OUT_OF_MEMORY(error);
  const int edges = (int)measure_features(s, h, counts, moved); /* at most twice what a file may hold */
  TRY(room_for(84. * edges, "training on these samples", error));
  h->variables = arena_allocate(memory, edges, sizeof(int));
  h->coefficients = arena_allocate(memory, edges, sizeof(double));
  h->weights = arena_allocate(memory, edges, sizeof(double));
  if (!h->variables || !h->coefficients || !h->weights) return OUT_OF_MEMORY(error);
  for (int i = 0; i < s->count; i++)
    h->starts[i + 1] = add_sample(s, i, s->labels[i] == model->labels[1] ? 1 : -1, moved, h, h->starts[i]);
  return STARSOLVE_OK;
}
