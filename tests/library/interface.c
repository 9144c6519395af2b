/* The problem interface against brute force, in both pipelines, and what it refuses. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/random.h"
#include "config.h"
#include "tests/library/solving.h"
#include "tests/library/subsets.h"

STARSOLVE_DECLARE_KERNELS(subsets);

static const starsolve_problem SUBSETS = {.name = "subsets",
#ifdef STARSOLVE_CUDA
                                          .cuda = &subsets_cuda,
#endif
                                          .cpu = &subsets_cpu};

/* Of the solutions under a limit. */
typedef struct {
  int64_t best;
  uint64_t weight, paths, nodes;
} Census;

static void enumerate(const subsets_model *model, int64_t limit, subsets_state sack, Census *census) {
  census->nodes++;
  if (sack.price >= limit) return;
  const int64_t cost = sack.price + model->fine * (sack.size < model->wanted ? model->wanted - sack.size : 0);
  if (sack.size >= model->needed && cost < limit) {
    census->best = cost < census->best ? cost : census->best;
    census->weight += sack.count % 2 ? 8589934593U : 1;
    census->paths++;
  }
  for (int i = sack.next; sack.count < model->most && i < model->items && i < sack.next + 64; i++)
    enumerate(model, limit,
              (subsets_state){sack.price + model->prices[i], sack.size + model->sizes[i], sack.count + 1, i + 1},
              census);
}

static Census brute_force(const subsets_model *model, int64_t limit) {
  Census census = {.best = STARSOLVE_NONE};
  enumerate(model, limit, (subsets_state){0}, &census);
  return census;
}

/* Some have costs beyond 32 bits, some no solution, and some an optimum at the root. */
static subsets_model random_model(int items, int most, uint64_t *seed) {
  const int64_t scale = random_below(seed, 3) ? 1 : INT64_C(1) << 40;
  subsets_model model = {.items = items, .most = most};
  model.needed = random_below(seed, 3) ? random_below(seed, 9 * most) : 0;
  model.wanted = random_below(seed, 9 * most);
  model.fine = scale * random_below(seed, 4);
  for (int i = 0; i < items; i++) {
    model.prices[i] = scale * (1 + random_below(seed, 9));
    model.sizes[i] = random_below(seed, 9);
  }
  return model;
}

static void count_path(const int *solution, void *user) {
  (void)solution;
  ++*(uint64_t *)user;
}

static void check_best(const subsets_model *model, starsolve_task task) {
  const int64_t best = brute_force(model, STARSOLVE_NONE).best;
  starsolve_options options = starsolve_default_options();
  options.all = true;
  starsolve_result result = must_solve(&SUBSETS, task, options);
  REQUIRE(result.cost == best && result.lower_bound == best);
  REQUIRE(result.status == (best == STARSOLVE_NONE ? STARSOLVE_NONE_BELOW : STARSOLVE_OPTIMAL));
  REQUIRE(best == STARSOLVE_NONE ? !result.solution : solution_count(&result) == brute_force(model, best + 1).weight);
  starsolve_result_free(&result);
  if (best == STARSOLVE_NONE) return;
  options.below = best;
  result = must_solve(&SUBSETS, task, options);
  REQUIRE(result.status == STARSOLVE_NONE_BELOW && result.nodes == brute_force(model, best).nodes);
  starsolve_result_free(&result);
}

static void check_count(const subsets_model *model, starsolve_task task, int64_t below, bool listing) {
  const Census census = brute_force(model, below);
  uint64_t paths = 0;
  starsolve_options options = starsolve_default_options();
  options.below = below;
  options.on_solution = listing ? count_path : NULL;
  options.user = &paths;
  task.count = true;
  starsolve_result result = must_solve(&SUBSETS, task, options);
  REQUIRE(result.status == STARSOLVE_OPTIMAL && !result.solution);
  REQUIRE(solution_count(&result) == census.weight && result.nodes == census.nodes);
  REQUIRE(paths == (listing ? census.paths : 0));
  starsolve_result_free(&result);
}

static void matches_brute_force(void) {
  uint64_t seed = 1;
  for (int trial = 0; trial < 24; trial++) {
    const bool wide = trial % 6 < 2;
    const subsets_model model =
        random_model(wide ? SUBSETS_ITEMS : 1 + random_below(&seed, 14), wide ? 3 : 1 + random_below(&seed, 12), &seed);
    const starsolve_task task = {.model = &model, .depth = model.most, .pipeline = pipeline_for(trial)};
    check_best(&model, task);
    check_count(&model, task, STARSOLVE_NONE, trial < 2);
    check_count(&model, task, 3 * model.prices[0], true);
  }
}

