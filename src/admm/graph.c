#include "admm/graph.h"

#include <limits.h>

#include "base/support.h"

/* These keep sums of weights far from ADMM_CERTAIN, and their products with rho within range. */
static const double LEAST_WEIGHT = 1e-50, MOST_WEIGHT = 1e50;

static bool is_weight(double weight) { return weight >= LEAST_WEIGHT && weight <= MOST_WEIGHT; }

static const char *kind_fault(const starsolve_admm_kind *kind) {
  if (!kind || !kind->name || !kind->cpu) return "it needs a kind with a name and CPU kernels";
  if (kind->cpu->layout != ADMM_LAYOUT || (kind->cuda && kind->cuda->layout != ADMM_LAYOUT))
    return "its kernels were compiled for another version of the library";
  if (kind->cpu->cuda || (kind->cuda && (!kind->cuda->cuda || kind->cuda->arity != kind->cpu->arity)))
    return "its kind must have NAME_cpu and NAME_cuda of one operator, in that order";
  return kind->parameters < 0 ? "its kind has a negative number of parameters" : NULL;
}

static const char *starts_fault(const starsolve_admm_group *group) {
  if (group->arity || group->kind->cpu->arity) return "`starts` cannot go with a fixed arity";
  if (group->same_coefficients || group->same_weights)
    return "`starts` cannot go with the same coefficients or weights";
  if (group->starts[0] != 0) return "`starts` must begin with 0";
  for (int i = 0; i < group->count; i++)
    if (group->starts[i + 1] <= group->starts[i]) return "`starts` must rise, as every factor needs an edge";
  return NULL;
}

static const char *group_fault(const starsolve_admm_group *group) {
  const starsolve_admm_kind *kind = group->kind;
  const char *fault = kind_fault(kind);
  if (fault) return fault;
  if (group->count < 0) return "its count is negative";
  if (group->count && !group->variables) return "it has no variables";
  if (group->count && kind->parameters && !group->parameters) return "its kind needs parameters";
  if (group->count && kind->coefficients && !group->coefficients) return "its kind needs coefficients";
  if (group->shared_count && !group->shared) return "`shared` is absent";
  for (int i = 0; group->costs && i < group->count; i++)
    if (!(group->costs[i] >= 0 && group->costs[i] <= MOST_WEIGHT)) return "its costs must be from 0 to 1e50";
  if (group->starts) return starts_fault(group);
  if (group_arity(group) < 1) return "it needs an arity of 1 or more, or `starts`";
  return kind->cpu->arity && group_arity(group) != kind->cpu->arity ? "its arity is not that of its kind" : NULL;
}

starsolve_code admm_check_graph(const starsolve_admm_graph *graph, GraphFacts *facts, starsolve_error *error) {
  *facts = (GraphFacts){.convex = true};
  if (!graph || graph->variables < 1 || graph->group_count < 1 || !graph->groups)
    return BAD_INPUT(error, "a graph needs a variable and a group of factors");
  for (int i = 0; i < graph->group_count; i++) {
    const starsolve_admm_group *group = &graph->groups[i];
    const char *fault = group_fault(group);
    if (fault) return BAD_INPUT(error, "group %d: %s", i, fault);
    facts->edges += group->starts ? group_edges(group) : (int64_t)group->count * group_arity(group);
    if (facts->edges > INT_MAX - ADMM_WIDEST_TILE) return BAD_INPUT(error, "a graph can have only 2^31 edges");
    if (group->count && group->kind->nonconvex) facts->convex = false;
  }
  return STARSOLVE_OK;
}

static const char *factor_fault(const starsolve_admm_group *group, int factor) {
  const starsolve_admm_kind *kind = group->kind;
  const int first = group_edge(group, factor);
  starsolve_admm_factor f = {.arity = group_edge(group, factor + 1) - first, .shared = group->shared};
  if (kind->parameters)
    f.parameters = group->parameters + (group->same_parameters ? 0 : (size_t)factor * (size_t)kind->parameters);
  if (kind->coefficients) f.coefficients = group->coefficients + (group->same_coefficients ? 0 : first);
  for (int i = 0; i < kind->parameters; i++)
    if (isnan(f.parameters[i])) return "a parameter is not a number";
  for (int i = 0; f.coefficients && i < f.arity; i++)
    if (!isfinite(f.coefficients[i])) return "a coefficient is not finite";
  for (int i = 0; group->weights && i < f.arity; i++)
    if (!is_weight(group->weights[group->same_weights ? i : first + i])) return "a weight is not from 1e-50 to 1e50";
  return kind->check ? kind->check(&f) : NULL;
}

