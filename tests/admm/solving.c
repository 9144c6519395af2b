/* Whole solves: their answers and statuses, warm starts, restarts, limits and refusals. */
#include <math.h>
#include <pthread.h>
#include <string.h>

#include "admm/graph.h"
#include "starsolve/admm_operators.h"
#include "tests/admm/graphs.h"

enum { FEATURES = 8, ROWS = 30 };

static starsolve_admm_options defaults(void) { return starsolve_admm_default_options(); }

static starsolve_admm_status status_of(const starsolve_admm_graph *graph, starsolve_admm_options o) {
  starsolve_admm_result result = must_solve(graph, o);
  const starsolve_admm_status status = result.status;
  starsolve_admm_result_free(&result);
  return status;
}

/* Least squares with an L1 term and a box, all costs times `scale`, and its minimum by coordinate descent. */
typedef struct {
  starsolve_admm_group groups[3];
  starsolve_admm_graph graph;
  int variables[ROWS * FEATURES];
  double matrix[ROWS * FEATURES], rows[2 * ROWS], price, box[2], answer[FEATURES];
} Lasso;

static Lasso *make_lasso(uint64_t *seed, double scale) {
  Lasso *l = scratch(1, sizeof *l);
  double misses[ROWS];
  for (int e = 0; e < ROWS * FEATURES; e++) {
    l->variables[e] = e % FEATURES;
    l->matrix[e] = uniform(seed, -1, 1);
  }
  for (int i = 0; i < ROWS; i++) {
    l->rows[2 * i] = scale;
    misses[i] = l->rows[2 * i + 1] = uniform(seed, -3, 3);
  }
  for (int step = 0; step < 300 * FEATURES; step++) {
    const int j = step % FEATURES;
    double pull = 0, square = 0;
    for (int i = 0; i < ROWS; i++) {
      misses[i] += l->matrix[i * FEATURES + j] * l->answer[j];
      pull += l->matrix[i * FEATURES + j] * misses[i];
      square += pow(l->matrix[i * FEATURES + j], 2);
    }
    l->answer[j] = fmin(fmax(copysign(fmax(fabs(pull) - 1, 0), pull) / square, -0.3), 0.5);
    for (int i = 0; i < ROWS; i++) misses[i] -= l->matrix[i * FEATURES + j] * l->answer[j];
  }
  l->price = scale;
  memcpy(l->box, (double[]){-0.3, 0.5}, sizeof l->box);
  for (int i = 0; i < 2; i++)
    l->groups[i] = (starsolve_admm_group){starsolve_admm_kind_of(i ? STARSOLVE_ADMM_BOX : STARSOLVE_ADMM_L1), FEATURES,
                                          .variables = l->variables, .parameters = i ? l->box : &l->price,
                                          .same_parameters = true};
  l->groups[2] = (starsolve_admm_group){starsolve_admm_kind_of(STARSOLVE_ADMM_SQUARE),
                                        ROWS,
                                        FEATURES,
                                        .variables = l->variables,
                                        .parameters = l->rows,
                                        .coefficients = l->matrix};
  l->graph = (starsolve_admm_graph){FEATURES, 3, l->groups};
  return l;
}

static starsolve_admm_result solve_lasso(const Lasso *l, starsolve_admm_options o) {
  const starsolve_admm_result result = must_solve(&l->graph, o);
  REQUIRE(result.status == STARSOLVE_ADMM_SOLVED && fmax(result.primal_residual, result.dual_residual) <= o.tolerance);
  for (int j = 0; j < FEATURES; j++) REQUIRE(fabs(result.point.values[j] - l->answer[j]) < 1e-4);
  return result;
}

static void *solve_in_thread(void *lasso) {
  starsolve_admm_result result = solve_lasso(lasso, defaults());
  starsolve_admm_result_free(&result);
  return NULL;
}