/* A split visits some nodes on the host, and those may be solutions too. */
static void splits_and_resumes_a_count(void) {
  uint64_t seed = 2;
  subsets_model model = random_model(22, 11, &seed);
  model.needed = 0;
  const Census census = brute_force(&model, STARSOLVE_NONE);
  starsolve_task task = {.model = &model, .depth = model.most, .count = true};
  char folder[] = "/tmp/starsolve-XXXXXX", whole[64], parts[2][64];
  REQUIRE(mkdtemp(folder));
  (void)snprintf(whole, sizeof whole, "%s/save", folder);
  starsolve_options options = starsolve_default_options();
  options.checkpoint = whole;
  options.split = 2;
  starsolve_result result = must_solve(&SUBSETS, task, options);
  options.split = 0;
  for (int part = 0, runs = 0; part < 2; part += result.part_done, runs++) {
    (void)snprintf(parts[part], sizeof parts[part], "%s/save.%d", folder, part + 1);
    options.checkpoint = parts[part];
    options.time_limit = 0.001 * runs * runs;
    task.pipeline = pipeline_for(runs);
    starsolve_result_free(&result);
    result = must_solve(&SUBSETS, task, options);
    REQUIRE(result.status == STARSOLVE_STOPPED && !result.solutions && runs < 100);
  }
  starsolve_result_free(&result);
  options.checkpoint = whole;
  options.merge = (const char *[]){parts[0], parts[1]};
  options.merge_count = 2;
  result = must_solve(&SUBSETS, task, options);
  REQUIRE(solution_count(&result) == census.weight && result.nodes == census.nodes);
  starsolve_result_free(&result);
  REQUIRE(!unlink(whole) && !unlink(parts[0]) && !unlink(parts[1]) && !rmdir(folder));
}

static void fails(const starsolve_problem *problem, starsolve_task task, const int *start, starsolve_code code,
                  const char *text) {
  starsolve_options options = starsolve_default_options();
  options.start = start;
  starsolve_result result;
  starsolve_error error = {""};
  if (starsolve_solve(problem, &task, &options, &result, &error) != code || !strstr(error.message, text))
    fail_at(__FILE__, __LINE__, text);
}

static int64_t wrong_check(const void *model, const int *solution) {
  (void)model, (void)solution;
  return 77;
}

static void finds_nothing(const void *model, const starsolve_attempt *attempt) { (void)model, (void)attempt; }

static const subsets_model THREE_OF_FOUR = {
    .items = 4, .most = 3, .needed = 3, .prices = {4, 1, 2, 3}, .sizes = {1, 1, 1, 1}};

static void refuses_broken_rules(void) {
  const starsolve_task task = {.model = &THREE_OF_FOUR, .depth = 3};
  fails(&(starsolve_problem){.name = "a name that is too long"}, task, NULL, STARSOLVE_BAD_INPUT, "needs a name");
  fails(&(starsolve_problem){.name = "bare"}, task, NULL, STARSOLVE_BAD_INPUT, "no kernels");
  fails(&(starsolve_problem){.name = "twice", .cpu = &subsets_cpu, .cuda = &subsets_cpu}, task, NULL,
        STARSOLVE_BAD_INPUT, "mixed up");
  fails(&SUBSETS, (starsolve_task){.depth = 3}, NULL, STARSOLVE_BAD_INPUT, "no model");
  fails(&SUBSETS, (starsolve_task){.model = &THREE_OF_FOUR}, NULL, STARSOLVE_BAD_INPUT, "the depth is 0");
  fails(&SUBSETS, task, (int[]){2, 1, 3}, STARSOLVE_BAD_INPUT, "not a solution");
  fails(&SUBSETS, task, (int[]){0, 1, -1}, STARSOLVE_BAD_INPUT, "not a solution");
  starsolve_problem doubted = SUBSETS;
  doubted.check = wrong_check;
  subsets_model negative = THREE_OF_FOUR;
  negative.prices[0] = -9;
  for (int trial = 0; trial < 2; trial++) {
    starsolve_task other = {.model = &THREE_OF_FOUR, .depth = 2, .pipeline = pipeline_for(trial)};
    fails(&SUBSETS, other, NULL, STARSOLVE_FAILED, "beyond the task's depth");
    other.depth = 3;
    fails(&doubted, other, NULL, STARSOLVE_FAILED, "for a solution of 77");
    other.model = &negative;
    fails(&SUBSETS, other, NULL, STARSOLVE_FAILED, "negative");
  }
}

static void takes_a_start_and_outlasts_a_barren_heuristic(void) {
  starsolve_problem problem = SUBSETS;
  problem.heuristic = finds_nothing;
  starsolve_options options = starsolve_default_options();
  for (int trial = 0; trial < 4; trial++) {
    const starsolve_task task = {.model = &THREE_OF_FOUR, .depth = 4, .pipeline = pipeline_for(trial)};
    options.start = trial < 2 ? (const int[]){0, 1, 2, -1} : NULL;
    starsolve_result result = must_solve(&problem, task, options);
    REQUIRE(result.cost == 6 && memcmp(result.solution, (int[]){1, 2, 3, -1}, 4 * sizeof(int)) == 0);
    starsolve_result_free(&result);
  }
}

int main(void) {
  matches_brute_force();
  splits_and_resumes_a_count();
  refuses_broken_rules();
  takes_a_start_and_outlasts_a_barren_heuristic();
  return must_shut_down();
}
