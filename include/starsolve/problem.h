/* Branch and bound on a problem of your own. docs/library.md has the rules, and docs/tutorial.md an example.
 *
 * A header describes the tree in serial C. With NAME for the problem's name, it defines two types that hold no
 * pointer, NAME_model for the instance and NAME_state for a node, and these as STARSOLVE_FUNCTIONs:
 *
 *   void NAME_root(const NAME_model *, NAME_state *);
 *   void NAME_branch(const NAME_model *, NAME_state *, int move);
 *       Turns a node into its child.
 *   int64_t NAME_expand(const NAME_model *, const NAME_state *, int64_t limit, starsolve_children *);
 *       Returns a bound: no solution at or below the node costs less. If that is under `limit`, it also lists the
 *       children, less any that it knows to lead to no solution under `limit`.
 *   int64_t NAME_cost(const NAME_model *, const NAME_state *);
 *       From 0 to under STARSOLVE_MAX_COST; or STARSOLVE_NONE if the node is no solution.
 *   uint64_t NAME_weight(const NAME_model *, const NAME_state *);
 *       Only with STARSOLVE_WEIGHTED: how many solutions a node that has a cost stands for.
 *
 * starsolve/problem_kernels.h compiles them into kernels. */
#ifndef STARSOLVE_PUBLIC_PROBLEM_H
#define STARSOLVE_PUBLIC_PROBLEM_H

#include <stddef.h>

#include "starsolve/search.h"

#ifdef __cplusplus
extern "C" {
#endif

#define STARSOLVE_MAX_COST (INT64_C(1) << 62)
enum { STARSOLVE_MAX_DEPTH = 4096, STARSOLVE_MAX_FIRST_MOVE = 65000 };

/* The moves `first + i`, for each bit i of `set`. It comes empty, with `first` at 0. */
typedef struct {
  uint64_t set;
  int first;
} starsolve_children;

/* The lowest bit of a set that is not empty. */
STARSOLVE_FUNCTION int starsolve_lowest(uint64_t set) {
#ifdef __CUDA_ARCH__
  return __ffsll((long long)set) - 1;
#else
  return __builtin_ctzll(set);
#endif
}

/* The set of the bits under `count`, which is from 0 to 64. */
STARSOLVE_FUNCTION uint64_t starsolve_all(int count) { return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX; }

/* A problem's NAME_cpu and NAME_cuda. */
typedef struct starsolve_kernels starsolve_kernels;

/* One slice of a heuristic's work, on a core. */
typedef struct {
  void *state;     /* this worker's own `heuristic_bytes`, zero at first and kept from slice to slice */
  uint64_t seed;   /* differs from worker to worker */
  double seconds;  /* return after about this long */
  const int *best; /* the incumbent, or NULL */
  int64_t best_cost, lower_bound;
  /* `finder` names the method in the progress, and must outlive the solve. */
  void (*report)(void *context, const int *solution, int64_t cost, const char *finder);
  void *context;
} starsolve_attempt;

/* All but `name` and `cpu` may be left zero. Any thread may call the functions. */
typedef struct {
  const char *name; /* for checkpoints and clusters; up to 15 bytes */
  const starsolve_kernels *cpu, *cuda;

  /* A solution is `depth` numbers: the moves of its path, then -1 for the rest. `decode` gives it another form. */
  void (*decode)(const void *model, const int *moves, int *solution);
  /* Evaluates a solution, or gives STARSOLVE_NONE for an invalid one. Needed with `decode` or `allows`. Without it,
   * the path is replayed. */
  int64_t (*check)(const void *model, const int *solution);
  /* Whether a path from a checkpoint can be replayed. Needed only where a higher limit can take a child away. */
  bool (*allows)(const void *model, const int *moves, int count);

  void (*heuristic)(const void *model, const starsolve_attempt *attempt);
  size_t heuristic_bytes;
} starsolve_problem;

/* All but `model` and `depth` may be left zero. */
typedef struct {
  const void *model; /* a NAME_model; a checkpoint knows it by all its bytes, so zero those that are not used */
  int depth;         /* no path has more moves */
  int64_t ceiling;   /* every solution costs less; it shortens the search where there is none */
  bool count;        /* count the solutions, or those under `below`, instead of looking for the best */
  starsolve_pipeline pipeline;
  starsolve_arrangement arrangement;
} starsolve_task;

/* `options` may be NULL. On success the caller frees `result` with starsolve_result_free. */
STARSOLVE_API starsolve_code starsolve_solve(const starsolve_problem *problem, const starsolve_task *task,
                                             const starsolve_options *options, starsolve_result *result,
                                             starsolve_error *error);

/* As starsolve_cluster_serve, for these problems too. The list ends with NULL. */
STARSOLVE_API starsolve_code starsolve_cluster_serve_problems(const starsolve_problem *const *problems,
                                                              const volatile sig_atomic_t *cancel,
                                                              starsolve_error *error);

#ifdef __cplusplus
}
#define STARSOLVE_DECLARE_KERNELS(name) extern "C" const starsolve_kernels name##_cpu, name##_cuda
#else
#define STARSOLVE_DECLARE_KERNELS(name) extern const starsolve_kernels name##_cpu, name##_cuda
#endif
#endif
