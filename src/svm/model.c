/* The model's file, and prediction. Every release must open the files of all earlier ones. */
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "admm/json_file.h"
#include "base/support.h"
#include "svm/svm.h"

static const char FORMAT[] = "starsolve-svm";
enum { VERSION = 1 };

starsolve_code svm_write_model(FILE *file, const SvmModel *m, const char *status, starsolve_error *error) {
  put(file, "{\n \"format\": \"%s\",\n \"version\": %d,\n \"status\": \"%s\",\n \"cost\": %.17g,\n", FORMAT, VERSION,
      status, m->cost);
  put(file, " \"labels\": [%.17g, %.17g],\n \"bias\": %.17g,\n \"weights\": [", m->labels[0], m->labels[1], m->bias);
  for (int i = 0; i < m->features; i++) put(file, "%s\n  [%d, %.17g]", i ? "," : "", m->indexes[i], m->weights[i]);
  put(file, "\n ]\n}\n");
  return finish_writing(file, error);
}

static starsolve_code read_weights(const char *name, const json_t *list, SvmModel *m, starsolve_error *error) {
  if (!json_is_array(list)) return BAD_INPUT(error, "%s: \"weights\" must be a list", name);
  m->indexes = calloc(json_array_size(list) + 1, sizeof *m->indexes);
  m->weights = calloc(json_array_size(list) + 1, sizeof *m->weights);
  if (!m->indexes || !m->weights) return OUT_OF_MEMORY(error);
  for (double last = -1; (size_t)m->features < json_array_size(list); m->features++) {
    double index = 0;
    if (json_unpack(json_array_get(list, (size_t)m->features), "[FF!]", &index, &m->weights[m->features]) != 0 ||
        index != floor(index) || index <= last || index >= INT_MAX)
      return BAD_INPUT(error, "%s: entry %d of \"weights\" must be [index, weight], with a whole index above the last",
                       name, m->features + 1);
    m->indexes[m->features] = (int)index;
    last = index;
  }
  return STARSOLVE_OK;
}

static starsolve_code read_object(const char *name, json_t *object, SvmModel *m, starsolve_error *error) {
  const char *format = json_string_value(json_object_get(object, "format"));
  if (!format || strcmp(format, FORMAT) != 0)
    return BAD_INPUT(error, "%s: this is not a model of `starsolve svm`", name);
  const double version = json_number_value(json_object_get(object, "version"));
  if (version != VERSION)
    return BAD_INPUT(error, "%s: the model has version %g, and this release reads only version %d", name, version,
                     VERSION);
  json_t *weights = NULL;
  json_error_t fault;
  if (json_unpack_ex(object, &fault, 0, "{sF s[FF!] sF so}", "cost", &m->cost, "labels", &m->labels[0], &m->labels[1],
                     "bias", &m->bias, "weights", &weights) != 0)
    return BAD_INPUT(error, "%s: a model has a \"cost\", two \"labels\", a \"bias\" and \"weights\": %s", name,
                     fault.text);
  return read_weights(name, weights, m, error);
}

starsolve_code svm_read_model(const char *path, SvmModel *model, starsolve_error *error) {
  *model = (SvmModel){0};
  json_t *object = NULL;
  const char *name = NULL;
  TRY(json_file_read(path, &name, &object, error));
  const starsolve_code code = read_object(name, object, model, error);
  json_decref(object);
  return code;
}

void svm_model_free(SvmModel *model) {
  free(model->indexes);
  free(model->weights);
  *model = (SvmModel){0};
}

void svm_decide_by_columns(const double *weights, double bias, const SvmSamples *s, double *decisions) {
  for (int i = 0; i < s->count; i++) {
    double sum = bias;
    for (int e = s->starts[i]; e < s->starts[i + 1]; e++) sum += weights[s->columns[e]] * s->values[e];
    decisions[i] = sum;
  }
}

starsolve_code svm_decide(const SvmModel *model, const SvmSamples *s, double *decisions, starsolve_error *error) {
  double *weights = calloc((size_t)s->features + 1, sizeof *weights);
  if (!weights) return OUT_OF_MEMORY(error);
  for (int column = 0, i = 0; column < s->features; column++) {
    while (i < model->features && model->indexes[i] < s->indexes[column]) i++;
    if (i < model->features && model->indexes[i] == s->indexes[column]) weights[column] = model->weights[i];
  }
  svm_decide_by_columns(weights, model->bias, s, decisions);
  free(weights);
  return STARSOLVE_OK;
}

double svm_objective(const SvmModel *model, const SvmSamples *s, const double *decisions) {
  double objective = 0;
  for (int j = 0; j < model->features; j++) objective += model->weights[j] * model->weights[j] / 2;
  for (int i = 0; i < s->count; i++)
    objective += model->cost * fmax(0, 1 - (s->labels[i] == model->labels[1] ? decisions[i] : -decisions[i]));
  return objective;
}
