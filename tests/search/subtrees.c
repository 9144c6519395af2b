/* Usage: subtrees [INSTANCE LIMIT SAMPLES]
 * Confirms a proof that is too long to repeat: on random subtrees of its own tree, the tuned kernels must count
 * exactly the nodes of the plain reference search. StarPU's variables choose the devices. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "search/sample.h"
#include "search/search.h"
#include "starsolve/flowshop_io.h"
#include "tests/search/shops.h"

enum { LEAST_NODES = 300, MOST_NODES = 30000, PATIENCE_NODES = 500000 };

typedef struct {
  Move moves[FAMILY_PATH + STARSOLVE_MAX_JOBS];
} Family;

static struct {
  long samples;
  Family root; /* of the subtree that is being checked */
} trial;

static void make_child(const Problem *problem, int64_t limit, const Move *parent, int index, Move *child) {
  const size_t end = FAMILY_PATH + (size_t)parent[FAMILY_DEPTH];
  require(parent[FAMILY_DEPTH] + 1 < problem->depth, "there is a schedule under the limit");
  memmove(child, parent, end * sizeof(Move));
  child[end] = parent[end + (size_t)index];
  child[FAMILY_DEPTH]++;
  require(problem->expand(problem, limit, child), "a node has more children than a family holds");
}

/* Gives up once it has counted more than `most`. */
static uint64_t count_nodes(const Problem *problem, int64_t limit, const Move *family, uint64_t most) {
  uint64_t nodes = 1;
  Family child;
  for (int i = 0; i < family[FAMILY_CHILDREN] && nodes <= most; i++) {
    make_child(problem, limit, family, i, child.moves);
    nodes += count_nodes(problem, limit, child.moves, most - nodes);
  }
  return nodes;
}

/* Descends at random until the subtree looks small enough, and returns whether it still looks worth checking. */
static bool find_subtree(const Problem *problem, int64_t limit, uint64_t *seed, Move *family) {
  family[FAMILY_DEPTH] = 0;
  problem->expand(problem, limit, family);
  for (;;) {
    const double nodes = sample_nodes(problem, family, (Sampling){limit, random_next(seed), 32, 60});
    if (nodes <= MOST_NODES) return nodes >= LEAST_NODES;
    make_child(problem, limit, family, random_below(seed, family[FAMILY_CHILDREN]), family);
  }
}

static bool plant_subtree(const Problem *problem, int64_t limit, Move *family) {
  (void)limit;
  memcpy(family, trial.root.moves, problem_stride(problem) * sizeof(Move));
  return true;
}

/* The linker's --wrap puts this between the flow shop and the search. */
__typeof__(search_solve) __real_search_solve, __wrap_search_solve;

starsolve_code __wrap_search_solve(Problem *problem, const starsolve_options *options, starsolve_result *result,
                                   starsolve_error *error) {
  const int64_t limit = options->below;
  require(limit > problem->lower_bound && !problem->prepare(problem, limit, GOAL_IMPROVE, error), "there is no tree");
  const Problem whole = *problem;
  problem->expand = plant_subtree;
  uint64_t seed = 1, total = 0;
  *result = (starsolve_result){0};
  for (long sample = 0; sample < trial.samples; sample++) {
    /* An estimate can be thousands of times too low. */
    uint64_t expected = UINT64_MAX;
    for (int tries = 0; expected > PATIENCE_NODES; tries++) {
      require(tries < 1000, "the tree is too small to sample");
      if (find_subtree(&whole, limit, &seed, trial.root.moves))
        expected = count_nodes(&whole, limit, trial.root.moves, PATIENCE_NODES);
    }
    starsolve_result_free(result);
    require(!__real_search_solve(problem, options, result, error), "%s", error->message);
    require(result->status == STARSOLVE_NONE_BELOW && result->nodes == expected,
            "subtree %ld has %" PRIu64 " nodes, and the search counted %" PRIu64, sample, expected, result->nodes);
    total += expected;
  }
  (void)printf("%ld subtrees with %" PRIu64 " nodes agree\n", trial.samples, total);
  return STARSOLVE_OK;
}

int main(int argc, char **argv) {
  require(argc == 1 || argc == 4, "usage: subtrees [INSTANCE LIMIT SAMPLES]");
  starsolve_instances list;
  starsolve_error error;
  require(!starsolve_flowshop_read(argc > 1 ? argv[1] : "ta056", &(starsolve_read_options){0}, &list, &error), "%s",
          error.message);
  starsolve_options options = starsolve_default_options();
  options.below = argc > 1 ? strtoll(argv[2], NULL, 10) : 3679;
  trial.samples = argc > 1 ? strtol(argv[3], NULL, 10) : 2;
  starsolve_result result = must_solve(&list.instances[0].shop, (starsolve_flowshop_method){0}, options);
  require(argc > 1 || strstr(result.method, "weights"), "this tree should test tuned weights");
  starsolve_result_free(&result);
  starsolve_instances_free(&list);
  return starsolve_shutdown(&error);
}
