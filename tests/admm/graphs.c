#include "tests/admm/graphs.h"

#include <stdlib.h>
#include <string.h>

#include "admm/graph.h"
#include "base/random.h"
#include "starsolve/admm_operators.h"

static Arena *memory;

double uniform(uint64_t *seed, double low, double high) { return low + (high - low) * random_fraction(seed); }

void *scratch(int count, size_t size) {
  void *block = arena_allocate(&memory, count, size);
  REQUIRE(block);
  return block;
}

int finish_tests(void) {
  starsolve_error error;
  REQUIRE(starsolve_shutdown(&error) == STARSOLVE_OK);
  arena_free(&memory);
  return EXIT_SUCCESS;
}

starsolve_admm_result must_solve(const starsolve_admm_graph *graph, starsolve_admm_options options) {
  starsolve_admm_result result;
  starsolve_error error;
  if (starsolve_admm_solve(graph, &options, &result, &error)) fail_at(__FILE__, __LINE__, error.message);
  return result;
}

static void random_parameters(uint64_t *seed, starsolve_admm_common kind, double *p) {
  p[0] = uniform(seed, kind == STARSOLVE_ADMM_EQUALITY ? -2 : 0, 2);
  p[1] = uniform(seed, -1, 1);
  if (kind != STARSOLVE_ADMM_BOX && kind != STARSOLVE_ADMM_RANGE) return;
  const double widths[] = {0, p[0], p[0], INFINITY};
  p[0] = p[1] - widths[random_below(seed, COUNT_OF(widths))];
}

starsolve_admm_group random_group(uint64_t *seed, starsolve_admm_common kind, int count, int widest, int variables) {
  starsolve_admm_group g = {.kind = starsolve_admm_kind_of(kind), .count = count};
  int *starts = scratch(count + 1, sizeof(int));
  double *parameters = scratch(2 * count + 2, sizeof(double));
  const int arity = g.kind->cpu->arity;
  for (int i = 0; i < count; i++) {
    starts[i + 1] = starts[i] + (arity ? arity : 1 + random_below(seed, widest));
    random_parameters(seed, kind, parameters + i * g.kind->parameters);
  }
  int *names = scratch(starts[count], sizeof(int));
  double *coefficients = scratch(starts[count], sizeof(double)), *weights = scratch(starts[count], sizeof(double));
  for (int e = 0; e < starts[count]; e++) {
    const int near = (int)((int64_t)e * variables / starts[count]) + random_below(seed, 20);
    names[e] = variables ? (random_below(seed, 10) ? near : random_below(seed, variables)) % variables : e;
    /* Rounding would decide which way two discs on one centre part. */
    if (variables && arity > 1 && e % arity) names[e] = (names[e - 1] + 1) % variables;
    coefficients[e] = uniform(seed, 0.3, 2) * (random_below(seed, 2) ? 1 : -1);
    weights[e] = kind == STARSOLVE_ADMM_NO_OVERLAP && e % 3 == 1 ? weights[e - 1] : uniform(seed, 0.3, 3);
  }
  g.starts = arity ? NULL : starts;
  g.variables = names;
  g.parameters = parameters;
  g.coefficients = coefficients;
  g.weights = weights;
  return g;
}

starsolve_admm_graph random_graph(uint64_t *seed, int variables, starsolve_admm_group *groups) {
  for (int kind = 0; kind < KINDS; kind++)
    groups[kind] = random_group(seed, (starsolve_admm_common)kind, 1 + random_below(seed, variables), 6, variables);
  groups[STARSOLVE_ADMM_L1].same_parameters = true;
  groups[STARSOLVE_ADMM_QUADRATIC].weights = NULL;
  groups[STARSOLVE_ADMM_NO_OVERLAP].same_weights = true;
  groups[KINDS] = random_group(seed, STARSOLVE_ADMM_SQUARE, 4 * ADMM_WIDEST_TILE, 1, variables);
  groups[KINDS].starts = NULL;
  groups[KINDS].count = 2;
  groups[KINDS].arity = 2 * ADMM_WIDEST_TILE;
  groups[KINDS].same_coefficients = true;
  return (starsolve_admm_graph){variables + 1, KINDS + 1, groups}; /* no factor touches the last */
}

starsolve_admm_factor factor_of(const starsolve_admm_group *g, int factor, int *first_edge) {
  *first_edge = group_edge(g, factor);
  return (starsolve_admm_factor){.arity = group_edge(g, factor + 1) - *first_edge,
                                 .parameters = g->parameters + (g->same_parameters ? 0 : factor * g->kind->parameters),
                                 .coefficients = g->coefficients + (g->same_coefficients ? 0 : *first_edge)};
}

typedef struct {
  int edges, *variable;
  double *z, *u, *x, *rho, *weight;
  bool *certain;
  unsigned char *opinions;
} Textbook;

