/* At a small rho the discs jostle as in a liquid, and as it grows they freeze into a good packing. But contacts keep
 * falling silent and waking under the three-weight rule. So the best restart is polished on its close pairs alone, by
 * the accelerated iteration, whose anchor damps the discs' rocking. */
#include <math.h>

#include "admm/series.h"
#include "pack/graph.h"

static const double LAST_RHO = 400, RESTARTS_BY_SQUARE = 4e5;
static const double POLISH_RHOS[] = {30, 20, 30, 150}; /* tried in turn */
static const double POLISH_DIGITS = 1e-5, SAME_SCORE = 1e-5;
enum { MOST_RESTARTS = 200, POLISH_LENGTH = 10 };

typedef struct {
  Series series;
  Container container;
  double overlap; /* at the end of a polish, before the fit */
  Arena *memory;
} Packer;

starsolve_admm_options pack_default_options(const PackProblem *p) {
  starsolve_admm_options o = starsolve_admm_default_options();
  o.method = STARSOLVE_ADMM_THREE_WEIGHT;
  o.max_iterations = 3000;
  o.restarts = (int)fmin(ceil(RESTARTS_BY_SQUARE / p->count / p->count), MOST_RESTARTS);
  o.rho = p->free_radii ? 3 : 0.5;
  o.relaxation = p->free_radii ? 1 : 1.5;
  o.dual_step = p->free_radii ? 1 : 0.3;
  return o;
}

static void draw(int restart, uint64_t seed, double *values, void *packer) {
  (void)restart;
  pack_scatter(&((const Packer *)packer)->container, seed, values);
}

static double score(double *values, void *packer) {
  return container_fit(&((const Packer *)packer)->container, values);
}

static double score_polished(double *values, void *opaque) {
  Packer *packer = opaque;
  packer->overlap = pack_overlap(&packer->container.problem, values);
  return score(values, packer);
}

static starsolve_code solve_graph(Packer *packer, const double *near, starsolve_admm_options o,
                                  starsolve_admm_result *result, starsolve_error *error) {
  Arena *memory = NULL;
  PackGraph g;
  starsolve_code code = pack_graph(&packer->container, near, &g, &memory, error);
  if (!code) code = series_solve(&packer->series, &g.graph, o, result, error);
  arena_free(&memory);
  return code;
}

/* It aims at more digits than the tolerance asks for. A pair that it leaves out must not overlap in the end. */
static starsolve_code polish(Packer *packer, double rho, starsolve_admm_result *result, starsolve_error *error) {
  const starsolve_admm_options *given = packer->series.options;
  starsolve_admm_options o = *given;
  o.method = STARSOLVE_ADMM_ACCELERATED;
  o.values = result->point.values;
  o.score = score_polished;
  o.restarts = 1;
  o.rho = rho;
  o.relaxation = 1.9;
  o.dual_step = 1;
  o.tolerance *= POLISH_DIGITS;
  o.max_iterations = (int64_t)fmin(POLISH_LENGTH * (double)given->max_iterations, 1e18);
  starsolve_admm_result finer;
  TRY(solve_graph(packer, result->point.values, o, &finer, error));
  const bool stopped = finer.status == STARSOLVE_ADMM_STOPPED;
  const bool converged = fmax(finer.primal_residual, finer.dual_residual) <= given->tolerance &&
                         packer->overlap <= 4 * given->tolerance * (1 + packer->container.side);
  finer.status = converged ? STARSOLVE_ADMM_SOLVED : STARSOLVE_ADMM_NOT_CONVERGED;
  const bool was_solved = result->status == STARSOLVE_ADMM_SOLVED;
  const double slack = converged && !was_solved ? SAME_SCORE * fabs(result->score) : 0;
  series_add(result, &finer, finer.score < result->score + slack && (converged || !was_solved));
  if (stopped) result->status = STARSOLVE_ADMM_STOPPED;
  return STARSOLVE_OK;
}

static starsolve_code refine(Packer *packer, starsolve_admm_result *result, starsolve_error *error) {
  const Container *c = &packer->container;
  double *scratch = arena_allocate(&packer->memory, pack_variables(&c->problem), sizeof(double));
  if (!scratch) return OUT_OF_MEMORY(error);
  if (!c->problem.free_radii) result->score = pack_try_honeycombs(c, result->score, result->point.values, scratch);
  if (result->status == STARSOLVE_ADMM_STOPPED) return STARSOLVE_OK;
  result->status = STARSOLVE_ADMM_NOT_CONVERGED;
  packer->series.total = result;
  for (int round = 0; round < COUNT_OF(POLISH_RHOS) && result->status == STARSOLVE_ADMM_NOT_CONVERGED; round++)
    TRY(polish(packer, POLISH_RHOS[round], result, error));
  return STARSOLVE_OK;
}

static starsolve_code solve(Packer *packer, Disc *discs, starsolve_admm_result *result, starsolve_error *error) {
  starsolve_admm_options o = *packer->series.options;
  o.draw = draw;
  o.score = score;
  if (o.adaptive && o.rho < LAST_RHO) o.rho_growth = fmin(pow(LAST_RHO / o.rho, 1 / (double)(o.max_iterations | 1)), 2);
  TRY(solve_graph(packer, NULL, o, result, error));
  if (!packer->container.problem.rough) TRY(refine(packer, result, error));
  container_export(&packer->container, result->point.values, discs);
  return pack_check(&packer->container.problem, discs, error);
}

starsolve_code pack_solve(const PackProblem *problem, const starsolve_admm_options *options, Disc *discs,
                          starsolve_admm_result *result, starsolve_error *error) {
  Packer packer = {.series = series_start(options), .container = container_for(problem)};
  *result = (starsolve_admm_result){0};
  const starsolve_code code = solve(&packer, discs, result, error);
  arena_free(&packer.memory);
  if (code) starsolve_admm_result_free(result);
  return code;
}
