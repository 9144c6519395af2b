#include "kernels/admm/control.h"

#include "starsolve/admm_operators.h"

enum { SHORTEST_INTERVAL = 10, LONGEST_INTERVAL = 50 };

/* An epoch ends once its disagreement has fallen to the first share, or to the second and rises again, or once the
 * epoch is the third share of the run. */
static const double SUFFICIENT_FALL = 0.2, NECESSARY_FALL = 0.8, LONGEST_EPOCH = 0.25;
static const double RHO_RANGE = 1e30;
/* How far a proof of infeasibility must reach to be tested, and to count; how rho rises in the test, and how high. */
static const double PROBE_REACH = 1e4, PROOF_REACH = 1e8, PROBE = 1e4, HOPELESS = 1e24;

static bool accelerated(const AdmmControl *c) { return c->options->method == STARSOLVE_ADMM_ACCELERATED; }

static void plan_measurement(AdmmControl *c) {
  c->step.pass = ADMM_MEASURE;
  c->step.drop_anchor = false;
  c->step.least_force = fmin(1, c->largest_force) / c->step.rho;
  /* Rounding excuses a force at a modest rho. At a large one it could hide the objective, and counts against. */
  c->step.rounding = DBL_EPSILON * (1 - 64 / fmax(c->step.rho, 1));
}

/* An accelerated epoch begins with a plain step, and drops its anchor where that leads. */
static void plan_iteration(AdmmControl *c) {
  AdmmStep *step = &c->step;
  const int64_t age = c->iterations - c->epoch_start;
  step->relaxation = accelerated(c) && age == 0 ? 1 : c->options->relaxation;
  step->pass = step->three_weight ? ADMM_THREE_WEIGHT : ADMM_PLAIN;
  if (accelerated(c) && age > 0) step->pass = ADMM_ANCHORED;
  step->drop_anchor = step->pass == ADMM_ANCHORED && age == 1;
  step->anchored = step->pass == ADMM_ANCHORED;
  step->pull = 1 / (double)(age + 1);
}

static void begin_epoch(AdmmControl *c, double factor) {
  const double first = c->options->rho;
  const double rho = starsolve_clamp(c->step.rho * factor, first / RHO_RANGE, first * RHO_RANGE);
  c->step.rescale = c->step.rho / rho;
  c->step.rho = rho;
  c->epoch_start = c->iterations;
  if (accelerated(c)) c->next_measurement = c->iterations + 1;
}

/* The forces are subgradients. So a point on which all factors agree costs more than their own points, by the work
 * less the imbalance times its distance. If that stays positive far and wide while rho, and with it the work, grows
 * without end, there is no such point. */
static bool stalled(const AdmmControl *c, const double *figures, double reach) {
  return c->options->adaptive && c->iterations - c->epoch_start > 1 && c->primal > c->options->tolerance &&
         figures[ADMM_WORK] > reach * (1 + figures[ADMM_VALUE]) * figures[ADMM_IMBALANCE];
}

static double growth(const AdmmControl *c) {
  return c->options->adaptive ? 1 : pow(c->options->rho_growth, (double)(c->iterations - c->epoch_start));
}

/* The best rho makes the duals and the values travel equally far. */
static void steer_accelerated(AdmmControl *c, const double *figures) {
  const double now = sqrt(figures[ADMM_DISAGREEMENT]), last = c->last_disagreement;
  const int64_t age = c->iterations - c->epoch_start;
  c->last_disagreement = now;
  if (age <= 1) {
    c->first_disagreement = now;
    return;
  }
  if (now > SUFFICIENT_FALL * c->first_disagreement && (now > NECESSARY_FALL * c->first_disagreement || now <= last) &&
      (double)age < LONGEST_EPOCH * (double)c->iterations)
    return;
  const double values = figures[ADMM_VALUES_MOVED], duals = fmax(figures[ADMM_DUALS_MOVED] - values, 0);
  const bool adapt = c->options->adaptive && values + duals > 0;
  begin_epoch(c, adapt ? starsolve_clamp(pow(duals / (values + DBL_MIN), 0.25), 0.1, 10) : growth(c));
}

