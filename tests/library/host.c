/* The library inside another program: many solves, from several threads, and on a StarPU or MPI that it has started. */
#include <pthread.h>
#include <starpu.h>
#include <string.h>

#include "config.h"
#include "queens/queens.h"
#include "tests/runtime/harness.h"
#include "tests/search/shops.h"

#ifdef STARSOLVE_MPI
#include <mpi.h>
#endif

typedef struct {
  const starsolve_flowshop *shop;
  int64_t last;
} Watcher;

static void check_incumbent(const starsolve_progress *progress, void *user) {
  Watcher *watcher = user;
  starsolve_error error;
  if (progress->solution)
    REQUIRE(!starsolve_flowshop_check(watcher->shop, progress->solution, &watcher->last, NULL, &error));
  REQUIRE(watcher->last == progress->best);
}

static void solve_shops(int count, uint64_t seed) {
  for (int i = 0; i < count; i++) {
    const starsolve_flowshop shop = random_shop(6, 4, TIMES_UNIFORM, &seed);
    Watcher watcher = {&shop, STARSOLVE_NONE};
    starsolve_options options = starsolve_default_options();
    options.on_progress = check_incumbent;
    options.user = &watcher;
    starsolve_result result = must_solve(&shop, (starsolve_flowshop_method){0}, options);
    REQUIRE(watcher.last == result.cost);
    REQUIRE(result.status == STARSOLVE_OPTIMAL && result.cost == brute_force(&shop).makespan);
    starsolve_result_free(&result);
    free((void *)shop.times);
  }
}

static starsolve_result solve_queens(int size, const starsolve_options *options) {
  queens_model model;
  const starsolve_task task = queens_task(size, false, &model);
  starsolve_result result;
  starsolve_error error;
  REQUIRE(starsolve_solve(&queens_problem, &task, options, &result, &error) == STARSOLVE_OK);
  return result;
}

static void *solve_both(void *unused) {
  solve_shops(5, 1);
  starsolve_result result = solve_queens(12, NULL);
  REQUIRE(result.solutions && strcmp(result.solutions, "14200") == 0);
  starsolve_result_free(&result);
  return unused;
}

static void shut_down(void) {
  starsolve_error error;
  REQUIRE(starsolve_shutdown(&error) == STARSOLVE_OK);
}

static void solves_many_times_and_after_a_shutdown(void) {
  for (uint64_t round = 0; round < 2; round++) {
    solve_shops(50, round);
    shut_down();
  }
}

static void solves_from_several_threads(void) {
  pthread_t threads[3];
  for (int i = 0; i < 3; i++) REQUIRE(pthread_create(&threads[i], NULL, solve_both, NULL) == 0);
  for (int i = 0; i < 3; i++) REQUIRE(pthread_join(threads[i], NULL) == 0);
  shut_down();
}

static volatile sig_atomic_t cancelled;

static void cancel_at_first_progress(const starsolve_progress *progress, void *user) {
  (void)progress, (void)user;
  cancelled = 1;
}

static void is_cancelled_and_goes_on(void) {
  starsolve_options options = starsolve_default_options();
  options.cancel = &cancelled;
  options.on_progress = cancel_at_first_progress;
  starsolve_result result = solve_queens(QUEENS_MAX_SIZE, &options);
  REQUIRE(result.status == STARSOLVE_STOPPED && !result.solutions);
  starsolve_result_free(&result);
  (void)solve_both(NULL);
  shut_down();
}

static void uses_the_hosts_starpu(void) {
  set_variable("STARPU_SILENT", "1");
  set_variable("HWLOC_PLUGINS_PATH", "none"); /* they leak */
  set_variable("STARPU_NCUDA", "0");
  REQUIRE(starpu_init(NULL) == 0);
  (void)solve_both(NULL);
  shut_down();
  REQUIRE(starpu_is_initialized());
  starpu_shutdown();
}

static void leaves_the_hosts_mpi_alone(void) {
#ifdef STARSOLVE_MPI
  int ended = 1;
  set_variable("OMPI_MCA_ess_singleton_isolated", "1"); /* else a daemon outlives the case */
  REQUIRE(MPI_Init(NULL, NULL) == MPI_SUCCESS);
  (void)solve_both(NULL);
  shut_down();
  REQUIRE(MPI_Finalized(&ended) == MPI_SUCCESS && !ended && MPI_Finalize() == MPI_SUCCESS);
#else
  skip_case("this build has no MPI");
#endif
}

int main(void) {
  static const Case cases[] = {CASE(solves_many_times_and_after_a_shutdown), CASE(solves_from_several_threads),
                               CASE(is_cancelled_and_goes_on), CASE(uses_the_hosts_starpu),
                               CASE(leaves_the_hosts_mpi_alone)};
  return RUN_CASES(cases);
}
