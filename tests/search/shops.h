/* Random flow shops, and slow answers to hold the solver to. */
#ifndef STARSOLVE_TESTS_SHOPS_H
#define STARSOLVE_TESTS_SHOPS_H

#include "starsolve/flowshop.h"

typedef enum {
  TIMES_UNIFORM,
  TIMES_TIED,     /* 0 to 2 */
  TIMES_SPARSE,   /* half are zero */
  TIMES_REPEATED, /* three products */
  TIMES_BY_JOB,
  TIMES_NEAR_16_BITS, /* the makespan is near 65535 */
  TIMES_LONG_JOB,     /* one job's route is near 32767 */
  TIMES_HUGE,         /* the horizon is near its limit */
  TIMES_KINDS
} TimesKind;

/* The caller frees `times`. */
starsolve_flowshop random_shop(int jobs, int machines, TimesKind kind, uint64_t *seed);

typedef struct {
  int64_t makespan;
  uint64_t count;
} Optimum;

Optimum brute_force(const starsolve_flowshop *shop);

/* Ends the test with the message if the condition is false. */
__attribute__((format(printf, 2, 3))) void require(bool condition, const char *format, ...);

/* Ends the test if the solve fails. */
starsolve_result must_solve(const starsolve_flowshop *shop, starsolve_flowshop_method method,
                            starsolve_options options);

/* Makes later solves use CPU kernel `variant`, counted from 0 without end, and checks that they can. */
void choose_variant(int variant);
/* Whether the solve ran the kernel that was chosen. */
void require_variant(const starsolve_result *result);

#endif