/* Balances the residuals, ever more rarely so that the iteration can converge. */
static void steer_plain(AdmmControl *c) {
  const double age = (double)(c->iterations - c->epoch_start);
  const double factor = sqrt(c->primal / (c->dual + DBL_MIN));
  if (!c->options->adaptive && c->options->rho_growth != 1)
    begin_epoch(c, growth(c));
  else if (c->options->adaptive && age > LONGEST_EPOCH * (double)c->iterations && (factor > 3 || factor < 1. / 3))
    begin_epoch(c, starsolve_clamp(factor, 0.1, 10));
}

static void end(AdmmControl *c, starsolve_admm_status status) {
  c->ended = true;
  c->status = status;
}

static void judge(AdmmControl *c, const double *figures) {
  /* A maximum drops NaN, but a sum keeps it. */
  const bool finite = isfinite(figures[ADMM_DISAGREEMENT] + figures[ADMM_IMBALANCE] + figures[ADMM_VALUE]);
  const bool hopeless = c->step.rho >= HOPELESS * c->options->rho;
  c->primal = finite ? figures[ADMM_PRIMAL] : INFINITY;
  c->dual = finite ? figures[ADMM_DUAL] : INFINITY;
  c->largest_force = fmax(c->largest_force, figures[ADMM_FORCE] * c->step.rho);
  const int64_t interval = (int64_t)starsolve_clamp((double)c->iterations / 10, SHORTEST_INTERVAL, LONGEST_INTERVAL);
  c->next_measurement = c->iterations + interval;
  const bool last = c->interrupted || c->iterations >= c->options->max_iterations;
  if (fmax(c->primal, c->dual) <= c->options->tolerance && (last || c->iterations >= c->earliest_solution))
    end(c, STARSOLVE_ADMM_SOLVED);
  else if (hopeless && stalled(c, figures, PROOF_REACH))
    end(c, STARSOLVE_ADMM_INFEASIBLE);
  else if (!finite || c->iterations >= c->options->max_iterations)
    end(c, STARSOLVE_ADMM_NOT_CONVERGED);
  else if (c->interrupted)
    end(c, STARSOLVE_ADMM_STOPPED);
  else if (!hopeless && stalled(c, figures, PROBE_REACH))
    begin_epoch(c, PROBE);
  else if (accelerated(c))
    steer_accelerated(c, figures);
  else
    steer_plain(c);
}

AdmmControl admm_control_start(const starsolve_admm_options *options) {
  AdmmControl c = {.options = options,
                   .step = {.fresh = !options->duals,
                            .three_weight = options->method == STARSOLVE_ADMM_THREE_WEIGHT,
                            .rho = options->rho,
                            .dual_step = options->dual_step,
                            .rescale = 1},
                   .primal = INFINITY,
                   .dual = INFINITY};
  plan_measurement(&c);
  return c;
}

void admm_control_advance(AdmmControl *c, const double *figures) {
  if (c->step.pass == ADMM_MEASURE) {
    judge(c, figures);
    if (!c->ended) plan_iteration(c);
    return;
  }
  c->iterations++;
  c->step.fresh = false;
  c->step.rescale = 1;
  if (c->interrupted || c->iterations >= c->next_measurement || c->iterations >= c->options->max_iterations)
    plan_measurement(c);
  else
    plan_iteration(c);
}

/* Errors fall at least as the inverse of the iterations, and mostly as its square. */
void admm_control_reject(AdmmControl *c, double excess) {
  const double longer = isnan(excess) ? 3 : starsolve_clamp(pow(excess, 0.4), 1.15, 3);
  c->earliest_solution = (int64_t)(longer * (double)c->iterations) + 1;
  const bool spent = c->iterations >= c->options->max_iterations;
  c->status = spent ? STARSOLVE_ADMM_NOT_CONVERGED : STARSOLVE_ADMM_STOPPED;
  c->ended = spent || c->interrupted;
  if (!c->ended) plan_iteration(c);
}
