#include "svm/axes.h"

#include <math.h>

enum { MOST_ROTATED = 256, MOST_SAMPLED = 20000, MOST_SWEEPS = 20 };

const double *axes_place(const Axes *a, const SvmSamples *s, int sample) {
  double *centred = a->scratch, *rotated = centred + a->count;
  for (int i = 0; i < a->count; i++) centred[i] = -a->centres[i];
  for (int e = s->starts[sample]; e < s->starts[sample + 1]; e++)
    if (a->places[s->columns[e]] >= 0) centred[a->places[s->columns[e]]] += s->values[e];
  if (!a->rotation) return centred;
  for (int i = 0; i < a->count; i++) {
    double sum = 0;
    for (int j = 0; j < a->count; j++) sum += a->rotation[i * a->count + j] * centred[j];
    rotated[i] = sum;
  }
  return rotated;
}

double axes_restore(const Axes *a, double *weights) {
  double shift = 0;
  for (int i = 0; i < a->count; i++) a->scratch[i] = weights[a->columns[i]];
  for (int j = 0; j < a->count; j++) {
    double weight = a->rotation ? 0 : a->scratch[j];
    for (int i = 0; a->rotation && i < a->count; i++) weight += a->rotation[i * a->count + j] * a->scratch[i];
    weights[a->columns[j]] = weight;
    shift -= weight * a->centres[j];
  }
  return shift;
}

static void turn(double *x, double *y, int step, int count, double angle) {
  const double c = cos(angle), s = sin(angle);
  for (int i = 0; i < count * step; i += step) {
    const double first = x[i];
    x[i] = c * first - s * y[i];
    y[i] = s * first + c * y[i];
  }
}

/* Jacobi's rotations, until no two axes are much correlated. Returns whether it made any. */
static bool decorrelate(double *covariance, double *rotation, int n, double allowed) {
  bool turned = false;
  for (int i = 0; i < n; i++) rotation[i * n + i] = 1;
  for (int sweep = 0, turns = 1; sweep < MOST_SWEEPS && turns; sweep++) {
    turns = 0;
    for (int i = 0; i < n; i++)
      for (int j = 0; j < i; j++) {
        const double both = covariance[i * n + j], first = covariance[i * n + i], second = covariance[j * n + j];
        if (fabs(both) <= allowed * sqrt(fabs(first)) * sqrt(fabs(second))) continue;
        const double angle = first == second ? M_PI / 4 : atan(2 * both / (second - first)) / 2;
        turn(covariance + i * n, covariance + j * n, 1, n, angle);
        turn(covariance + i, covariance + j, n, n, angle);
        turn(rotation + i * n, rotation + j * n, 1, n, angle);
        turned = ++turns;
      }
  }
  return turned;
}

/* Any rotation is right, so some of the samples are enough to find a good one. */
static bool find_rotation(const SvmSamples *s, Axes *a, Arena **memory) {
  const int n = a->count, stride = s->count / MOST_SAMPLED + 1, sampled = s->count / stride;
  if (n > MOST_ROTATED) return true;
  double *covariance = arena_allocate(memory, n * n, sizeof(double));
  double *rotation = arena_allocate(memory, n * n, sizeof(double));
  if (!covariance || !rotation) return false;
  for (int sample = 0; sample < s->count; sample += stride) {
    const double *x = axes_place(a, s, sample);
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++) covariance[i * n + j] += x[i] * x[j];
  }
  if (decorrelate(covariance, rotation, n, fmin(4 / sqrt(sampled), 0.05))) a->rotation = rotation;
  return true;
}

bool axes_find(const SvmSamples *s, Axes *a, Arena **memory) {
  *a = (Axes){.columns = arena_allocate(memory, s->features, sizeof(int)),
              .places = arena_allocate(memory, s->features, sizeof(int))};
  if (!a->columns || !a->places) return false;
  for (int e = 0; e < s->starts[s->count]; e++) a->places[s->columns[e]]++;
  for (int j = 0; j < s->features; j++) {
    a->places[j] = a->places[j] > s->count / 2 ? a->count : -1;
    if (a->places[j] >= 0) a->columns[a->count++] = j;
  }
  a->centres = arena_allocate(memory, a->count, sizeof(double));
  a->scratch = arena_allocate(memory, a->count, 2 * sizeof(double));
  if (!a->centres || !a->scratch) return false;
  for (int e = 0; e < s->starts[s->count]; e++)
    if (a->places[s->columns[e]] >= 0) a->centres[a->places[s->columns[e]]] += s->values[e] / s->count;
  return find_rotation(s, a, memory);
}
