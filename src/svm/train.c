#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "admm/series.h"
#include "svm/hinges.h"

typedef struct {
  Series series;
  const SvmSamples *samples;
  SvmModel *model;
  SvmBounds *bounds;
  Hinges hinges;
  double *decisions, *scratch;
  starsolve_admm_group groups[2];
  Arena *memory;
} Training;

starsolve_admm_options svm_default_options(void) {
  starsolve_admm_options o = starsolve_admm_default_options();
  o.tolerance = 1e-4;
  o.max_iterations = 1000000;
  return o;
}

static starsolve_code find_labels(const SvmSamples *s, double *labels, starsolve_error *error) {
  labels[0] = labels[1] = s->labels[0];
  for (int i = 0; i < s->count; i++) {
    const double label = s->labels[i];
    if (labels[0] == labels[1]) labels[label > labels[0]] = label;
    if (label != labels[0] && label != labels[1])
      return BAD_INPUT(error, "%s:%ld: %.15g is a third label, after %.15g and %.15g; svm tells two classes apart",
                       s->path, s->lines[i], label, labels[0], labels[1]);
  }
  if (labels[0] != labels[1]) return STARSOLVE_OK;
  return BAD_INPUT(error, "%s: every sample has the label %.15g, and training needs two classes", s->path, labels[0]);
}

/* Makes the model of a point. Its objective comes from the samples as they were read, as a prediction does. Returns
 * the gap over the allowed one. */
static double audit(const starsolve_admm_point *point, void *training) {
  Training *t = training;
  const Hinges *h = &t->hinges;
  SvmModel *m = t->model;
  for (int j = 0; j < h->features; j++) m->weights[j] = point->values[j] / h->scales[j];
  m->bias = point->values[h->features] + axes_restore(&h->axes, m->weights);
  svm_decide_by_columns(m->weights, m->bias, t->samples, t->decisions);
  const double objective = t->bounds->objective = svm_objective(m, t->samples, t->decisions);
  t->bounds->lower_bound = fmax(t->bounds->lower_bound, hinges_lower_bound(h, point, t->scratch));
  return (objective - t->bounds->lower_bound) / (t->series.options->tolerance * t->bounds->lower_bound);
}

static starsolve_code make_groups(Training *t, starsolve_error *error) {
  const Hinges *h = &t->hinges;
  int *variables = arena_allocate(&t->memory, h->features, sizeof(int));
  double *terms = arena_allocate(&t->memory, h->features, 2 * sizeof(double));
  double *weights = arena_allocate(&t->memory, h->features + 1, sizeof(double));
  if (!variables || !terms || !weights) return OUT_OF_MEMORY(error);
  for (int e = 0; e < h->starts[h->count]; e++) weights[h->variables[e]] += h->weights[e];
  for (int j = 0; j < h->features; j++) {
    variables[j] = j;
    terms[2 * j] = 1 / (h->scales[j] * h->scales[j]);
    weights[j] = sqrt(fmax(weights[j], 1));
  }
  t->groups[0] = (starsolve_admm_group){.kind = starsolve_admm_kind_of(STARSOLVE_ADMM_HINGE),
                                        .count = h->count,
                                        .starts = h->starts,
                                        .variables = h->variables,
                                        .parameters = &h->cost,
                                        .same_parameters = true,
                                        .coefficients = h->coefficients,
                                        .weights = h->weights};
  t->groups[1] = (starsolve_admm_group){.kind = starsolve_admm_kind_of(STARSOLVE_ADMM_QUADRATIC),
                                        .count = h->features,
                                        .variables = variables,
                                        .parameters = terms,
                                        .weights = weights};
  return STARSOLVE_OK;
}

static starsolve_code train(Training *t, starsolve_admm_result *result, starsolve_error *error) {
  const SvmSamples *s = t->samples;
  SvmModel *m = t->model;
  TRY(find_labels(s, m->labels, error));
  TRY(hinges_make(s, m, &t->memory, &t->hinges, error));
  TRY(make_groups(t, error));
  m->features = s->features;
  m->indexes = calloc((size_t)s->features + 1, sizeof *m->indexes);
  m->weights = calloc((size_t)s->features + 1, sizeof *m->weights);
  t->decisions = arena_allocate(&t->memory, s->count, sizeof(double));
  t->scratch = arena_allocate(&t->memory, hinges_scratch(&t->hinges), sizeof(double));
  if (!m->indexes || !m->weights || !t->decisions || !t->scratch) return OUT_OF_MEMORY(error);
  memcpy(m->indexes, s->indexes, (size_t)s->features * sizeof *m->indexes);

  starsolve_admm_options o = *t->series.options;
  o.tolerance = 0.1; /* the audit decides */
  o.keep_duals = true;
  o.audit = audit;
  TRY(series_solve(&t->series, &(starsolve_admm_graph){s->features + 1, 2, t->groups}, o, result, error));
  if (result->status != STARSOLVE_ADMM_SOLVED) audit(&result->point, t);
  return STARSOLVE_OK;
}

starsolve_code svm_train(const SvmSamples *samples, const starsolve_admm_options *options, SvmModel *model,
                         SvmBounds *bounds, starsolve_admm_result *result, starsolve_error *error) {
  Training training = {.series = series_start(options), .samples = samples, .model = model, .bounds = bounds};
  *bounds = (SvmBounds){0};
  const starsolve_code code = train(&training, result, error);
  arena_free(&training.memory);
  return code;
}
