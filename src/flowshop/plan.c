#include "flowshop/plan.h"

#include "base/error.h"

starsolve_code plan_round(Problem *problem, const starsolve_flowshop_method *method, int64_t limit, Goal goal,
                          bool *changed, starsolve_error *error) {
  (void)limit;
  Shop *shop = problem->model;
  shop->forward = method->branch == STARSOLVE_BRANCH_FORWARD;
  /* A list names every order of identical jobs. */
  *changed |= shop_use_twins(shop, goal != GOAL_LIST);
  if (method->bound == STARSOLVE_BOUND_TWO_MACHINE && !shop->pair_count && !shop_add_pairs(shop))
    return OUT_OF_MEMORY(error);
  return STARSOLVE_OK;
}

void plan_describe(const Shop *shop, char *text, size_t size) {
  (void)snprintf(text, size, "%s bound, branching %s%s", shop->pair_count ? "two-machine" : "one-machine",
                 shop->forward ? "forward" : "on both ends", shop->has_twins ? ", identical jobs in one order" : "");
}
