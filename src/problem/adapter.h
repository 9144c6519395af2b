/* A user's problem as a Problem for the search. */
#ifndef STARSOLVE_PROBLEM_ADAPTER_H
#define STARSOLVE_PROBLEM_ADAPTER_H

#include "cluster/cluster.h"
#include "kernels/problem/tree.h"

typedef struct {
  Tree tree; /* first, as it is the Problem's model, and so leads back here */
  const starsolve_problem *user;
  Staging staging;
  Problem problem;
} Adapter;

/* Sets the Problem's functions that work on the host, a path at a time. */
void adapter_add_host_functions(Problem *problem);

/* Runs the user's heuristic. */
extern const HeuristicKernel adapter_heuristic;

/* The servant's `context` is the starsolve_problem. */
starsolve_code adapter_serve(const Servant *servant, const Recipe *recipe, const starsolve_options *options,
                             starsolve_result *result, starsolve_error *error);

#endif
