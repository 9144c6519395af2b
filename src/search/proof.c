#include "search/proof.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "runtime/runtime.h"
#include "search/pacing.h"

starsolve_code proof_open(Proof *proof, Problem *problem, const starsolve_options *options, starsolve_error *error) {
  *proof = (Proof){.problem = problem,
                   .options = options,
                   .solution = calloc((size_t)problem->depth, sizeof(int)),
                   .scratch = calloc((size_t)problem->depth, sizeof(int)),
                   .best = STARSOLVE_NONE,
                   .lower_bound = problem->lower_bound < options->below ? problem->lower_bound : options->below,
                   .error = error};
  if (!reserve_open(&proof->reserve, problem->depth, problem_stride(problem)) || !proof->solution || !proof->scratch)
    return OUT_OF_MEMORY(error);
  return STARSOLVE_OK;
}

void proof_close(Proof *proof) {
  reserve_close(&proof->reserve);
  free(proof->solution);
  free(proof->scratch);
}

void proof_fail(Proof *proof, const char *format, ...) {
  if (proof->code) return;
  proof->code = STARSOLVE_FAILED;
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(proof->error->message, sizeof proof->error->message, format, arguments);
  va_end(arguments);
}

static bool verified(Proof *proof, const int *solution, int64_t cost, const char *finder) {
  starsolve_error error;
  int64_t checked = 0;
  if (proof->problem->check(proof->problem, solution, &checked, &error))
    proof_fail(proof, "internal error: %s gave an invalid solution: %s", finder, error.message);
  else if ((proof->problem->counts ? checked >= proof->round.limit : checked != cost) || cost < proof->lower_bound)
    proof_fail(proof, "internal error: %s gave cost %" PRId64 " for a solution of %" PRId64 ", with bound %" PRId64,
               finder, cost, checked, proof->lower_bound);
  return !proof->code;
}

void proof_offer(Proof *proof, const int *solution, int64_t cost, const char *finder) {
  if (cost >= proof->best || cost >= proof->options->below || !verified(proof, solution, cost, finder)) return;
  memcpy(proof->solution, solution, (size_t)proof->problem->depth * sizeof *solution);
  proof->best = cost;
  proof->finder = finder;
  runtime_event("incumbent %" PRId64 " by %s", cost, finder);
}

void proof_list(Proof *proof, const int *solution, int64_t cost) {
  if (verified(proof, solution, cost, "search")) proof->options->on_solution(solution, proof->options->user);
}

void proof_offer_path(Proof *proof, const Move *path, int64_t cost) {
  proof->problem->decode(proof->problem, path, proof->scratch);
  if (proof->goal == GOAL_IMPROVE)
    proof_offer(proof, proof->scratch, cost, "search");
  else
    proof_list(proof, proof->scratch, cost);
}

void proof_take_finding(Proof *proof, const Move *family) {
  const Problem *problem = proof->problem;
  const Finding finding = problem->findings ? family_finding(family, problem_stride(problem)) : (Finding){0};
  if (family[FAMILY_DEPTH] == MOVE_END) proof_fail(proof, PROBLEM_RULE_BROKEN);
  if (!finding.weight || proof->code) return;
  proof->solutions += finding.weight;
  if (proof->goal == GOAL_COUNT) return;
  Move *path = calloc((size_t)problem->depth + 1, sizeof *path);
  if (!path) {
    proof_fail(proof, "out of memory");
    return;
  }
  memcpy(path, family + FAMILY_PATH, family[FAMILY_DEPTH] * sizeof *path);
  path[family[FAMILY_DEPTH]] = MOVE_END;
  proof_offer_path(proof, path, finding.cost);
  free(path);
}

static int64_t next_limit(const Proof *proof) {
  if (proof->goal != GOAL_IMPROVE && !proof->problem->counts) return proof->best + 1;
  const int64_t below = proof->options->below, ceiling = proof->problem->ceiling;
  const int64_t highest = proof->best < ceiling ? proof->best : ceiling;
  if (below != STARSOLVE_NONE || proof->problem->counts) return below < highest ? below : highest;
  /* A bound beyond what the user's gap needs would be wasted. */
  const int64_t enough = highest - (int64_t)(fmin(proof->options->gap, 1) * (double)highest);
  return pacing_next_limit(proof, enough > proof->lower_bound ? enough : highest);
}

bool proof_prepare(Proof *proof) {
  Problem *problem = proof->problem;
  if (proof->round.limit <= problem->lower_bound) return false; /* the kernels assume a root that survives */
  starsolve_error error;
  if (problem->prepare(problem, proof->round.limit, proof->goal, &error)) proof_fail(proof, "%s", error.message);
  return !proof->code;
}

static void plant_root(Proof *proof) {
  const Problem *problem = proof->problem;
  proof->round.nodes = 1;
  proof->nodes++;
  if (!proof_prepare(proof)) return;
  Move *root = calloc(problem_stride(problem), sizeof *root);
  if (root) problem->expand(problem, proof->round.limit, root);
  if (root) proof_take_finding(proof, root);
  if (!root || !reserve_add(&proof->reserve, root, root[FAMILY_CHILDREN] > 0)) proof_fail(proof, "out of memory");
  free(root);
}

void proof_begin_round(Proof *proof) {
  reserve_clear(&proof->reserve);
  proof->solutions = 0;
  if (proof->problem->counts) proof->goal = proof_counting_goal(proof);
  proof->round.limit = next_limit(proof);
  runtime_event("round under %" PRId64, proof->round.limit);
  plant_root(proof);
}

void proof_end_round(Proof *proof) {
  reserve_clear(&proof->reserve);
  if (proof->lineage.splits) {
    proof->done = true;
    return;
  }
  if (proof->goal != GOAL_IMPROVE) {
    if (!proof->solutions && !proof->problem->counts)
      proof_fail(proof, "internal error: the count missed the optimal solution");
    proof->done = true;
    return;
  }
  if (proof_limit(proof) > proof->lower_bound) proof->lower_bound = proof_limit(proof);
  const bool barren = proof->lower_bound >= proof->problem->ceiling;
  if (barren && !proof->problem->findings) proof_fail(proof, "internal error: the search missed every solution");
  proof->earlier[1] = proof->earlier[0];
  proof->earlier[0] = proof->round;
  const bool solved = proof->best <= proof->lower_bound;
  if (solved && proof->options->all) proof->goal = proof_counting_goal(proof);
  proof->done = solved ? !proof->options->all : barren || proof->lower_bound >= proof->options->below;
  if (!proof->done && !proof->code) proof_begin_round(proof);
}
