/* starsolve svm */
#include "svm/svm.h"

#include <math.h>

#include "base/clock.h"
#include "cli/admm.h"

typedef struct {
  SvmSamples samples;
  double *decisions;
  int correct, foreign; /* samples whose label the model gives, and whose label it does not know */
} Trial;

typedef struct {
  Trial file, test;
  SvmModel model;
  SvmBounds bounds;
} Study;

static double label_for(const SvmModel *model, double decision) { return model->labels[decision > 0]; }

static starsolve_code predict(AdmmSession *session, const SvmModel *model, Trial *t, starsolve_error *error) {
  const SvmSamples *s = &t->samples;
  t->decisions = arena_allocate(&session->paths.memory, s->count, sizeof(double));
  if (!t->decisions) return OUT_OF_MEMORY(error);
  TRY(svm_decide(model, s, t->decisions, error));
  for (int i = 0; i < s->count; i++) {
    t->correct += s->labels[i] == label_for(model, t->decisions[i]);
    if (s->labels[i] != model->labels[0] && s->labels[i] != model->labels[1] && !t->foreign++)
      put(stderr, "starsolve: warning: %s:%ld: the label %.15g is neither %.15g nor %.15g, so no accuracy is given\n",
          s->path, s->lines[i], s->labels[i], model->labels[0], model->labels[1]);
  }
  return STARSOLVE_OK;
}

static starsolve_code write_predictions(const char *path, const SvmModel *model, const Trial *t,
                                        starsolve_error *error) {
  FILE *file = NULL;
  TRY(open_output(path, &file, error));
  put(file, "label,decision\n");
  for (int i = 0; i < t->samples.count; i++)
    put(file, "%.15g,%.15g\n", label_for(model, t->decisions[i]), t->decisions[i]);
  return close_output(path, file, STARSOLVE_OK, error);
}

static starsolve_code write_model(const AdmmSession *session, const SvmModel *model, starsolve_error *error) {
  const char *path = session->settings->svm_save;
  if (!isfinite(model->bias)) return FAILURE(error, "the iteration diverged, so %s is not written", path);
  FILE *file = NULL;
  TRY(open_output(path, &file, error));
  return close_output(path, file, svm_write_model(file, model, session_status(session), error), error);
}

static json_t *json_trial(const Trial *t) {
  return json_pack("{si so so}", "samples", t->samples.count, "correct",
                   t->foreign ? json_null() : json_integer(t->correct), "accuracy",
                   json_finite(t->foreign ? NAN : (double)t->correct / t->samples.count));
}

static starsolve_code print_record(const AdmmSession *session, const Study *study, starsolve_error *error) {
  const Settings *s = session->settings;
  Record r = {0};
  record_set(&r, "instance", json_path(s->operands[0]));
  session_record_status(&r, session);
  record_merge(&r, json_trial(&study->file));
  record_merge(&r, json_pack("{si sf so}", "features", study->model.features, "cost", study->model.cost, "bias",
                             json_finite(study->model.bias)));
  if (s->svm_load) {
    const Trial *t = &study->file;
    record_set(&r, "objective",
               json_finite(t->foreign ? NAN : svm_objective(&study->model, &t->samples, t->decisions)));
    record_set(&r, "seconds", json_seconds(clock_seconds() - session->since));
    return record_print(&r, error);
  }
  record_merge(&r, json_pack("{so so so}", "objective", json_finite(study->bounds.objective), "lower_bound",
                             json_finite(study->bounds.lower_bound), "test",
                             s->svm_test ? json_trial(&study->test) : json_null()));
  return session_print_record(&r, session, error);
}

static void report_trial(const char *label, const Trial *t) {
  if (t->decisions && !t->foreign)
    report_line(label, "%d of %d right (%.2f%%)", t->correct, t->samples.count, 100. * t->correct / t->samples.count);
}

