/* The quadratic assignment problem. A solution is the location of each facility, numbered from 0. */
#ifndef STARSOLVE_QAP_H
#define STARSOLVE_QAP_H

#include <stdio.h>

#include "qap/tree.h"

/* Keeps every sum of the bound, such as 64 rooms under the ceiling, within 63 bits. */
#define QAP_MAX_COST (INT64_C(1) << 55)

/* Fills a zeroed model's size and values from a QAPLIB file. Messages name `path`. */
starsolve_code qap_read(FILE *file, const char *path, qap_model *model, starsolve_error *error);

/* Completes a model whose size and values are set, and fills the task for it. Refuses costs that could overflow. */
starsolve_code qap_task(qap_model *model, starsolve_task *task, starsolve_error *error);

extern const starsolve_problem qap_problem;

/* The same, less the GPU's kernels if the size is beyond them. */
const starsolve_problem *qap_problem_for(const qap_model *model);
extern const starsolve_problem qap_large_problem;

/* STARSOLVE_NONE unless `locations` is a permutation. Shares no code with the search. */
int64_t qap_check(const void *model, const int *locations);

#endif
