/* starsolve paths */
#include "starsolve/paths.h"

#include <inttypes.h>
#include <math.h>

#include "cli/tiled.h"

typedef struct {
  TiledJob *job;
  starsolve_graph graph;
  int from, to;
  starsolve_paths paths;
  starsolve_route route;
} Query;

static starsolve_code find_vertex(const Query *q, const char *option, const char *name, int *vertex,
                                  starsolve_error *error) {
  *vertex = name ? starsolve_graph_find(&q->graph, name) : 0;
  if (*vertex >= 0) return STARSOLVE_OK;
  return BAD_INPUT(error, "--%s: there is no vertex '%.200s'; the first is '%.200s'", option, name,
                   q->graph.names ? q->graph.names[0] : "1");
}

static starsolve_code read_query(Query *q, starsolve_error *error) {
  const Settings *s = q->job->settings;
  if (!s->paths_from != !s->paths_to) return BAD_INPUT(error, "a route needs both --from and --to");
  if (s->paths_output && format_of_path(s->paths_output) == STARSOLVE_AS_MARKET)
    return BAD_INPUT(error, "--output %s: distances are written as CSV or .npy", s->paths_output);
  TRY(tiled_claim(q->job, "output", s->paths_output, error));
  TRY(tiled_claim(q->job, "names", s->paths_names, error));
  const starsolve_graph_options options = {s->paths_undirected, s->paths_columns, (starsolve_answer)s->paths_header,
                                           (starsolve_answer)s->paths_zeros, (starsolve_decimal_mark)s->tiled_decimal};
  TRY(s->operand_count ? starsolve_graph_read(s->operands[0], &options, &q->graph, error)
                       : starsolve_graph_random((int)s->tiled_random, (uint64_t)s->tiled_seed, &q->graph, error));
  q->graph.undirected |= s->paths_undirected;
  TRY(find_vertex(q, "from", s->paths_from, &q->from, error));
  return find_vertex(q, "to", s->paths_to, &q->to, error);
}

static starsolve_code write_files(const Query *q, starsolve_error *error) {
  const char *path = q->job->settings->paths_output;
  FILE *file = NULL;
  if (path) {
    TRY(open_output(path, &file, error));
    TRY(close_output(path, file, starsolve_paths_write(file, format_of_path(path), &q->graph, &q->paths, error),
                     error));
  }
  path = q->job->settings->paths_names;
  if (!path) return STARSOLVE_OK;
  TRY(open_output(path, &file, error));
  return close_output(path, file, starsolve_graph_write_names(file, &q->graph, error), error);
}

/* Names stay text, also where they are numbers. */
static void tell_route(const Query *q, const char *key, const char *label, const starsolve_route *route) {
  json_t *names = route->count ? json_array() : json_null();
  if (in_words(q->job) && route->count) put(stdout, "%-13s", label);
  for (int i = 0; i < route->count; i++) {
    starsolve_numeral room;
    const char *name = starsolve_graph_name(&q->graph, route->vertices[i], &room);
    names = json_push(names, json_string(name));
    if (in_words(q->job)) put(stdout, "%s%s", name, i + 1 < route->count ? " -> " : "\n");
  }
  record_set(&q->job->record, key, names);
}

static void tell_closure(const Query *q) {
  static const char *const elements[] = {"int32", "int64", "float32", "float64", "bits"};
  TiledJob *job = q->job;
  const starsolve_paths *paths = &q->paths;
  const bool solved = paths->values, summed = solved && paths->goal != STARSOLVE_REACHABLE;
  char pairs[32] = "";
  append(pairs, sizeof pairs, "%" PRIu64, paths->finite_pairs);
  tell_numeral(job, "finite_pairs", "Joined pairs", solved ? pairs : NULL);
  tell_numeral(job, "distance_sum", "Their sum", summed ? paths->distance_sum.text : NULL);
  tell_real(job, "error_bound", NULL, 3, solved ? 1.01 * paths->error_bound : NAN); /* never rounded down */
  record_merge(&job->record, json_pack("{ss?}", "element", solved ? elements[paths->element] : NULL));
  if (!solved) return;
  if (paths->error_bound == 0 && in_words(job)) report_line("Arithmetic", "%s, exact", elements[paths->element]);
  if (paths->error_bound > 0 && in_words(job))
    report_line("Arithmetic", "%s, rounded: each distance is within %.2g", elements[paths->element],
                paths->error_bound);
  if (paths->error_bound > 0 && job->silent)
    put(stderr, "starsolve: the distances are rounded; each is within %.2g\n", paths->error_bound);
}