static void print_report(const AdmmSession *session, const Study *study) {
  const SvmSamples *samples = &study->file.samples;
  const bool trained = !session->settings->svm_load;
  report_line("Instance", "%s (%d samples, %d features)", samples->path, samples->count, samples->features);
  if (trained) {
    session_report_status(session);
    report_line("Objective", "%.9g", study->bounds.objective);
    report_line("Lower bound", "%.9g", study->bounds.lower_bound);
  }
  report_trial(trained ? "Training" : "Prediction", &study->file);
  report_trial("Test", &study->test);
  session_report_work(session);
}

static starsolve_code check_settings(AdmmSession *session, starsolve_error *error) {
  const Settings *s = session->settings;
  if (s->svm_load && (s->svm_save || s->svm_test || s->svm_cost >= 0))
    return BAD_INPUT(error, "--load does not train, so it has no use for --cost, --save or --test");
  if (s->svm_cost >= 0 && (s->svm_cost < 1e-30 || s->svm_cost > 1e30))
    return BAD_INPUT(error, "--cost takes 1e-30 to 1e30");
  if (is_piped(s->operands[0]) && (is_piped(s->svm_load) || is_piped(s->svm_test)))
    return BAD_INPUT(error, "only one file can come from standard input");
  const char *inputs[] = {s->operands[0], s->svm_load, s->svm_test};
  for (int i = 0; i < COUNT_OF(inputs); i++) TRY(claim_input(&session->paths, inputs[i], error));
  TRY(session_claim(session, "save", s->svm_save, error));
  return session_claim(session, "predictions", s->svm_predictions, error);
}

static starsolve_code train(AdmmSession *session, Study *study, starsolve_error *error) {
  const Settings *s = session->settings;
  if (s->svm_test) TRY(svm_read_samples(s->svm_test, &study->test.samples, error));
  study->model.cost = s->svm_cost < 0 ? 1 : s->svm_cost;
  TRY(session_begin(session, svm_default_options(), error));
  TRY(session_end(session, svm_train(&study->file.samples, &session->options, &study->model, &study->bounds,
                                     &session->result, error)));
  return s->svm_test ? predict(session, &study->model, &study->test, error) : STARSOLVE_OK;
}

static starsolve_code carry_out(AdmmSession *session, Study *study, starsolve_error *error) {
  const Settings *s = session->settings;
  TRY(check_settings(session, error));
  if (s->svm_load) TRY(svm_read_model(s->svm_load, &study->model, error));
  TRY(svm_read_samples(s->operands[0], &study->file.samples, error));
  if (!s->svm_load) TRY(train(session, study, error));
  TRY(predict(session, &study->model, &study->file, error));
  if (s->json) TRY(print_record(session, study, error));
  if (!s->json && !is_piped(s->svm_save) && !is_piped(s->svm_predictions)) print_report(session, study);
  if (s->svm_save) TRY(write_model(session, &study->model, error));
  if (!s->svm_predictions) return STARSOLVE_OK;
  return write_predictions(s->svm_predictions, &study->model, s->svm_test ? &study->test : &study->file, error);
}

static starsolve_code classify(AdmmSession *session, starsolve_error *error) {
  Study study = {0};
  const starsolve_code code = carry_out(session, &study, error);
  svm_samples_free(&study.file.samples);
  svm_samples_free(&study.test.samples);
  svm_model_free(&study.model);
  return code;
}

static starsolve_code run(const Settings *s, starsolve_error *error) { return session_run(s, classify, error); }

const Command svm_command = {
    .name = "svm",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .groups = IN_GROUP(SVM) | ADMM_COMMAND_GROUPS,
    .summary = "Train a linear support-vector machine, or predict with one",
    .details =
        "FILE, or - for standard input, is in LIBSVM's layout: on each line a label, then INDEX:VALUE for each "
        "feature. "
        "Training needs two labels. It minimises half the squared norm of the weights plus C times the hinge losses, "
        "with a free bias, and proves a lower bound.",
    .examples = {{"heart_scale --save heart.json", "Train, and keep the model"},
                 {"patients --load heart.json --predictions labels.csv", "Predict with it"},
                 {"a9a --cost 0.1 --test a9a.t", "Train on one file, and test on another"}},
    .run = run,
};
