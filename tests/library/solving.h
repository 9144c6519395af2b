/* What the tests of the problem interface share. They run on whatever workers the environment gives. */
#ifndef STARSOLVE_TESTS_SOLVING_H
#define STARSOLVE_TESTS_SOLVING_H

#include <stdlib.h>

#include "starsolve/problem.h"
#include "tests/runtime/harness.h"

static inline starsolve_result must_solve(const starsolve_problem *problem, starsolve_task task,
                                          starsolve_options options) {
  starsolve_result result;
  starsolve_error error;
  if (starsolve_solve(problem, &task, &options, &result, &error)) fail_at(__FILE__, __LINE__, error.message);
  return result;
}

static inline uint64_t solution_count(const starsolve_result *result) {
  REQUIRE(result->solutions);
  return strtoull(result->solutions, NULL, 10);
}

static inline starsolve_pipeline pipeline_for(int trial) {
  return trial % 2 ? STARSOLVE_PIPELINE_STAGED : STARSOLVE_PIPELINE_FUSED;
}

static inline int must_shut_down(void) {
  starsolve_error error;
  REQUIRE(starsolve_shutdown(&error) == STARSOLVE_OK);
  return EXIT_SUCCESS;
}

#endif
