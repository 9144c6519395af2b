/* ADMM on a factor graph: minimises a sum of factors, each a function of a few real variables. See docs/admm.md.
 *
 * A kind of factor is known by its proximal operator, which a header gives in serial C. With NAME for its name:
 *
 *   STARSOLVE_FUNCTION void NAME_prox(const starsolve_admm_factor *f);
 *       Replaces the point n in f->x with the x that minimises factor(x) + sum of rho[i] / 2 * (x[i] - n[i])^2.
 *
 * starsolve/admm_kernels.h compiles it into kernels. */
#ifndef STARSOLVE_ADMM_H
#define STARSOLVE_ADMM_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "starsolve/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What a factor tells a variable under the three-weight rule. */
typedef enum { STARSOLVE_ADMM_SILENT, STARSOLVE_ADMM_STANDARD, STARSOLVE_ADMM_CERTAIN } starsolve_admm_opinion;

/* One factor, as its operator sees it. */
typedef struct {
  int arity;
  double *x;         /* for each edge */
  const double *rho; /* for each edge; positive */
  const double *parameters, *coefficients, *shared;
  unsigned char *opinions; /* for starsolve_admm_say */
} starsolve_admm_factor;

/* An edge is silent if the factor lets its variable be, and certain if the factor allows only one value. */
STARSOLVE_FUNCTION void starsolve_admm_say(const starsolve_admm_factor *f, int edge, starsolve_admm_opinion opinion) {
  if (f->opinions) f->opinions[edge] = (unsigned char)opinion;
}

STARSOLVE_FUNCTION void starsolve_admm_silence(const starsolve_admm_factor *f) {
  for (int edge = 0; edge < f->arity; edge++) starsolve_admm_say(f, edge, STARSOLVE_ADMM_SILENT);
}

/* An operator's NAME_cpu and NAME_cuda. */
typedef struct starsolve_admm_kernels starsolve_admm_kernels;

/* All but `name` and `cpu` may be left zero. */
typedef struct {
  const char *name;
  const starsolve_admm_kernels *cpu, *cuda; /* without `cuda`, the factors stay on the cores */
  int parameters;                           /* numbers for each factor */
  bool coefficients;                        /* it also takes a number for each edge */
  bool nonconvex;
  /* Says what is wrong with a factor's numbers, or gives NULL. `x` and `rho` are absent. Any thread may call it. */
  const char *(*check)(const starsolve_admm_factor *f);
} starsolve_admm_kind;

/* With a for the coefficients, and the parameters in the order given. */
typedef enum {
  STARSOLVE_ADMM_BOX,       /* lower, upper: lower <= x <= upper. Either may be infinite */
  STARSOLVE_ADMM_QUADRATIC, /* p, q: p / 2 * x^2 + q * x, with p >= 0 */
  STARSOLVE_ADMM_L1,        /* c: c * |x| */
  STARSOLVE_ADMM_EQUALITY,  /* b: a.x = b */
  STARSOLVE_ADMM_RANGE,     /* lower, upper: lower <= a.x <= upper */
  STARSOLVE_ADMM_SQUARE,    /* c, b: c / 2 * (a.x - b)^2 */
  STARSOLVE_ADMM_HINGE,     /* c: c * max(0, 1 - a.x) */
  STARSOLVE_ADMM_NO_OVERLAP /* the discs (x[0], x[1]) of radius x[2] and (x[3], x[4]) of radius x[5] */
} starsolve_admm_common;

/* NULL for a value that is not listed. */
STARSOLVE_API const starsolve_admm_kind *starsolve_admm_kind_of(starsolve_admm_common common);

/* Factors of one kind. An edge joins a factor to a variable; the edges are listed factor by factor. */
typedef struct {
  const starsolve_admm_kind *kind;
  int count;
  int arity;            /* of every factor; 0 if the kind fixes it, or with `starts` */
  const int *starts;    /* or NULL: the first edge of each factor, from 0, and then the number of edges */
  const int *variables; /* for each edge, from 0 */
  const double *parameters, *coefficients;
  const double *weights; /* or NULL for ones: an edge's rho is the solver's times its weight */
  /* The array holds one factor's numbers, which serve for all. Only `same_parameters` goes with `starts`. */
  bool same_parameters, same_coefficients, same_weights;
  const double *shared; /* `shared_count` numbers that every factor sees, such as a matrix */
  size_t shared_count;
  const double *costs; /* or NULL to go by the arity: each factor's share of the work, in any unit */
} starsolve_admm_group;

