#include "tests/tiles/cases.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "starsolve/paths.h"

starsolve_error last_error;

/* A weight is a whole number of ticks over `scale`, so the plain loops are exact. */
typedef struct {
  starsolve_path_method method;
  int64_t range, potential; /* the second makes weights negative, but no cycle */
  double scale;
  starsolve_element element; /* that the graph needs if it is large and connected */
} Kind;

static const Kind KINDS[] = {
    {{STARSOLVE_SHORTEST, false}, 1000, 0, 1, STARSOLVE_INT32},
    {{STARSOLVE_SHORTEST, false}, 2, 50, 10, STARSOLVE_INT32}, /* with many cycles of zero length */
    {{STARSOLVE_SHORTEST, false}, 2000000000, 0, 1, STARSOLVE_INT64},
    {{STARSOLVE_SHORTEST, false}, 1000000000000, 1000000000000, 100, STARSOLVE_INT64},
    {{STARSOLVE_SHORTEST, false}, 3, 1000, 7, STARSOLVE_FLOAT64},
    {{STARSOLVE_SHORTEST, true}, 1000, 0, 7, STARSOLVE_FLOAT32},
    {{STARSOLVE_WIDEST, false}, 1000, 300, 10, STARSOLVE_INT32},
    {{STARSOLVE_WIDEST, false}, 1000, 0, 7, STARSOLVE_FLOAT64},
    {{STARSOLVE_REACHABLE, false}, 1000, 0, 1, STARSOLVE_BITS},
};

static const int64_t FAR = INT64_MAX / 2;

typedef struct {
  const Kind *kind;
  starsolve_graph graph;
  int64_t *arcs, *best; /* a widest path is a shortest one whose weights are negated and combined by their maximum */
  size_t count;
} Instance;

static int64_t draw(uint64_t *state, int64_t range) {
  return range ? (int64_t)(random_next(state) % (uint64_t)range) : 0;
}

static int64_t join(const Instance *in, int64_t a, int64_t b) {
  if (a == FAR || b == FAR) return FAR;
  if (in->kind->method.goal != STARSOLVE_WIDEST) return a + b;
  return a > b ? a : b;
}

static void improve(int64_t *place, int64_t value) { *place = value < *place ? value : *place; }

static void floyd_warshall(const Instance *in) {
  const size_t n = in->count;
  memcpy(in->best, in->arcs, n * n * sizeof *in->best);
  for (size_t k = 0; k < n; k++)
    for (size_t i = 0; i < n; i++) {
      const int64_t left = in->best[i * n + k];
      for (size_t j = 0; left != FAR && j < n; j++) improve(&in->best[i * n + j], join(in, left, in->best[k * n + j]));
    }
}

static Instance make_instance(const Kind *kind, int vertices, double degree, uint64_t *state) {
  const size_t n = (size_t)vertices, count = (size_t)(degree * vertices);
  const bool widest = kind->method.goal == STARSOLVE_WIDEST;
  starsolve_arc *arcs = calloc(count + 1, sizeof *arcs);
  Instance in = {kind,
                 {vertices, !kind->potential && draw(state, 3) == 0, count, arcs, .matrix = NULL},
                 calloc(n * n, sizeof(int64_t)),
                 calloc(n * n, sizeof(int64_t)),
                 n};
  REQUIRE(arcs && in.arcs && in.best);
  for (size_t i = 0; i < n * n; i++) in.arcs[i] = FAR;
  for (size_t i = 0; i < n; i++) in.arcs[i * n + i] = widest ? -FAR : 0;
  for (size_t i = 0; i < count; i++) {
    const size_t tail = (size_t)draw(state, vertices), head = (size_t)draw(state, vertices);
    const int64_t ticks =
        draw(state, kind->range) + draw(&(uint64_t){tail}, kind->potential) - draw(&(uint64_t){head}, kind->potential);
    arcs[i] = (starsolve_arc){(int)tail, (int)head, (double)ticks / kind->scale};
    improve(&in.arcs[tail * n + head], widest ? -ticks : ticks);
    if (in.graph.undirected) improve(&in.arcs[head * n + tail], widest ? -ticks : ticks);
  }
  floyd_warshall(&in);
  return in;
}

