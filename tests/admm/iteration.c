/* The fused passes against the textbook's, in one block and in several. An argument is the GPUs' share. */
#include <starpu.h>
#include <stdlib.h>

#include "admm/plan.h"
#include "tests/admm/graphs.h"

/* A tenth of the factors cost a hundred times the rest. */
static void check_balance(uint64_t *seed) {
  enum { COUNT = 100000 };
  starsolve_admm_group group = random_group(seed, STARSOLVE_ADMM_L1, COUNT, 1, 0);
  double *costs = scratch(COUNT, sizeof(double)), total = 0;
  for (int i = 0; i < COUNT; i++) total += costs[i] = i < COUNT / 10 ? 100 : 1;
  group.costs = costs;
  const starsolve_admm_options options = {.restarts = 1};
  AdmmPlan plan = {.graph = &(starsolve_admm_graph){COUNT, 1, &group}, .options = &options};
  starsolve_error error;
  REQUIRE(admm_plan_cut(&plan, &error) == STARSOLVE_OK && (plan.part_count > 1) == (starpu_cpu_worker_get_count() > 1));
  for (const Part *part = plan.parts; part < plan.parts + plan.part_count; part++) {
    double cost = 0;
    for (int i = 0; i < part->block.slices->shape.count; i++) cost += costs[part->block.slices->first + i];
    REQUIRE(fabs(cost - total / plan.part_count) <= 100);
  }
  admm_plan_free(&plan);
}

int main(int argc, char **argv) {
  const double gpu_share = argc > 1 ? strtod(argv[1], NULL) : -1;
  uint64_t seed = 2;
  starsolve_admm_group groups[KINDS + 1];
  static const int sizes[] = {100, 700, 15000};
  int blocks = 0;
  for (int i = 0; i < COUNT_OF(sizes); i++) {
    const starsolve_admm_graph graph = random_graph(&seed, sizes[i], groups);
    blocks = check_iterations(&seed, &graph, gpu_share);
  }
  REQUIRE(blocks > 1 || starpu_cpu_worker_get_count() < 2 || gpu_share == 1);
  check_balance(&seed);
  return finish_tests();
}
