/* Tries the narrowest elements that may hold the distances, and wider ones if they turn out not to. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/support.h"
#include "paths/encoding.h"
#include "paths/kleene.h"
#include "paths/order.h"
#include "paths/potentials.h"
#include "runtime/memory.h"

/* What a sum of lengths must stay under. That for 64 bits leaves room for rounding in these tests themselves. */
static const double LIMITS[] = {[STARSOLVE_INT32] = INT32_MAX,
                                [STARSOLVE_INT64] = 0x1.fp62,
                                [STARSOLVE_FLOAT32] = FLT_MAX / 2,
                                [STARSOLVE_FLOAT64] = DBL_MAX / 2};

typedef struct {
  TileRun run;
  starsolve_path_method method;
  starsolve_paths *paths;
  Adjacency adjacency;
  Weights weights;
  int *positions;
  long double *potentials; /* NULL without negative weights */
  Shift *shifts;
  double span; /* of the potentials */
  Arena *memory;
} Solve;

static Semiring semiring_for(starsolve_path_goal goal, starsolve_element element) {
  static const Semiring shortest[] = {MIN_PLUS_32, MIN_PLUS_64, MIN_PLUS_FLOAT, MIN_PLUS_DOUBLE, OR_AND_BITS};
  if (goal == STARSOLVE_REACHABLE) return OR_AND_BITS;
  if (goal == STARSOLVE_WIDEST) return element == STARSOLVE_INT32 ? MAX_MIN_32 : MAX_MIN_DOUBLE;
  return shortest[element];
}

static bool is_whole(starsolve_element element) { return element == STARSOLVE_INT32 || element == STARSOLVE_INT64; }

/* Rows are an odd number of cache lines apart, so that a column does not crowd a few sets of the cache. */
static starsolve_code plan_matrix(const starsolve_paths *paths, starsolve_element element, Block *matrix,
                                  starsolve_error *error) {
  const Semiring semiring = semiring_for(paths->goal, element);
  const int granule = semiring_granule(semiring), size = element_size(element);
  const double rows = granule * ceil((double)paths->vertices / granule), columns = rows / semiring_packing(semiring);
  TRY(memory_check(rows * columns * size, error, "a graph of %d vertices%s", paths->vertices,
                   size == 8 ? ", with 8 bytes for each pair," : ""));
  *matrix = (Block){NULL, (int)columns, (int)rows, (int)columns + 64 / size, size};
  return STARSOLVE_OK;
}

static starsolve_code close_as(Solve *s, starsolve_element element, Tally *tally, starsolve_error *error) {
  starsolve_paths *paths = s->paths;
  Encoding encoding = {
      &s->adjacency, s->weights, s->positions, s->shifts, element, paths->goal == STARSOLVE_WIDEST, {0}};
  Block *matrix = &encoding.matrix;
  memory_unmap(paths->values);
  paths->values = NULL;
  TRY(plan_matrix(paths, element, matrix, error));
  paths->values = matrix->data = memory_map((size_t)matrix->ld * (size_t)matrix->ny * (size_t)matrix->element_size);
  if (!paths->values) return OUT_OF_MEMORY(error);
  paths->element = element;
  paths->stride = (size_t)matrix->ld;
  paths->decimals = s->weights.decimals;
  for (int v = 0; s->shifts && v < paths->vertices; v++)
    s->shifts[v] =
        is_whole(element) ? (Shift){.whole = (int64_t)s->potentials[v]} : (Shift){.real = (double)s->potentials[v]};
  encode_graph(&s->run, &encoding);
  s->run.report.tile = 0; /* the last attempt is the main one */
  TRY(kleene_close(&s->run, (Pattern){s->adjacency.graph, s->positions}, semiring_for(paths->goal, element), *matrix,
                   error));
  *tally = decode_closure(&s->run, &encoding);
  paths->finite_pairs = tally->pairs + (uint64_t)paths->vertices;
  paths->distance_sum = element == STARSOLVE_BITS || is_whole(element)
                            ? numeral_of_ticks(tally->whole, paths->decimals)
                            : numeral_of_real((double)(tally->real / s->weights.scale));
  return isfinite((double)tally->real) ? STARSOLVE_OK
                                       : BAD_INPUT(error, "the sum over all pairs is too large for double precision");
}

