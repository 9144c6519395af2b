/* All that the search knows of a problem. */
#ifndef STARSOLVE_PROBLEM_H
#define STARSOLVE_PROBLEM_H

#include <string.h>

#include "kernels/frontier.h"
#include "kernels/heuristic.h"
#include "kernels/staged.h"
#include "starsolve/search.h"

typedef struct Problem Problem;
struct Problem {
  void *model;         /* what the kernels are opened with */
  int depth;           /* of every solution, and its length */
  int spare;           /* a family's stride is FAMILY_PATH, the depth, and this */
  int64_t lower_bound; /* no solution costs less */
  int64_t ceiling;     /* every solution costs less */

  /* Solutions stand at any depth up to `depth`, and there may be none. `expand` and the prune stage leave a Finding
   * in each family. One that breaks the problem's rules gets the depth MOVE_END, and no children. */
  bool findings;
  bool counts; /* every solution under `below` and the ceiling is counted, in one round */

  /* A checkpoint resumes only if all three are the same. */
  uint64_t fingerprint;
  const char *name;
  char settings[128]; /* the user's choices that shape the tree, as options */

  /* NULL where a device has none. */
  const FrontierKernel *frontier[DEVICE_KINDS];
  const HeuristicKernel *heuristic[DEVICE_KINDS];
  const Staging *staging; /* selects the staged pipeline, in place of every `frontier`; or NULL */

  /* Suits the model and `frontier` to a round, from these arguments alone, and raises `version` if it changes
   * either. Only heuristics run meanwhile. */
  starsolve_code (*prepare)(Problem *problem, int64_t limit, Goal goal, starsolve_error *error);
  unsigned version;

  /* Lists the children under `limit` of the family's node, as the kernels would. Returns false if there are more than
   * the family has room for, which never happens at the root. */
  bool (*expand)(const Problem *problem, int64_t limit, Move *family);
  bool (*valid)(const Problem *problem, const Move *family);
  void (*decode)(const Problem *problem, const Move *path, int *solution);
  /* Shares no code with the kernels. */
  starsolve_code (*check)(const Problem *problem, const int *solution, int64_t *cost, starsolve_error *error);
};

static inline uint32_t problem_stride(const Problem *problem) {
  return FAMILY_PATH + (uint32_t)(problem->depth + problem->spare);
}

static inline Finding family_finding(const Move *family, uint32_t stride) {
  Finding finding;
  memcpy(&finding, family + stride - FINDING_MOVES, sizeof finding);
  return finding;
}

#endif
