/* The tiled solvers on the cores, through the library. With the argument "gpu", on a real GPU instead. */
#include <string.h>

#include "kernels/lanes/variants.h"
#include "starsolve/dense.h"
#include "starsolve/flowshop.h"
#include "starsolve/paths.h"
#include "tests/tiles/cases.h"

static starsolve_tile_options tiles_of(int tile) {
  return (starsolve_tile_options){.tile = tile, .placement = STARSOLVE_ON_CPU};
}

static void use_cores(const char *count) {
  set_variable("STARPU_NCPU", count);
  set_variable("STARPU_NCUDA", "0");
}

static void shut_down(void) { SUCCEEDS(starsolve_shutdown(&last_error)); }

static void paths_match_floyd_warshall(void) {
  use_cores("2");
  check_paths(1, 1, tiles_of(0));
  check_paths(2, 1, tiles_of(0));
  check_paths(64, 0, tiles_of(0));
  check_paths(65, 20, tiles_of(64));
  check_paths(300, 1.2, tiles_of(64));
  check_long_paths(tiles_of(0));
  check_negative_cycles(tiles_of(0));
  shut_down();
}

static void every_instruction_set_agrees(void) {
  use_cores("1");
  Isa best = ISA_PORTABLE;
  SUCCEEDS(isa_choose(&best, &last_error));
  for (Isa isa = ISA_PORTABLE; isa <= best; isa++) {
    set_variable("STARSOLVE_ISA", isa_name(isa));
    check_paths(130, 2, tiles_of(128));
  }
  shut_down();
}

static void dense_results_match_plain_loops(void) {
  use_cores("2");
  check_dense(1, tiles_of(0));
  check_dense(7, tiles_of(1));
  check_dense(64, tiles_of(32));
  check_dense(149, tiles_of(40));
  check_dense(301, tiles_of(0));
  check_dense_refusals(tiles_of(32));
  check_growth(tiles_of(48));
  shut_down();
}

static void note_progress(double fraction, void *cancel) {
  REQUIRE(fraction >= 0 && fraction <= 1);
  *(volatile sig_atomic_t *)cancel = 1;
}

/* The 300,000 tasks last well past the first report of progress. */
static void a_stop_leaves_no_result(void) {
  use_cores("1");
  static volatile sig_atomic_t cancel;
  starsolve_tile_options options = {
      .tile = 4, .cancel = &cancel, .on_progress = note_progress, .user = (void *)&cancel};
  starsolve_matrix a;
  starsolve_system system;
  SUCCEEDS(starsolve_matrix_allocate(600, 600, &a, &last_error));
  SUCCEEDS(starsolve_matrix_randomise(&a, true, 1, &last_error));
  SUCCEEDS(starsolve_system_solve(STARSOLVE_CHOLESKY, &a, NULL, &options, &system, &last_error));
  REQUIRE(cancel && system.report.stopped && !system.factor.values);
  starsolve_system_free(&system);
  starsolve_matrix_free(&a);
  starsolve_graph graph;
  starsolve_paths paths;
  SUCCEEDS(starsolve_graph_random(500, 1, &graph, &last_error));
  SUCCEEDS(starsolve_paths_solve(&graph, NULL, &(starsolve_tile_options){.time_limit = 1e-9}, &paths, &last_error));
  REQUIRE(paths.report.stopped && !paths.values && !paths.finite_pairs);
  starsolve_paths_free(&paths);
  starsolve_graph_free(&graph);
  shut_down();
}

static void each_solver_gets_its_policy(void) {
  use_cores("2");
  const starsolve_graph graph = {.vertices = 3};
  const starsolve_flowshop shop = {2, 2, (const uint32_t[]){1, 2, 3, 4}};
  const starsolve_options options = starsolve_default_options();
  for (int round = 0; round < 2; round++) {
    starsolve_paths paths;
    starsolve_result result;
    SUCCEEDS(starsolve_paths_solve(&graph, NULL, NULL, &paths, &last_error));
    REQUIRE(strcmp(paths.report.usage.scheduler, "prio") == 0 && paths.report.usage.worker_count == 2);
    REQUIRE(paths.report.usage.workers[0].tasks + paths.report.usage.workers[1].tasks == 1);
    SUCCEEDS(starsolve_flowshop_solve(&shop, NULL, &options, &result, &last_error));
    REQUIRE(strcmp(result.scheduler, "tree") == 0 && result.cost == 8);
    starsolve_paths_free(&paths);
    starsolve_result_free(&result);
  }
  shut_down();
}

static void misuse_is_refused(void) {
  use_cores("1");
  starsolve_paths paths;
  starsolve_arc arc = {0, 2, 1};
  starsolve_graph graph = {.vertices = 2, .arc_count = 1, .arcs = &arc};
  REFUSED(starsolve_paths_solve(&graph, NULL, NULL, &paths, &last_error), "from 0 to 2");
  arc = (starsolve_arc){1, 0, __builtin_nan("")};
  REFUSED(starsolve_paths_solve(&graph, NULL, NULL, &paths, &last_error), "from vertex 2");
  arc.weight = 1e308;
  REFUSED(starsolve_paths_solve(&graph, NULL, NULL, &paths, &last_error), "too large");
  graph.vertices = 2000000000;
  REFUSED(starsolve_paths_solve(&graph, NULL, NULL, &paths, &last_error), "needs 16 EB");
  const starsolve_matrix wide = {1, 2, 1, (double[]){1, 2}};
  REFUSED(starsolve_cholesky(&wide, NULL, NULL, &last_error), "must be square");
  REFUSED(starsolve_multiply(&wide, &wide, &wide, NULL, NULL, &last_error), "as many columns");
  shut_down();
}

static void on_a_gpu(void) {
  const starsolve_tile_options small = {.tile = 64, .placement = STARSOLVE_ON_GPU},
                               own = {.placement = STARSOLVE_ON_GPU};
  check_paths(1, 1, own);
  check_paths(200, 3, own);
  check_paths(300, 1.2, small);
  check_long_paths((starsolve_tile_options){.tile = 448, .placement = STARSOLVE_ON_GPU});
  check_dense(1, own);
  check_dense(301, own);
  check_dense(149, small);
  check_dense(203, (starsolve_tile_options){.tile = 31, .placement = STARSOLVE_ON_ALL});
  check_dense_refusals(small);
  check_growth(small);
  shut_down();
}

int main(int argc, char **argv) {
  static const Case cases[] = {CASE(paths_match_floyd_warshall),      CASE(every_instruction_set_agrees),
                               CASE(dense_results_match_plain_loops), CASE(a_stop_leaves_no_result),
                               CASE(each_solver_gets_its_policy),     CASE(misuse_is_refused)};
  if (argc < 2 || strcmp(argv[1], "gpu") != 0) return RUN_CASES(cases);
  on_a_gpu();
  return 0;
}
