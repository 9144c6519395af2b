/* Places two junctions so that the roads among four towns are shortest, by ADMM with an operator of its own. */
#include <starsolve/admm.h>
#include <stdio.h>

STARSOLVE_ADMM_DECLARE_KERNELS(road);

static const starsolve_admm_kind road = {.name = "road",
#ifdef WITH_CUDA
                                         .cuda = &road_cuda,
#endif
                                         .cpu = &road_cpu,
                                         .parameters = 1};

int main(void) {
  /* Point i has the variables 2i and 2i + 1. The towns are 0 to 3, at the corners of a square; boxes hold them there.
   */
  static const int towns[] = {0, 1, 2, 3, 4, 5, 6, 7};
  static const double corners[] = {0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 0, 0, 1, 1, 1, 1};
  static const int ends[] = {0, 1, 8, 9, 2, 3, 8, 9, 8, 9, 10, 11, 4, 5, 10, 11, 6, 7, 10, 11};
  static const double price = 1;
  const starsolve_admm_group groups[] = {
      {.kind = starsolve_admm_kind_of(STARSOLVE_ADMM_BOX), .count = 8, .variables = towns, .parameters = corners},
      {.kind = &road, .count = 5, .variables = ends, .parameters = &price, .same_parameters = true}};
  const starsolve_admm_graph graph = {.variables = 12, .group_count = 2, .groups = groups};

  starsolve_admm_result result;
  starsolve_error error;
  if (starsolve_admm_solve(&graph, NULL, &result, &error)) {
    fprintf(stderr, "%s\n", error.message);
    return 1;
  }
  const double *z = result.point.values;
  printf("%s: junctions at (%.4f, %.4f) and (%.4f, %.4f)\n",
         result.status == STARSOLVE_ADMM_SOLVED ? "solved" : "not solved", z[8], z[9], z[10], z[11]);
  starsolve_admm_result_free(&result);
  return (int)starsolve_shutdown(&error);
}