static void check_answers(uint64_t *seed) {
  static const double scales[] = {1, 1, 1e-8, 1e8, 1e14};
  for (int trial = 0; trial < 4 * COUNT_OF(scales); trial++) {
    const Lasso *l = make_lasso(seed, scales[trial % COUNT_OF(scales)]);
    starsolve_admm_options o = defaults();
    o.method = trial % 2 ? STARSOLVE_ADMM_PLAIN : STARSOLVE_ADMM_AUTOMATIC;
    o.keep_duals = true;
    starsolve_admm_result cold = solve_lasso(l, o);
    o.values = cold.point.values;
    o.duals = cold.point.duals;
    o.rho = cold.point.rho;
    starsolve_admm_result warm = solve_lasso(l, o);
    REQUIRE(warm.iterations < cold.iterations / 2);
    starsolve_admm_result_free(&cold);
    starsolve_admm_result_free(&warm);
  }
  pthread_t threads[3];
  for (int i = 0; i < COUNT_OF(threads); i++)
    REQUIRE(pthread_create(&threads[i], NULL, solve_in_thread, make_lasso(seed, 1)) == 0);
  for (int i = 0; i < COUNT_OF(threads); i++) REQUIRE(pthread_join(threads[i], NULL) == 0);
}

/* Within its box, a lasso's values sum to at most 4. */
static void check_feasibility(uint64_t *seed) {
  static const double ones[FEATURES] = {1, 1, 1, 1, 1, 1, 1, 1}, sums[] = {3.999, 4.001, 100};
  for (int trial = 0; trial < 9; trial++) {
    const Lasso *l = make_lasso(seed, 1);
    const starsolve_admm_group groups[] = {
        l->groups[0],
        l->groups[1],
        l->groups[2],
        {starsolve_admm_kind_of(STARSOLVE_ADMM_EQUALITY), 1, FEATURES, .variables = l->variables,
         .parameters = &sums[trial % 3], .coefficients = ones}};
    starsolve_admm_options o = defaults();
    o.method = (starsolve_admm_method)(STARSOLVE_ADMM_ACCELERATED + trial / 3);
    o.max_iterations = o.method == STARSOLVE_ADMM_THREE_WEIGHT ? 2000 : 50000;
    const starsolve_admm_status status = status_of(&(starsolve_admm_graph){FEATURES, 4, groups}, o);
    if (o.method == STARSOLVE_ADMM_THREE_WEIGHT)
      REQUIRE(status == STARSOLVE_ADMM_NOT_CONVERGED || trial % 3 == 0);
    else
      REQUIRE(status == (trial % 3 ? STARSOLVE_ADMM_INFEASIBLE : STARSOLVE_ADMM_SOLVED));
  }
}

static const int FIRST[] = {0};
static const double DOWNHILL[] = {0, 1};

static starsolve_admm_group unbounded(void) {
  return (starsolve_admm_group){starsolve_admm_kind_of(STARSOLVE_ADMM_QUADRATIC), 1, .variables = FIRST,
                                .parameters = DOWNHILL};
}

static void cancel_solve(const starsolve_admm_progress *progress, void *flag) {
  *(volatile sig_atomic_t *)flag = progress->iterations > 0;
}

static double never_content(const starsolve_admm_point *point, void *calls) {
  ++*(int *)calls;
  return 2 + fabs(point->values[0]);
}

static void check_limits(uint64_t *seed) {
  const starsolve_admm_group group = unbounded();
  const starsolve_admm_graph graph = {1, 1, &group};
  starsolve_admm_options o = defaults();
  o.max_iterations = 5000;
  REQUIRE(status_of(&graph, o) == STARSOLVE_ADMM_NOT_CONVERGED);
  int calls = 0;
  o.audit = never_content;
  o.user = &calls;
  REQUIRE(status_of(&make_lasso(seed, 1)->graph, o) == STARSOLVE_ADMM_NOT_CONVERGED && calls > 2);
  o = defaults();
  o.max_iterations = INT64_MAX;
  o.adaptive = false;
  o.time_limit = 0.02;
  REQUIRE(status_of(&graph, o) == STARSOLVE_ADMM_STOPPED);
  static volatile sig_atomic_t flag;
  o.time_limit = INFINITY;
  o.cancel = &flag;
  o.user = (void *)&flag;
  o.on_progress = cancel_solve;
  REQUIRE(status_of(&graph, o) == STARSOLVE_ADMM_STOPPED);
}