starsolve_code admm_check_slice(const starsolve_admm_graph *graph, const AdmmSlice *slice, uint64_t *used,
                                starsolve_error *error) {
  const starsolve_admm_group *group = &graph->groups[slice->group];
  const starsolve_admm_kind *kind = group->kind;
  const unsigned variables = (unsigned)graph->variables;
  for (int edge = slice->first_edge, end = edge + slice->edges; edge < end; edge++) {
    const unsigned variable = (unsigned)group->variables[edge];
    if (variable >= variables)
      return BAD_INPUT(error, "group %d (%s), edge %d: there is no variable %d; they are 0 to %d", slice->group,
                       kind->name, edge, group->variables[edge], graph->variables - 1);
    if (!(used[variable / 64] >> variable % 64 & 1)) used[variable / 64] |= UINT64_C(1) << variable % 64;
  }
  const bool alike = (!kind->parameters || group->same_parameters) && !group->starts &&
                     (!kind->coefficients || group->same_coefficients) && (!group->weights || group->same_weights);
  for (int factor = slice->first; factor < slice->first + (alike ? 1 : slice->shape.count); factor++) {
    const char *fault = factor_fault(group, factor);
    if (fault) return BAD_INPUT(error, "group %d (%s), factor %d: %s", slice->group, kind->name, factor, fault);
  }
  return STARSOLVE_OK;
}

static bool all_finite(const double *numbers, int64_t count) {
  for (int64_t i = 0; numbers && i < count; i++)
    if (!isfinite(numbers[i])) return false;
  return true;
}

static const char *options_fault(const starsolve_admm_options *o) {
  if ((unsigned)o->method > STARSOLVE_ADMM_THREE_WEIGHT) return "there is no such method";
  if (!(o->tolerance >= 0 && o->tolerance < 1)) return "the tolerance must be from 0 to under 1";
  if (o->max_iterations < 0 || o->restarts < 0) return "the numbers of iterations and restarts cannot be negative";
  if (!(o->time_limit >= 0)) return "the time limit must be 0 or more";
  if (!is_weight(o->rho)) return "rho must be from 1e-50 to 1e50";
  if (!(o->rho_growth >= 1 && o->rho_growth <= 2)) return "the growth of rho must be from 1 to 2";
  if (!(o->relaxation >= 0 && o->relaxation <= 2)) return "the relaxation must be from 0 to 2";
  if (!(o->dual_step > 0 && o->dual_step <= 1)) return "the dual step must be above 0 and at most 1";
  if (o->method == STARSOLVE_ADMM_ACCELERATED && o->dual_step != 1)
    return "the accelerated method has a dual step of 1";
  if (!(o->gpu_share <= 1)) return "the GPUs' share must be at most 1";
  if (!isfinite(o->spread)) return "the spread must be finite";
  return o->restarts > 1 && !o->score ? "restarts need a score to choose by" : NULL;
}

starsolve_code admm_settle_options(const starsolve_admm_graph *graph, const GraphFacts *facts,
                                   starsolve_admm_options *o, starsolve_error *error) {
  if (o->method == STARSOLVE_ADMM_AUTOMATIC)
    o->method = facts->convex ? STARSOLVE_ADMM_ACCELERATED : STARSOLVE_ADMM_PLAIN;
  const char *fault = options_fault(o);
  if (fault) return BAD_INPUT(error, "%s", fault);
  if (!all_finite(o->values, graph->variables) || !all_finite(o->duals, facts->edges))
    return BAD_INPUT(error, "the warm start has a number that is not finite");
  const bool safe = facts->convex && o->method != STARSOLVE_ADMM_THREE_WEIGHT;
  o->adaptive = o->adaptive && safe;
  if (o->relaxation == 0 && safe && o->method == STARSOLVE_ADMM_ACCELERATED) o->relaxation = 2;
  if (o->relaxation == 0) o->relaxation = safe && o->dual_step == 1 ? 1.6 : 1;
  if (o->restarts == 0) o->restarts = 1;
  return STARSOLVE_OK;
}
