/* Solves a weighted tardiness problem on every core, on the GPUs, and under mpirun on every rank. */
#include "tardiness.h"

#include <inttypes.h>
#include <starsolve/cluster.h>
#include <stdio.h>

STARSOLVE_DECLARE_KERNELS(tardiness);

static const starsolve_problem problem = {.name = "tardiness",
#ifdef WITH_CUDA
                                          .cuda = &tardiness_cuda,
#endif
                                          .cpu = &tardiness_cpu};

static starsolve_code solve(starsolve_error *error) {
  static const tardiness_model model = {.jobs = 12,
                                        .time = {26, 24, 79, 46, 32, 35, 73, 74, 14, 67, 86, 46},
                                        .weight = {1, 10, 9, 10, 10, 4, 3, 2, 10, 3, 7, 3},
                                        .due = {188, 220, 131, 273, 94, 287, 166, 331, 249, 101, 384, 162}};
  const starsolve_task task = {.model = &model, .depth = model.jobs};
  starsolve_result result;
  const starsolve_code code = starsolve_solve(&problem, &task, NULL, &result, error);
  if (code) return code;
  printf("optimal tardiness %" PRId64 ":", result.cost);
  for (int i = model.jobs - 1; i >= 0; i--) printf(" %d", result.solution[i]);
  printf("\n");
  starsolve_result_free(&result);
  return STARSOLVE_OK;
}

static int complain(starsolve_code code, const starsolve_error *error) {
  if (code) fprintf(stderr, "%s\n", error->message);
  return (int)code;
}

int main(void) {
  const starsolve_problem *const problems[] = {&problem, NULL};
  starsolve_error error;
  int rank = 0;
  int status = complain(starsolve_cluster_join(&rank, &error), &error);
  if (!status)
    status = complain(rank ? starsolve_cluster_serve_problems(problems, NULL, &error) : solve(&error), &error);
  status |= complain(starsolve_cluster_leave(&error), &error);
  return status | complain(starsolve_shutdown(&error), &error);
}