static double distance_from_one(double *values, void *user) {  // NOLINT(readability-non-const-parameter)
  (void)user;
  return fabs(values[1] - 1);
}

/* The second variable has no factor, so it keeps its start. */
static double best_start(uint64_t seed, int restarts) {
  const starsolve_admm_group group = {starsolve_admm_kind_of(STARSOLVE_ADMM_BOX), 1, .variables = FIRST,
                                      .parameters = DOWNHILL};
  starsolve_admm_options o = defaults();
  o.seed = seed;
  o.restarts = restarts;
  o.spread = 2;
  o.score = distance_from_one;
  starsolve_admm_result result = must_solve(&(starsolve_admm_graph){2, 1, &group}, o);
  const double score = result.score;
  REQUIRE(result.status == STARSOLVE_ADMM_SOLVED && result.restarts == restarts &&
          score == fabs(result.point.values[1] - 1));
  starsolve_admm_result_free(&result);
  return score;
}

static void refused(starsolve_admm_group group, starsolve_admm_options o, const char *text) {
  starsolve_admm_result result;
  starsolve_error error = {""};
  REQUIRE(starsolve_admm_solve(&(starsolve_admm_graph){1, 1, &group}, &o, &result, &error) == STARSOLVE_BAD_INPUT);
  if (!strstr(error.message, text)) fail_at(__FILE__, __LINE__, error.message);
}

#define REFUSED(change, text)              \
  do {                                     \
    starsolve_admm_group g = unbounded();  \
    starsolve_admm_options o = defaults(); \
    change;                                \
    refused(g, o, text);                   \
  } while (0)

static void check_refusals(void) {
  static const double reversed[] = {1, 0}, nothing[] = {NAN, NAN};
  static const int second[] = {1}, flat[] = {0, 0};
  REFUSED(g.kind = NULL, "group 0: it needs a kind");
  REFUSED(g.variables = second, "edge 0: there is no variable 1");
  REFUSED(g.arity = 2, "arity");
  REFUSED(g.parameters = NULL, "needs parameters");
  REFUSED(g.parameters = nothing, "factor 0: a parameter is not a number");
  REFUSED(g.weights = DOWNHILL, "a weight");
  REFUSED((g.kind = starsolve_admm_kind_of(STARSOLVE_ADMM_BOX), g.parameters = reversed), "between its bounds");
  REFUSED((g.kind = starsolve_admm_kind_of(STARSOLVE_ADMM_RANGE), g.coefficients = DOWNHILL, g.arity = 1), "all zero");
  REFUSED((g.kind = starsolve_admm_kind_of(STARSOLVE_ADMM_HINGE), g.coefficients = reversed, g.starts = flat),
          "must rise");
  REFUSED((g.kind = starsolve_admm_kind_of(STARSOLVE_ADMM_NO_OVERLAP), g.count = 1 << 30), "2^31 edges");
  REFUSED(o.rho = 0, "rho");
  REFUSED(o.relaxation = 2.5, "relaxation");
  REFUSED(o.restarts = 2, "score");
  REFUSED(o.values = nothing, "warm start");
}

int main(void) {
  uint64_t seed = 7;
  check_answers(&seed);
  check_feasibility(&seed);
  check_limits(&seed);
  const double best = best_start(1, 200);
  REQUIRE(best < 0.05 && best < best_start(1, 1) && best == best_start(1, 200) && best != best_start(2, 200));
  check_refusals();
  return finish_tests();
}