static void apply_operators(const starsolve_admm_graph *graph, const starsolve_admm_options *o, Textbook *t) {
  static void (*const operators[])(const starsolve_admm_factor *) = {
      starsolve_box_prox,      starsolve_quadratic_prox,  starsolve_l1_prox,
      starsolve_equality_prox, starsolve_range_prox,      starsolve_square_prox,
      starsolve_hinge_prox,    starsolve_no_overlap_prox, starsolve_square_prox};
  for (int e = 0; e < t->edges; e++) {
    t->x[e] = t->z[t->variable[e]] - t->u[e];
    t->rho[e] = o->rho * t->weight[e] * (t->certain[t->variable[e]] ? ADMM_STIFFNESS : 1);
    t->opinions[e] = STARSOLVE_ADMM_STANDARD;
  }
  for (int group = 0, e = 0, first = 0; group < graph->group_count; group++)
    for (int i = 0; i < graph->groups[group].count; i++) {
      starsolve_admm_factor f = factor_of(&graph->groups[group], i, &first);
      f.x = t->x + e;
      f.rho = t->rho + e;
      f.opinions = o->method == STARSOLVE_ADMM_THREE_WEIGHT ? t->opinions + e : NULL;
      operators[group](&f);
      e += f.arity;
    }
}

static void update_variables(int variables, const starsolve_admm_options *o, Textbook *t) {
  double *sums = scratch(variables, sizeof(double)), *totals = scratch(variables, sizeof(double));
  memset(t->certain, 0, (size_t)variables);
  for (int e = 0; e < t->edges; e++) t->certain[t->variable[e]] |= t->opinions[e] == STARSOLVE_ADMM_CERTAIN;
  for (int e = 0; e < t->edges; e++) {
    const int v = t->variable[e];
    if (t->opinions[e] != (t->certain[v] ? STARSOLVE_ADMM_CERTAIN : STARSOLVE_ADMM_STANDARD)) continue;
    if (!t->certain[v]) t->x[e] = o->relaxation * t->x[e] + (1 - o->relaxation) * t->z[v];
    sums[v] += t->certain[v] ? t->x[e] : t->rho[e] * (t->x[e] + t->u[e]);
    totals[v] += t->certain[v] ? 1 : t->rho[e];
  }
  for (int v = 0; v < variables; v++)
    if (totals[v] > 0) t->z[v] = sums[v] / totals[v];
  for (int e = 0; e < t->edges; e++) {
    const bool standard = t->opinions[e] == STARSOLVE_ADMM_STANDARD && !t->certain[t->variable[e]];
    t->u[e] = standard ? t->u[e] + o->dual_step * (t->x[e] - t->z[t->variable[e]]) : 0;
  }
}

static Textbook open_textbook(const starsolve_admm_graph *graph) {
  int edges = 0;
  for (int group = 0; group < graph->group_count; group++) edges += group_edges(&graph->groups[group]);
  const Textbook t = {edges,
                      scratch(edges, sizeof(int)),
                      scratch(graph->variables, sizeof(double)),
                      scratch(edges, sizeof(double)),
                      scratch(edges, sizeof(double)),
                      scratch(edges, sizeof(double)),
                      scratch(edges, sizeof(double)),
                      scratch(graph->variables, sizeof(bool)),
                      scratch(edges, 1)};
  int e = 0;
  for (const starsolve_admm_group *g = graph->groups; g < graph->groups + graph->group_count; g++)
    for (int i = 0; i < group_edges(g); i++, e++) {
      t.variable[e] = g->variables[i];
      t.weight[e] = g->weights ? g->weights[g->same_weights && !g->starts ? i % group_edge(g, 1) : i] : 1;
    }
  return t;
}

/* Under three weights, rounding can decide whether a factor that just touches is silent, so a few values may differ. */
static void compare(const Textbook *t, int variables, const starsolve_admm_options *o,
                    const starsolve_admm_point *point) {
  int wrong = 0;
  for (int v = 0; v < variables; v++) wrong += !(fabs(point->values[v] - t->z[v]) < 1e-7);
  for (int e = 0; o->method == STARSOLVE_ADMM_PLAIN && e < t->edges; e++)
    wrong += !(fabs(point->duals[e] + o->rho * t->weight[e] * t->u[e]) < 1e-7);
  REQUIRE(wrong <= (o->method == STARSOLVE_ADMM_PLAIN ? 0 : variables / 20));
}

int check_iterations(uint64_t *seed, const starsolve_admm_graph *graph, double gpu_share) {
  int blocks = 0;
  for (int trial = 0; trial < 4; trial++) {
    Textbook t = open_textbook(graph);
    starsolve_admm_options o = starsolve_admm_default_options();
    o.method = trial % 2 ? STARSOLVE_ADMM_THREE_WEIGHT : STARSOLVE_ADMM_PLAIN;
    o.max_iterations = trial % 2 ? 3 : 12;
    o.rho = uniform(seed, 0.5, 5);
    o.relaxation = uniform(seed, 0.5, 1.8);
    o.dual_step = uniform(seed, 0.2, 1);
    o.gpu_share = gpu_share;
    o.keep_duals = true;
    o.values = t.z;
    o.duals = trial < 2 ? NULL : t.x;
    for (int v = 0; v < graph->variables; v++) t.z[v] = uniform(seed, -2, 2);
    for (int e = 0; o.duals && e < t.edges; e++) t.x[e] = -o.rho * t.weight[e] * (t.u[e] = uniform(seed, -1, 1));
    starsolve_admm_result result = must_solve(graph, o);
    REQUIRE(result.status == STARSOLVE_ADMM_NOT_CONVERGED && result.iterations == o.max_iterations);
    for (int i = 0; i < o.max_iterations; i++) {
      apply_operators(graph, &o, &t);
      update_variables(graph->variables, &o, &t);
    }
    compare(&t, graph->variables, &o, &result.point);
    blocks = result.blocks;
    starsolve_admm_result_free(&result);
  }
  return blocks;
}
