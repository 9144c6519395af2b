/* Reads and checks what a caller passes to a solve. */
#ifndef STARSOLVE_ADMM_GRAPH_H
#define STARSOLVE_ADMM_GRAPH_H

#include "kernels/admm/block.h"

typedef struct {
  int64_t edges;
  bool convex;
} GraphFacts;

/* 0 with `starts`. */
static inline int group_arity(const starsolve_admm_group *group) {
  if (group->starts) return 0;
  return group->arity ? group->arity : group->kind->cpu->arity;
}

/* The factor's first. */
static inline int group_edge(const starsolve_admm_group *group, int factor) {
  return group->starts ? group->starts[factor] : factor * group_arity(group);
}

static inline int group_edges(const starsolve_admm_group *group) { return group_edge(group, group->count); }

/* The shape only: admm_check_slice reads the numbers, in parallel. */
starsolve_code admm_check_graph(const starsolve_admm_graph *graph, GraphFacts *facts, starsolve_error *error);
/* Also sets the bit in `used` of each variable that the slice touches. */
starsolve_code admm_check_slice(const starsolve_admm_graph *graph, const AdmmSlice *slice, uint64_t *used,
                                starsolve_error *error);
/* Checks the options, and settles those that depend on the graph. */
starsolve_code admm_settle_options(const starsolve_admm_graph *graph, const GraphFacts *facts,
                                   starsolve_admm_options *options, starsolve_error *error);

#endif
