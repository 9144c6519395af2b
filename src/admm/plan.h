/* The graph as the workers hold it: cut into blocks, each with a buffer that no iteration changes. */
#ifndef STARSOLVE_ADMM_PLAN_H
#define STARSOLVE_ADMM_PLAN_H

#include "admm/graph.h"
#include "admm/tasks.h"
#include "base/support.h"

typedef struct {
  AdmmBlock block;
  Buffer fixed;
  uint32_t workers[ADMM_MASK_WORDS]; /* of a GPU's block, so that it stays on its card */
} Part;

typedef struct {
  const starsolve_admm_graph *graph;
  const starsolve_admm_options *options;
  GraphFacts facts;
  int part_count;
  Part *parts;
  int runs; /* restarts at once */

  /* The variables that several blocks touch, by their numbers in the graph. Exchange i updates those from cuts[i]. */
  int *shared;
  int exchanges, cuts[ADMM_MAX_EXCHANGES + 1];
  uint64_t bytes;
  Arena *memory;
} AdmmPlan;

/* Whether the graph is worth the start of a GPU. */
bool admm_plan_wants_gpus(const AdmmPlan *plan);
/* Shares the factors among blocks for the workers that run now. */
starsolve_code admm_plan_cut(AdmmPlan *plan, starsolve_error *error);
/* Checks the factors, numbers each block's variables and fills its fixed buffer. */
starsolve_code admm_plan_build(AdmmPlan *plan, starsolve_error *error);
void admm_plan_free(AdmmPlan *plan);

static inline const void *part_array(const Part *part, size_t offset) {
  return (const char *)part->fixed.memory + offset;
}

#endif