static double expected_value(const Instance *in, int64_t ticks) {
  if (in->kind->method.goal == STARSOLVE_REACHABLE) return ticks != FAR;
  const double value = llabs(ticks) == FAR ? copysign(INFINITY, (double)ticks) : (double)ticks / in->kind->scale;
  return in->kind->method.goal == STARSOLVE_WIDEST ? -value : value;
}

static void check_route(const Instance *in, const starsolve_paths *paths, int from, int to) {
  starsolve_route route;
  SUCCEEDS(starsolve_paths_route(&in->graph, paths, from, to, &route, &last_error));
  const int64_t best = in->best[(size_t)from * in->count + (size_t)to];
  REQUIRE((route.count == 0) == (best == FAR));
  if (!route.count) return;
  REQUIRE(route.vertices[0] == from && route.vertices[route.count - 1] == to && route.count <= paths->vertices);
  int64_t total = in->arcs[0];
  for (int i = 1; i < route.count; i++)
    total = join(in, total, in->arcs[(size_t)route.vertices[i - 1] * in->count + (size_t)route.vertices[i]]);
  REQUIRE(paths->goal == STARSOLVE_REACHABLE ? total != FAR : total == best);
  starsolve_route_free(&route);
}

static starsolve_element check_instance(const Instance *in, const starsolve_tile_options *options, uint64_t *state) {
  starsolve_paths paths;
  SUCCEEDS(starsolve_paths_solve(&in->graph, &in->kind->method, options, &paths, &last_error));
  REQUIRE(paths.values && !paths.negative_cycle.count);
  REQUIRE(paths.error_bound == 0 ||
          (in->kind->scale == 7 && paths.error_bound < (in->kind->method.single_precision ? 1 : 1e-8)));
  uint64_t pairs = 0;
  long double sum = 0;
  for (size_t i = 0; i < in->count * in->count; i++) {
    const int from = (int)(i / in->count), to = (int)(i % in->count);
    const double value = starsolve_paths_value(&paths, from, to), expected = expected_value(in, in->best[i]);
    REQUIRE(value == expected || fabs(value - expected) <= paths.error_bound);
    pairs += in->best[i] != FAR;
    if (in->best[i] != FAR && from != to) sum += value;
  }
  REQUIRE(paths.finite_pairs == pairs);
  REQUIRE(paths.goal == STARSOLVE_REACHABLE ||
          fabsl(strtold(paths.distance_sum.text, NULL) - sum) <= 1e-12 * (1e6 + fabsl(sum)));
  for (int i = 0; i < 8; i++)
    check_route(in, &paths, (int)draw(state, paths.vertices), (int)draw(state, paths.vertices));
  const starsolve_element element = paths.element;
  starsolve_paths_free(&paths);
  return element;
}

/* The same graph as a matrix of doubles, or of integers where those hold it. */
static void check_as_matrix(Instance in, const starsolve_tile_options *options, uint64_t *state) {
  const size_t stride = in.count + 3;
  const bool whole = in.kind->scale == 1;
  void *matrix = calloc(in.count * stride, sizeof(double));
  REQUIRE(matrix);
  for (size_t i = 0; i < in.count * in.count; i++) {
    const size_t tail = i / in.count, head = i % in.count;
    const bool absent = llabs(in.arcs[i]) == FAR || (in.graph.undirected && tail > head);
    const int64_t ticks = in.kind->method.goal == STARSOLVE_WIDEST ? -in.arcs[i] : in.arcs[i];
    if (whole) ((int32_t *)matrix)[tail * stride + head] = absent ? INT32_MAX : (int32_t)ticks;
    if (!whole) ((double *)matrix)[tail * stride + head] = absent ? INFINITY : (double)ticks / in.kind->scale;
  }
  in.graph = (starsolve_graph){in.graph.vertices, in.graph.undirected, .matrix = matrix,
                               .element = whole ? STARSOLVE_INT32 : STARSOLVE_FLOAT64, .stride = stride};
  (void)check_instance(&in, options, state);
  free(matrix);
}

