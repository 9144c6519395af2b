#include <string.h>

#include "admm/series.h"
#include "mpc/horizon.h"
#include "runtime/memory.h"
#include "starsolve/admm_operators.h"

typedef struct {
  Series series;
  MpcProblem *problem;
  Scaled scaled;
  Horizon horizon;
} Controller;

starsolve_admm_options mpc_default_options(void) {
  starsolve_admm_options o = starsolve_admm_default_options();
  o.tolerance = 1e-7;
  return o;
}

static double next_state(const MpcProblem *p, const double *stage, int state) {
  double sum = 0;
  for (int j = 0; j < p->width; j++)
    if (p->dynamics[state * p->width + j] != 0) sum += p->dynamics[state * p->width + j] * stage[j];
  return sum;
}

/* The variable at place `i` of a stage, in the file's units and within its bounds. */
static double unscale(const Controller *c, double value, int i) {
  const MpcProblem *p = c->problem;
  return starsolve_clamp(p->reference[i] + value * c->scaled.sizes[i], p->lower[i], p->upper[i]);
}

/* The objective and the defect come from the file's numbers alone. */
static void read_plan(const Controller *c, const double *values, MpcAnswer *answer) {
  const MpcProblem *p = c->problem;
  double *stage = answer->plan.stages;
  answer->objective = 0;
  for (int t = 0; t <= p->horizon; t++, stage += p->width, values += p->width)
    for (int i = 0; i < (t < p->horizon ? p->width : p->states); i++) {
      if (t == 0 && i < p->states) {
        stage[i] = p->start[i];
      } else if (i < p->states) {
        const double reached = next_state(p, stage - p->width, i);
        stage[i] = c->scaled.felt[i] ? unscale(c, values[i], i) : reached;
        answer->defect = fmax(answer->defect, fabs(stage[i] - reached));
      } else {
        stage[i] = unscale(c, values[i], i);
      }
      const double cost = t < p->horizon ? p->costs[i] : p->final_costs[i];
      if (cost > 0) answer->objective += cost * pow(stage[i] - p->reference[i], 2);
    }
}

/* Applies each plan's first inputs, and plans again from where they lead, starting from the last plan. */
static starsolve_code close_loop(Controller *c, starsolve_admm_options o, Trajectory *loop,
                                 starsolve_admm_result *result, starsolve_error *error) {
  const MpcProblem *p = c->problem;
  memcpy(loop->stages, p->start, (size_t)p->states * sizeof(double));
  c->series.total = result;
  for (double *stage = loop->stages; result->status == STARSOLVE_ADMM_SOLVED; stage += p->width) {
    for (int i = p->states; i < p->width; i++) stage[i] = unscale(c, result->point.values[i], i);
    for (int i = 0; i < p->states; i++) stage[p->width + i] = next_state(p, stage, i);
    if (++loop->steps == p->steps) break;
    scaled_set_start(p, &c->scaled, stage + p->width, c->horizon.start);
    o.values = result->point.values;
    o.duals = result->point.duals;
    if (series_must_stop(&c->series)) {
      result->status = STARSOLVE_ADMM_STOPPED; /* a loop at rest would pass every test at once, and never look */
      break;
    }
    starsolve_admm_result next;
    TRY(series_solve(&c->series, &c->horizon.graph, o, &next, error));
    series_add(result, &next, true);
  }
  return STARSOLVE_OK;
}

static starsolve_code solve(Controller *c, MpcAnswer *answer, starsolve_admm_result *result, starsolve_error *error) {
  MpcProblem *p = c->problem;
  const size_t stage = (size_t)p->width * sizeof(double);
  TRY(memory_check((double)stage * (p->steps + 1.), error, "this closed loop"));
  if (!scaled_make(p, &c->series, &c->scaled, &p->memory)) return OUT_OF_MEMORY(error);
  TRY(horizon_make(&c->scaled, &c->horizon, &p->memory, error));
  result->status = STARSOLVE_ADMM_STOPPED;
  if (series_must_stop(&c->series)) return STARSOLVE_OK;
  starsolve_admm_options o = *c->series.options;
  o.keep_duals = p->steps > 1;
  TRY(series_solve(&c->series, &c->horizon.graph, o, result, error));
  if (result->status == STARSOLVE_ADMM_INFEASIBLE) return STARSOLVE_OK;
  answer->plan = (Trajectory){p->horizon, arena_allocate(&p->memory, p->horizon + 1, stage)};
  answer->loop.stages = p->steps ? arena_allocate(&p->memory, p->steps + 1, stage) : NULL;
  if (!answer->plan.stages || (p->steps && !answer->loop.stages)) return OUT_OF_MEMORY(error);
  read_plan(c, result->point.values, answer);
  return p->steps ? close_loop(c, o, &answer->loop, result, error) : STARSOLVE_OK;
}

starsolve_code mpc_solve(MpcProblem *problem, const starsolve_admm_options *options, MpcAnswer *answer,
                         starsolve_admm_result *result, starsolve_error *error) {
  *answer = (MpcAnswer){.objective = NAN};
  *result = (starsolve_admm_result){.status = STARSOLVE_ADMM_INFEASIBLE, .primal_residual = NAN, .dual_residual = NAN};
  for (int i = problem->states - 1; i >= 0; i--)
    if (problem->start[i] < problem->lower[i] || problem->start[i] > problem->upper[i]) answer->outside = i + 1;
  if (answer->outside) return STARSOLVE_OK;
  const starsolve_code code =
      solve(&(Controller){.series = series_start(options), .problem = problem}, answer, result, error);
  if (code) starsolve_admm_result_free(result);
  return code;
}