static starsolve_code report(const Query *q, starsolve_error *error) {
  static const char *const measures[] = {"Length", "Width", "Arcs"};
  TiledJob *job = q->job;
  const starsolve_route *cycle = &q->paths.negative_cycle;
  tell_status(job, cycle->count ? "negative-cycle" : "solved", &q->paths.report);
  tell_whole(job, "vertices", "Vertices", q->graph.vertices);
  if (!q->graph.matrix) tell_whole(job, "arcs", q->graph.undirected ? "Edges" : "Arcs", (int64_t)q->graph.arc_count);
  if (q->graph.matrix) tell_numeral(job, "arcs", NULL, NULL);
  tell_closure(q);
  tell_route(q, "cycle", "Cycle", cycle);
  tell_numeral(job, "cycle_length", "Length", cycle->count ? cycle->length.text : NULL);
  if (job->settings->paths_from) {
    if (in_words(job) && q->paths.values && !q->route.count) report_line("Route", "none");
    tell_route(q, "route", "Route", &q->route);
    tell_numeral(job, "route_length", measures[q->paths.goal],
                 q->route.count > (q->paths.goal == STARSOLVE_WIDEST) ? q->route.length.text : NULL);
  }
  return tell_work(job, &q->paths.report, error);
}

static starsolve_code answer(Query *q, starsolve_error *error) {
  const Settings *s = q->job->settings;
  TRY(read_query(q, error));
  TRY(tiled_begin(q->job, error));
  const starsolve_path_method method = {(starsolve_path_goal)s->paths_goal, s->paths_single};
  TRY(tiled_end(q->job, starsolve_paths_solve(&q->graph, &method, &q->job->options, &q->paths, error)));
  if (q->paths.values && s->paths_from)
    TRY(starsolve_paths_route(&q->graph, &q->paths, q->from, q->to, &q->route, error));
  if (q->paths.values) TRY(write_files(q, error));
  return report(q, error);
}

static starsolve_code find_paths(TiledJob *job, starsolve_error *error) {
  Query q = {.job = job};
  const starsolve_code code = answer(&q, error);
  starsolve_route_free(&q.route);
  starsolve_paths_free(&q.paths);
  starsolve_graph_free(&q.graph);
  return code;
}

static starsolve_code run_paths(const Settings *s, starsolve_error *error) {
  return tiled_run(s, 1, find_paths, error);
}

const Command paths_command = {
    .name = "paths",
    .operands = "FILE",
    .max_operands = 1,
    .groups = IN_GROUP(TILED_GRAPH) | IN_GROUP(TILED_PATHS) | TILED_COMMON_GROUPS,
    .summary = "Find the shortest paths between all pairs of vertices",
    .details =
        "FILE, or - for standard input, is DIMACS .gr, Matrix Market, a square .npy, or a list of arcs such as "
        "CSV, with a row for each: two vertices, and a weight unless all are 1. Of parallel arcs the best counts. "
        "Weights may be negative, and a negative cycle is reported.",
    .examples = {{"rome99.gr --output distances.npy", "Write the matrix of distances"},
                 {"flights.csv --from LHR --to SYD", "Give a route"},
                 {"pipes.csv --undirected --find widest --output -", "Print the most that a path can carry"},
                 {"--random 8000 --json", "Time a dense graph"}},
    .run = run_paths,
};
