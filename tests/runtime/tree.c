/* The tree policy on four CPU workers of a made-up machine: 0 and 1 share one package, 2 and 3 another. */
#include <stdatomic.h>

#include "base/random.h"
#include "tests/runtime/harness.h"
#include "tests/runtime/stage.h"

enum { WORKERS = 4, EVERYONE = (1 << WORKERS) - 1 };

static void start(void) {
  set_variable("HWLOC_SYNTHETIC", "package:2 core:2 pu:1");
  set_variable("STARPU_WORKERS_NOBIND", "1");
  set_variable("STARPU_WORKERS_GETBIND", "0");
  set_variable("STARPU_NCPU", "4");
  set_variable("STARPU_NCUDA", "0");
  acquire((RuntimeRequest){0});
}

static void start_held(void) {
  start();
  stage_hold_all();
}

static void require_order(const int *priorities, int count) {
  REQUIRE(stage_run_count() == count);
  for (int i = 0; i < count; i++) REQUIRE(stage_run(i).priority == priorities[i]);
  stage_release_all();
  finish();
}

static void a_worker_takes_its_own_deepest_first(void) {
  start_held();
  stage_offer(1, ANY_WORKER, 9);
  stage_offer(0, ANY_WORKER, 2);
  stage_offer(0, ANY_WORKER, 1);
  stage_offer(0, ANY_WORKER, 3);
  stage_advance(0, 4);
  require_order((int[]){1, 2, 3, 9}, 4);
}

static void a_thief_takes_the_shallower_half(void) {
  start_held();
  for (int priority = 1; priority <= 6; priority++) stage_offer(0, ANY_WORKER, priority);
  stage_advance(1, 1);
  stage_offer(0, ANY_WORKER, 7);
  stage_advance(0, 4); /* 4 and 5 went with 6 */
  stage_advance(1, 2);
  require_order((int[]){6, 1, 2, 3, 7, 4, 5}, 7);
}

static void a_thief_tries_the_nearest_first(void) {
  start_held();
  stage_offer(0, ANY_WORKER, 8);
  stage_offer(1, ANY_WORKER, 9);
  stage_offer(2, ANY_WORKER, 1);
  stage_advance(3, 3);
  require_order((int[]){1, 8, 9}, 3);
}

static void a_thief_skips_what_it_may_not_run(void) {
  start_held();
  stage_offer(0, 1U << 0, 9);
  stage_offer(0, 1U << 0 | 1U << 2, 8);
  stage_offer(0, ANY_WORKER, 1);
  stage_advance(1, 1);
  stage_advance(2, 1);
  stage_advance(0, 1);
  require_order((int[]){1, 8, 9}, 3);
}

static void parcels_spread_over_the_hungry(void) {
  start_held();
  stage_offer(0, 1U << 2 | 1U << 3, 1);
  stage_offer(0, 1U << 2 | 1U << 3, 2);
  stage_advance(3, 1);
  stage_advance(2, 1);
  require_order((int[]){2, 1}, 2);
}

static void neither_queue_starves_the_other(void) {
  start_held();
  for (int i = 0; i < 3; i++) {
    stage_offer(0, 1U << 0, 0);
    stage_offer(0, ANY_WORKER, -1);
  }
  stage_advance(0, 6);
  require_order((int[]){-1, 0, -1, 0, -1, 0}, 6);
}

enum { TREE_DEPTH = 12, NODES = 1 << (TREE_DEPTH + 1) };
static atomic_int visits[NODES];

/* A third each: free, pinned, and for a random set of workers. */
static uint32_t workers_for(ptrdiff_t node) {
  uint64_t state = (uint64_t)node;
  if (node % 3 == 0) return EVERYONE;
  return node % 3 == 1 ? 1U << random_below(&state, WORKERS) : 1U + (uint32_t)random_below(&state, EVERYONE);
}

static void visit(void *counter) {
  ptrdiff_t node = (atomic_int *)counter - visits;
  visits[node]++;
  REQUIRE(node == 1 || workers_for(node) >> starpu_worker_get_id() & 1);
  int height = starpu_task_get_current()->priority;
  for (ptrdiff_t child = 2 * node; height > 0 && child <= 2 * node + 1; child++)
    REQUIRE(starpu_task_submit(stage_task(visit, &visits[child], workers_for(child), height - 1)) == 0);
}

static void every_task_runs_once_where_it_may(void) {
  start();
  REQUIRE(starpu_task_submit(stage_task(visit, &visits[1], ANY_WORKER, TREE_DEPTH)) == 0);
  REQUIRE(starpu_task_wait_for_all() == 0);
  for (int node = 1; node < NODES; node++) REQUIRE(visits[node] == 1);
  finish();
}

int main(void) {
  const Case cases[] = {CASE(a_worker_takes_its_own_deepest_first), CASE(a_thief_takes_the_shallower_half),
                        CASE(a_thief_tries_the_nearest_first),      CASE(a_thief_skips_what_it_may_not_run),
                        CASE(parcels_spread_over_the_hungry),       CASE(neither_queue_starves_the_other),
                        CASE(every_task_runs_once_where_it_may)};
  return RUN_CASES(cases);
}
