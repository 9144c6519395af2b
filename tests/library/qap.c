/* Quadratic assignment against brute force, with asymmetric matrices, diagonals, ties and huge values. */
#include "qap/qap.h"

#include <string.h>

#include "base/random.h"
#include "qap/tabu.h"
#include "tests/library/solving.h"

typedef struct {
  int64_t cost;
  uint64_t count;
} Optimum;

static void permute(const qap_model *model, int *locations, int fixed, Optimum *best) {
  if (fixed == model->size) {
    const int64_t cost = qap_check(model, locations);
    if (cost < best->cost) *best = (Optimum){cost, 0};
    best->count += cost == best->cost;
  }
  for (int i = fixed; i < model->size; i++) {
    const int first = locations[fixed], other = locations[i];
    locations[fixed] = other, locations[i] = first;
    permute(model, locations, fixed + 1, best);
    locations[i] = other, locations[fixed] = first;
  }
}

static void fill(qap_matrix *matrix, int size, int most, uint64_t *seed) {
  const bool symmetric = random_below(seed, 2);
  for (int i = 0; i < size; i++)
    for (int k = 0; k < size; k++)
      matrix->values[i][k] = symmetric && k < i ? matrix->values[k][i] : (uint32_t)random_below(seed, most);
}

static starsolve_task random_task(qap_model *model, int size, uint64_t *seed) {
  static const int ranges[][2] = {{2, 3}, {100, 100}, {INT32_MAX, 2000}, {2000, INT32_MAX}};
  const int *range = ranges[random_below(seed, 4)];
  memset(model, 0, sizeof *model);
  model->size = size;
  fill(&model->flow, size, range[0], seed);
  fill(&model->distance, size, range[1], seed);
  starsolve_task task;
  starsolve_error error;
  REQUIRE(qap_task(model, &task, &error) == STARSOLVE_OK);
  return task;
}

static void matches_brute_force(qap_model *model) {
  uint64_t seed = 1;
  for (int trial = 0; trial < 64; trial++) {
    starsolve_task task = random_task(model, 1 + trial / 8, &seed);
    task.pipeline = pipeline_for(trial);
    Optimum best = {STARSOLVE_NONE, 0};
    permute(model, (int[]){0, 1, 2, 3, 4, 5, 6, 7}, 0, &best);
    starsolve_options options = starsolve_default_options();
    options.all = true;
    if (trial % 4 < 2) options.below = task.ceiling; /* keeps the tabu search out */
    starsolve_result result = must_solve(&qap_problem, task, options);
    REQUIRE(result.status == STARSOLVE_OPTIMAL && result.cost == best.cost && solution_count(&result) == best.count);
    starsolve_result_free(&result);
  }
}

/* The bound's buffers are full at the largest sizes, where a dive must still end in a solution that checks. */
static void dives_at_the_largest_sizes(qap_model *model) {
  uint64_t seed = 2;
  for (int size = QAP_MAX_GPU_SIZE; size <= QAP_MAX_SIZE; size *= 2) {
    const starsolve_task task = random_task(model, size, &seed);
    qap_state state = {0};
    int locations[QAP_MAX_SIZE];
    int64_t highest = 0;
    qap_root(model, &state);
    for (int depth = 0; depth < size; depth++) {
      starsolve_children children = {0};
      const int64_t bound = qap_expand(model, &state, task.ceiling, &children);
      highest = bound > highest ? bound : highest;
      REQUIRE(children.set);
      const int move = children.first + starsolve_lowest(children.set);
      locations[qap_facility_of(move)] = qap_location_of(move);
      qap_branch(model, &state, move);
    }
    REQUIRE(qap_cost(model, &state) == qap_check(model, locations) && highest == state.cost);
  }
}

static void check_report(void *model, const int *solution, int64_t cost, const char *finder) {
  REQUIRE(cost == qap_check(model, solution) && strcmp(finder, "tabu") == 0);
}

static void tabu_keeps_its_costs_true(qap_model *model) {
  static Tabu tabu;
  uint64_t seed = 3;
  for (int size = 2; size <= QAP_MAX_SIZE; size *= 2) {
    (void)random_task(model, size, &seed);
    memset(&tabu, 0, sizeof tabu);
    const starsolve_attempt attempt = {&tabu, seed, 0.001, NULL, STARSOLVE_NONE, -1, check_report, model};
    while (tabu.step < 200) tabu_search(model, &attempt);
    REQUIRE(tabu.cost == qap_check(model, tabu.locations));
  }
}

int main(void) {
  static qap_model model;
  matches_brute_force(&model);
  dives_at_the_largest_sizes(&model);
  tabu_keeps_its_costs_true(&model);
  return must_shut_down();
}
