/* Options, progress and results of a branch-and-bound search, for any problem. */
#ifndef STARSOLVE_SEARCH_H
#define STARSOLVE_SEARCH_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

#include "starsolve/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A cost or limit that is absent. */
#define STARSOLVE_NONE INT64_MAX

typedef enum { STARSOLVE_OPTIMAL, STARSOLVE_NONE_BELOW, STARSOLVE_STOPPED } starsolve_status;

typedef enum { STARSOLVE_PIPELINE_AUTO, STARSOLVE_PIPELINE_FUSED, STARSOLVE_PIPELINE_STAGED } starsolve_pipeline;

/* Where the staged pipeline's tasks run. Any but the first implies that pipeline, and needs a GPU. */
typedef enum {
  STARSOLVE_ARRANGEMENT_FREE,      /* wherever the scheduling policy puts them */
  STARSOLVE_ARRANGEMENT_GPU_BOUND, /* cores branch and prune, and GPUs bound */
  STARSOLVE_ARRANGEMENT_GPU,       /* GPUs run all three operators */
  STARSOLVE_ARRANGEMENT_BESIDE     /* cores and GPUs each run all three, on batches of their own */
} starsolve_arrangement;

typedef struct {
  double seconds;      /* since the solve began */
  uint64_t nodes;      /* as in starsolve_result */
  int64_t best;        /* or STARSOLVE_NONE */
  const int *solution; /* of that cost, until the callback returns; or NULL */
  int64_t lower_bound; /* proved */
  int64_t limit;       /* the current round looks for costs under this */
  double seconds_left; /* in the round, from a sample; negative while unknown */
  const char *finder;  /* what found `best`, if it improved since the last call; else NULL */
  const char *warning; /* a fault that does not end the run, such as a failed checkpoint; else NULL */
} starsolve_progress;

typedef struct {
  int64_t below;              /* look only for costs under this, with no heuristic; or STARSOLVE_NONE */
  double time_limit;          /* seconds; INFINITY for none */
  double gap;                 /* stop once (best - lower_bound) / best is at most this */
  bool all;                   /* count the optimal solutions */
  uint64_t seed;              /* of the heuristics */
  const int *start;           /* a first solution, or NULL */
  const char *checkpoint;     /* save here, and continue from here if the file exists; or NULL */
  double checkpoint_interval; /* seconds */
  const char *trace;          /* folder for paje.trace, which starsolve_shutdown completes; or NULL */

  /* Either of these takes the place of the search, and needs `checkpoint`. A part is a checkpoint that runs anywhere,
   * but always ends as STARSOLVE_STOPPED: only the merge of all of them proves anything. */
  int split;                /* write this many parts of similar work, named as the checkpoint with .1, .2 and so on */
  const char *const *merge; /* join these parts into the checkpoint */
  int merge_count;

  /* The solve stops soon after this is nonzero. A signal handler or another thread may set it. */
  const volatile sig_atomic_t *cancel;
  /* Called on the solving thread about ten times a second, and once at the end. */
  void (*on_progress)(const starsolve_progress *progress, void *user);
  /* With `all`: called for each optimal solution, one call at a time, on any thread. */
  void (*on_solution)(const int *solution, void *user);
  void *user;
} starsolve_options;

/* What one rank of a cluster sent during the search. */
typedef struct {
  uint64_t messages, bytes; /* parcels included */
  uint64_t parcels;
} starsolve_traffic;

typedef struct {
  starsolve_status status;
  int64_t cost;          /* of `solution`, or STARSOLVE_NONE */
  int *solution;         /* checked independently of the search; or NULL */
  int64_t lower_bound;   /* proved */
  char *solutions;       /* with `all`, the complete count in decimal digits, as it can pass 64 bits; else NULL */
  uint64_t nodes;        /* whose children were bounded, over all rounds and resumed runs */
  double search_seconds; /* of this run, without StarPU's start and the pools' allocation */
  char scheduler[64];
  char method[256]; /* the bounds and branching that were used, in words */
  char kernel[64];  /* the CPU's instruction set and lane width, such as "avx512, 16-bit" */
  char part[160];   /* such as "2 of 8", if the checkpoint is a part; else empty */
  bool part_done;   /* nothing is left to search in it */
  int ranks;
  int worker_count;
  starsolve_worker *workers;
  starsolve_traffic *traffic; /* for each rank; NULL on one machine */
  int cancelled;              /* the value of `cancel` on a rank that stopped the cluster; else 0 */
} starsolve_result;

STARSOLVE_API starsolve_options starsolve_default_options(void);
STARSOLVE_API void starsolve_result_free(starsolve_result *result);

#ifdef __cplusplus
}
#endif
#endif
