/* A linear soft-margin classifier: minimises |w|^2 / 2 + cost * sum of max(0, 1 - y * (w.x + bias)), with y as -1 or 1.
 * A client of starsolve/admm.h. */
#ifndef STARSOLVE_SVM_H
#define STARSOLVE_SVM_H

#include <stdio.h>

#include "starsolve/admm.h"

typedef struct {
  const char *path;
  int count;
  double *labels;
  long *lines;  /* where each sample stands */
  int *starts;  /* each sample's first entry, then the number of entries */
  int *columns; /* of each entry; they rise within a sample */
  double *values;
  int features; /* that occur */
  int *indexes; /* the file's for each column; they rise */
} SvmSamples;

/* Reads LIBSVM's layout; "-" is standard input. The caller frees, also after a failure. */
starsolve_code svm_read_samples(const char *path, SvmSamples *samples, starsolve_error *error);
void svm_samples_free(SvmSamples *samples);

typedef struct {
  double labels[2]; /* for a decision value up to 0, and above it */
  double bias, cost;
  int features;
  int *indexes; /* they rise */
  double *weights;
} SvmModel;

/* The caller frees, also after a failure. */
starsolve_code svm_read_model(const char *path, SvmModel *model, starsolve_error *error);
starsolve_code svm_write_model(FILE *file, const SvmModel *model, const char *status, starsolve_error *error);
void svm_model_free(SvmModel *model);

/* Fills `decisions` with w.x + bias. A feature that the model lacks counts for nothing. */
starsolve_code svm_decide(const SvmModel *model, const SvmSamples *samples, double *decisions, starsolve_error *error);
void svm_decide_by_columns(const double *weights, double bias, const SvmSamples *samples, double *decisions);
/* Of the model on these samples, from their decision values. */
double svm_objective(const SvmModel *model, const SvmSamples *samples, const double *decisions);

typedef struct {
  double objective, lower_bound;
} SvmBounds;

/* The tolerance is for the gap between the bounds, over the lower. */
starsolve_admm_options svm_default_options(void);
/* `model` brings the cost, and the caller frees it. On success the caller also frees `result`. */
starsolve_code svm_train(const SvmSamples *samples, const starsolve_admm_options *options, SvmModel *model,
                         SvmBounds *bounds, starsolve_admm_result *result, starsolve_error *error);

#endif