/* A solve only reads it, and keeps nothing of it. */
typedef struct {
  int variables;
  int group_count;
  const starsolve_admm_group *groups;
} starsolve_admm_graph;

typedef enum {
  STARSOLVE_ADMM_AUTOMATIC,   /* accelerated on a convex graph, and otherwise plain */
  STARSOLVE_ADMM_ACCELERATED, /* Halpern's iteration, with restarts */
  STARSOLVE_ADMM_PLAIN,
  STARSOLVE_ADMM_THREE_WEIGHT
} starsolve_admm_method;

typedef enum {
  STARSOLVE_ADMM_SOLVED,
  STARSOLVE_ADMM_NOT_CONVERGED,
  STARSOLVE_ADMM_INFEASIBLE,
  STARSOLVE_ADMM_STOPPED
} starsolve_admm_status;

typedef struct {
  double seconds;     /* since the solve began */
  int64_t iterations; /* over all restarts */
  double primal_residual, dual_residual, rho;
  int restarts; /* that have ended */
  double score; /* the best of them, or NAN */
} starsolve_admm_progress;

/* A point of the iteration. `duals` has a number for each edge of each group in turn: the factor's subgradient. */
typedef struct {
  double *values, *duals;
  double rho;
} starsolve_admm_point;

typedef struct {
  starsolve_admm_method method;
  double tolerance; /* for both residuals */
  int64_t max_iterations;
  double time_limit; /* seconds; INFINITY for none */
  double rho;        /* at first */
  bool adaptive;     /* adapt rho, and look for infeasibility; only on a convex graph, and not with three weights */
  double rho_growth; /* otherwise rho grows by this factor an iteration */
  double relaxation; /* above 0 and at most 2; or 0 to suit the method */
  double dual_step;  /* above 0 and at most 1; the accelerated method takes only 1 */
  double gpu_share;  /* of the factors, from 0 to 1; or negative to choose by the graph's size and the GPUs' memory */

  /* A warm start, such as another solve's result: each may be NULL for zeros. */
  const double *values, *duals;
  bool keep_duals; /* for the result */

  /* Run this many times, at once on a small graph, and keep the run of least `score`. Each run has a seed of its own,
   * made from `seed`. It moves each value by up to `spread`, and then `draw` may change the values. */
  int restarts;
  uint64_t seed;
  double spread;
  /* Any thread may call these, and several at once with restarts. */
  void (*draw)(int restart, uint64_t seed, double *values, void *user);
  double (*score)(double *values, void *user); /* needed with restarts; it may repair the values */
  /* A second test, for a point whose residuals are small: its error over the allowed one. Above 1, the run goes on and
   * asks again later. The point has duals only with `keep_duals`. */
  double (*audit)(const starsolve_admm_point *point, void *user);

  const char *trace;                   /* folder for paje.trace, which starsolve_shutdown completes; or NULL */
  const volatile sig_atomic_t *cancel; /* the solve stops soon after this is nonzero */
  /* Called on the solving thread about ten times a second, and once at the end. */
  void (*on_progress)(const starsolve_admm_progress *progress, void *user);
  void *user;
} starsolve_admm_options;

typedef struct {
  starsolve_admm_status status;
  starsolve_admm_point point; /* the last one, whatever the status; with restarts, of the best run */
  double primal_residual, dual_residual;
  double score;       /* or NAN */
  int64_t iterations; /* over all restarts */
  int restarts;       /* that ran */
  int64_t edges;
  int blocks;               /* of factors, each a task */
  uint64_t bytes;           /* that the blocks take */
  double setup_seconds;     /* until the graph was on its devices and had its first residuals */
  double iteration_seconds; /* from then until the last iteration, with the tests of the residuals */
  starsolve_usage usage;
} starsolve_admm_result;

STARSOLVE_API starsolve_admm_options starsolve_admm_default_options(void);
/* `options` may be NULL. On success the caller frees `result`. */
STARSOLVE_API starsolve_code starsolve_admm_solve(const starsolve_admm_graph *graph,
                                                  const starsolve_admm_options *options, starsolve_admm_result *result,
                                                  starsolve_error *error);
STARSOLVE_API void starsolve_admm_result_free(starsolve_admm_result *result);

#ifdef __cplusplus
}
#define STARSOLVE_ADMM_DECLARE_KERNELS(name) extern "C" const starsolve_admm_kernels name##_cpu, name##_cuda
#else
#define STARSOLVE_ADMM_DECLARE_KERNELS(name) extern const starsolve_admm_kernels name##_cpu, name##_cuda
#endif
#endif
