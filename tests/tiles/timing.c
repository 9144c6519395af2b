/* Times the library from host memory to host memory, beside one call of the vendor's library on the same matrices.
 * scripts/benchmark-tiled runs it. Each line gives who ran, the tile, the seconds, and a sum over the result. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/support.h"
#include "starsolve/dense.h"
#include "starsolve/paths.h"
#include "tests/tiles/peers.h"

static starsolve_error error;

static void need(starsolve_code code) {
  if (!code) return;
  put(stderr, "%s\n", error.message);
  exit(EXIT_FAILURE);
}

static void print_run(const char *who, int tile, double seconds, double checksum) {
  put(stdout, "%s %d %.4f %.12g\n", who, tile, seconds, checksum);
  need(finish_writing(stdout, &error));
}

static double checksum(const Problem *p) {
  const starsolve_matrix *m = p->routine == PRODUCT ? &p->c : &p->a;
  double sum = 0;
  for (size_t j = 0; j < (size_t)m->columns; j++)
    sum += fabs(m->values[j * (size_t)m->stride + j]) + fabs(m->values[j * (size_t)m->stride + (size_t)m->rows - 1]);
  return sum;
}

static Problem make_problem(Routine routine, int size) {
  Problem p = {.routine = routine, .pivots = calloc((size_t)size, sizeof(int))};
  starsolve_matrix *matrices[] = {&p.a, &p.b, &p.c};
  for (int i = 0; i < (routine == PRODUCT ? 3 : 1); i++) {
    need(starsolve_matrix_allocate(size, size, matrices[i], &error));
    need(starsolve_matrix_randomise(matrices[i], false, (uint64_t)i, &error));
  }
  need(p.pivots ? STARSOLVE_OK : OUT_OF_MEMORY(&error));
  return p;
}

static void refill(const Problem *p) {
  if (p->routine != PRODUCT) need(starsolve_matrix_randomise(&p->a, p->routine == CHOLESKY, 0, &error));
  for (size_t j = 0; j < (size_t)p->c.columns; j++) p->c.values[j * (size_t)p->c.stride + j] = 0;
  (void)usleep(100000); /* for the other side's threads to stop spinning */
}

static double time_ours(const Problem *p, starsolve_tile_options *options) {
  refill(p);
  starsolve_tile_report report = {0};
  const double began = clock_seconds();
  if (p->routine == CHOLESKY) need(starsolve_cholesky(&p->a, options, &report, &error));
  if (p->routine == LU) need(starsolve_lu(&p->a, p->pivots, options, &report, &error));
  if (p->routine == PRODUCT) need(starsolve_multiply(&p->a, &p->b, &p->c, options, &report, &error));
  const double seconds = clock_seconds() - began;
  options->tile = report.tile;
  starsolve_tile_report_free(&report);
  return seconds;
}

static void free_problem(Problem *p) {
  starsolve_matrix_free(&p->a);
  starsolve_matrix_free(&p->b);
  starsolve_matrix_free(&p->c);
  free(p->pivots);
}

typedef struct {
  int size;
  starsolve_placement placement;
  bool pinned;
  int peer_runs;
  char **tiles;
} Plan;

static void time_dense(Routine routine, const Plan *plan) {
  const bool gpu = plan->placement != STARSOLVE_ON_CPU;
  Problem p = make_problem(routine, gpu ? 4096 : 256);
  (void)time_ours(&p, &(starsolve_tile_options){.placement = plan->placement}); /* loads the libraries */
  free_problem(&p);
  p = make_problem(routine, plan->size);
  if (plan->pinned) need(peer_pin(&p, &error));
  for (int run = 0; run < plan->peer_runs; run++) {
    double seconds = 0;
    refill(&p);
    need((gpu ? peer_on_gpu : peer_on_cores)(&p, &seconds, &error));
    print_run("peer", 0, seconds, checksum(&p));
  }
  for (char **tile = plan->tiles; *tile; tile++) {
    starsolve_tile_options options = {.tile = whole_number(*tile), .placement = plan->placement};
    const double seconds = time_ours(&p, &options);
    print_run("ours", options.tile, seconds, checksum(&p));
  }
  need(starsolve_shutdown(&error));
  free_problem(&p);
}

static void time_paths(const Plan *plan) {
  starsolve_graph graph;
  need(starsolve_graph_random(plan->size, 1, &graph, &error));
  for (char **tile = plan->tiles; *tile; tile++) {
    const starsolve_tile_options options = {.tile = whole_number(*tile), .placement = plan->placement};
    starsolve_paths paths;
    const double began = clock_seconds();
    need(starsolve_paths_solve(&graph, NULL, &options, &paths, &error));
    const double sum = strtod(paths.distance_sum.text, NULL);
    print_run("ours", paths.report.tile, clock_seconds() - began, sum);
    print_run("closure", paths.report.tile, paths.report.graph_seconds, sum);
    starsolve_paths_free(&paths);
  }
  starsolve_graph_free(&graph);
  need(starsolve_shutdown(&error));
}

static int position(const char *word, const char *const *words) {
  for (int i = 0; words[i]; i++)
    if (strcmp(word, words[i]) == 0) return i;
  return -1;
}

int main(int argc, char **argv) {
  enum { PATHS = PRODUCT + 1, KERNELS };
  const int what =
      argc > 2 ? position(argv[1], (const char *[]){"cholesky", "lu", "multiply", "paths", "kernels", NULL}) : -1;
  if (what == KERNELS) {
    need(time_semirings(whole_number(argv[2]), &error));
    return EXIT_SUCCESS;
  }
  const int placement = argc > 6 ? position(argv[3], (const char *[]){"auto", "cpu", "gpu", "all", NULL}) : -1;
  if (what < 0 || placement < 0) {
    put(stderr,
        "usage: timing cholesky|lu|multiply|paths N auto|cpu|gpu|all pinned|pageable PEER_RUNS TILE...\n"
        "       timing kernels N\n");
    return EXIT_FAILURE;
  }
  const Plan plan = {whole_number(argv[2]), (starsolve_placement)placement, strcmp(argv[4], "pinned") == 0,
                     whole_number(argv[5]), argv + 6};
  if (what == PATHS)
    time_paths(&plan);
  else
    time_dense((Routine)what, &plan);
  return EXIT_SUCCESS;
}