void check_paths(int vertices, double degree, starsolve_tile_options options) {
  uint64_t state = (uint64_t)vertices;
  for (size_t i = 0; i < sizeof KINDS / sizeof *KINDS; i++) {
    const Instance in = make_instance(&KINDS[i], vertices, degree, &state);
    const starsolve_element element = check_instance(&in, &options, &state);
    REQUIRE(vertices < 100 || degree < 1 || element == KINDS[i].element);
    if (vertices < 250) check_as_matrix(in, &options, &state);
    free((void *)in.graph.arcs);
    free(in.arcs);
    free(in.best);
  }
}

/* A chain with its vertices in a scrambled order. Its arcs fit in 32 bits, and its length does not. */
void check_long_paths(starsolve_tile_options options) {
  enum { COUNT = 2111, STEP = 1237, WEIGHT = 1100000 };
  static starsolve_arc arcs[COUNT - 1];
  for (int i = 0; i + 1 < COUNT; i++) arcs[i] = (starsolve_arc){i * STEP % COUNT, (i + 1) * STEP % COUNT, WEIGHT};
  const starsolve_graph graph = {COUNT, false, COUNT - 1, arcs, .matrix = NULL};
  for (int reach = 0; reach < 2; reach++) {
    const starsolve_path_method method = {reach ? STARSOLVE_REACHABLE : STARSOLVE_SHORTEST, false};
    starsolve_paths paths;
    SUCCEEDS(starsolve_paths_solve(&graph, &method, &options, &paths, &last_error));
    REQUIRE(paths.finite_pairs == COUNT * (COUNT + 1) / 2 &&
            paths.element == (reach ? STARSOLVE_BITS : STARSOLVE_INT64));
    for (int i = 0; i < COUNT; i += 7)
      for (int j = 0; j < COUNT; j++) {
        const double distance = j < i ? INFINITY : (double)(j - i) * WEIGHT;
        REQUIRE(starsolve_paths_value(&paths, i * STEP % COUNT, j * STEP % COUNT) == (reach ? j >= i : distance));
      }
    starsolve_paths_free(&paths);
  }
}

/* Lowers one arc of a graph until a cycle through it is negative by a single tick. */
void check_negative_cycles(starsolve_tile_options options) {
  uint64_t state = 5;
  for (int round = 0; round < 30; round++) {
    const Instance in = make_instance(&KINDS[round % 2 ? 1 : 4], 1 + round, 4, &state);
    starsolve_arc *arcs = (starsolve_arc *)in.graph.arcs;
    const size_t n = in.count, tail = (size_t)arcs->tail, head = (size_t)arcs->head;
    if (in.best[head * n + tail] != FAR) {
      in.arcs[tail * n + head] = -in.best[head * n + tail] - 1;
      arcs->weight = (double)in.arcs[tail * n + head] / in.kind->scale;
    }
    starsolve_paths paths;
    SUCCEEDS(starsolve_paths_solve(&in.graph, NULL, &options, &paths, &last_error));
    const starsolve_route *cycle = &paths.negative_cycle;
    REQUIRE((cycle->count > 1) == (in.best[head * n + tail] != FAR) && !paths.values == (cycle->count > 1));
    int64_t total = 0;
    for (int i = 1; i < cycle->count; i++)
      total += in.arcs[(size_t)cycle->vertices[i - 1] * n + (size_t)cycle->vertices[i]];
    REQUIRE(!cycle->count || (total == -1 && cycle->vertices[0] == cycle->vertices[cycle->count - 1]));
    REQUIRE(!cycle->count || fabs(strtod(cycle->length.text, NULL) * in.kind->scale + 1) < 1e-9);
    starsolve_paths_free(&paths);
    free(arcs);
    free(in.arcs);
    free(in.best);
  }
}