static starsolve_code remove_negatives(Solve *s, starsolve_error *error) {
  const int count = s->paths->vertices;
  /* A potential is a sum of up to twice that many weights before a cycle is noticed. */
  if (2.0 * count * s->weights.magnitude >= LIMITS[STARSOLVE_INT64]) s->weights.whole = false;
  s->potentials = arena_allocate(&s->memory, count, sizeof *s->potentials);
  s->shifts = arena_allocate(&s->memory, count, sizeof *s->shifts);
  if (!s->potentials || !s->shifts) return OUT_OF_MEMORY(error);
  TRY(find_potentials(&s->run, &s->adjacency, &s->weights, s->potentials, &s->paths->negative_cycle, error));
  for (int v = 0; v < count; v++) s->span = fmax(s->span, (double)-s->potentials[v]);
  return STARSOLVE_OK;
}

static starsolve_code find_shortest(Solve *s, starsolve_error *error) {
  starsolve_paths *paths = s->paths;
  if (s->weights.least < 0) TRY(remove_negatives(s, error));
  if (paths->negative_cycle.count) return STARSOLVE_OK;
  const double heaviest = s->weights.magnitude + s->span;
  for (starsolve_element element = STARSOLVE_INT32; element <= STARSOLVE_FLOAT64; element++) {
    if (tiles_halted(&s->run)) return STARSOLVE_OK;
    if (heaviest >= LIMITS[element] || (is_whole(element) && !s->weights.whole)) continue;
    if (element == STARSOLVE_FLOAT32 && !s->method.single_precision) continue;
    Tally tally;
    TRY(close_as(s, element, &tally, error));
    /* A sum that saturates reads as "no path". The first such on a path is a finite distance plus one arc. */
    if (tally.largest + heaviest >= LIMITS[element]) continue;
    const bool single = element == STARSOLVE_FLOAT32;
    const double rounding =
        (single ? FLT_EPSILON : DBL_EPSILON) * (tally.largest + 4 * s->span) + (single ? FLT_TRUE_MIN : DBL_TRUE_MIN);
    if (!is_whole(element)) paths->error_bound = (paths->vertices + 2.0) * rounding / s->weights.scale;
    return STARSOLVE_OK;
  }
  return tiles_halted(&s->run) ? STARSOLVE_OK : BAD_INPUT(error, "the distances are too large for double precision");
}

static starsolve_code solve(Solve *s, starsolve_error *error) {
  TRY(weights_survey(&s->run, &s->adjacency, &s->weights, error));
  if (s->method.goal == STARSOLVE_SHORTEST) return find_shortest(s, error);
  /* Widths are only compared, so they are exact, unless a large integer was rounded to a double. */
  const bool narrow = s->weights.whole && s->weights.magnitude < INT32_MAX, widest = s->method.goal == STARSOLVE_WIDEST;
  if (widest && s->weights.magnitude >= 0x1p53) s->paths->error_bound = s->weights.magnitude * DBL_EPSILON;
  if (!narrow || !widest) s->weights = (Weights){.scale = 1};
  if (!widest) return close_as(s, STARSOLVE_BITS, &(Tally){0}, error);
  return close_as(s, narrow ? STARSOLVE_INT32 : STARSOLVE_FLOAT64, &(Tally){0}, error);
}

starsolve_code starsolve_paths_solve(const starsolve_graph *graph, const starsolve_path_method *method,
                                     const starsolve_tile_options *options, starsolve_paths *paths,
                                     starsolve_error *error) {
  Solve s = {.paths = paths};
  if (method) s.method = *method;
  const starsolve_paths blank = {.goal = s.method.goal, .vertices = graph->vertices};
  *paths = blank;
  if ((unsigned)blank.goal > STARSOLVE_REACHABLE) return BAD_INPUT(error, "there is no such goal");
  TRY(graph_check(graph, error));
  const starsolve_element narrowest = blank.goal == STARSOLVE_REACHABLE ? STARSOLVE_BITS : STARSOLVE_INT32;
  TRY(plan_matrix(paths, narrowest, &(Block){0}, error));
  starsolve_code code = adjacency_build(graph, graph->undirected, &s.adjacency, error);
  if (!code) code = order_vertices(graph, &s.positions, error);
  if (!code)
    code = tiles_open(
        &s.run, options,
        kleene_workload((Pattern){graph, s.positions}, semiring_for(blank.goal, narrowest), element_size(narrowest)),
        error);
  starsolve_tile_report report = {0};
  if (!code) code = tiles_close(&s.run, solve(&s, error), &report, error);
  adjacency_free(&s.adjacency);
  free(s.positions);
  arena_free(&s.memory);
  if (code || report.stopped) {
    starsolve_paths_free(paths);
    *paths = blank;
  }
  paths->report = report;
  return code;
}

void starsolve_paths_free(starsolve_paths *paths) {
  memory_unmap(paths->values);
  starsolve_route_free(&paths->negative_cycle);
  starsolve_tile_report_free(&paths->report);
  *paths = (starsolve_paths){0};
}
