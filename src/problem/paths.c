/* What the search asks about single paths, answered by the CPU's kernels and the user's optional functions. */
#include "base/error.h"
#include "problem/adapter.h"

static Verdict examine(const Problem *problem, const Move *path, int depth, int64_t limit) {
  const Tree *tree = problem->model;
  return tree->cpu->examine(tree, path, depth, limit);
}

/* The kernels are the same in every round. */
static starsolve_code prepare(Problem *problem, int64_t limit, Goal goal, starsolve_error *error) {
  (void)problem, (void)limit, (void)goal, (void)error;
  return STARSOLVE_OK;
}

static bool expand(const Problem *problem, int64_t limit, Move *family) {
  const Verdict verdict = examine(problem, family + FAMILY_PATH, family[FAMILY_DEPTH], limit);
  tree_put_verdict(problem->model, family, &verdict);
  return true;
}

static bool is_child(starsolve_children children, int move) {
  return move >= children.first && move - children.first < TREE_WIDTH && children.set >> (move - children.first) & 1;
}

/* Under the ceiling, every node has all its children. */
static bool is_path(const Problem *problem, const Move *path, int depth) {
  for (int i = 0; i < depth; i++)
    if (!is_child(examine(problem, path, i, problem->ceiling).children, path[i])) return false;
  return true;
}

static bool user_allows(const Adapter *adapter, const Move *family) {
  const Move *path = family + FAMILY_PATH;
  const int depth = family[FAMILY_DEPTH];
  int moves[STARSOLVE_MAX_DEPTH];
  for (int i = 0; i < depth; i++) moves[i] = path[i];
  for (int child = 0; child < family[FAMILY_CHILDREN]; child++) {
    moves[depth] = path[depth + child];
    if (!adapter->user->allows(adapter->tree.model, moves, depth + 1)) return false;
  }
  return true;
}

static bool valid(const Problem *problem, const Move *family) {
  const Adapter *adapter = problem->model;
  const Move *path = family + FAMILY_PATH;
  const int depth = family[FAMILY_DEPTH];
  starsolve_children children = tree_get_children(family);
  if (__builtin_popcountll(children.set) != family[FAMILY_CHILDREN]) return false;
  if (!adapter->user->allows) {
    if (!is_path(problem, path, depth)) return false;
    children = examine(problem, path, depth, problem->ceiling).children;
  }
  for (int child = 0; child < family[FAMILY_CHILDREN]; child++)
    if (!is_child(children, path[depth + child])) return false;
  return !adapter->user->allows || user_allows(adapter, family);
}

static void decode(const Problem *problem, const Move *path, int *solution) {
  const Adapter *adapter = problem->model;
  int spare[STARSOLVE_MAX_DEPTH], *moves = adapter->user->decode ? spare : solution, depth = 0;
  for (; depth < problem->depth && path[depth] != MOVE_END; depth++) moves[depth] = path[depth];
  while (depth < problem->depth) moves[depth++] = -1;
  if (adapter->user->decode) adapter->user->decode(adapter->tree.model, moves, solution);
}

static int64_t replay(const Problem *problem, const int *moves) {
  Move path[STARSOLVE_MAX_DEPTH];
  int depth = 0;
  for (; depth < problem->depth && moves[depth] >= 0 && moves[depth] < MOVE_END; depth++)
    path[depth] = (Move)moves[depth];
  for (int rest = depth; rest < problem->depth; rest++)
    if (moves[rest] != -1) return STARSOLVE_NONE;
  return is_path(problem, path, depth) ? examine(problem, path, depth, problem->ceiling).finding.cost : STARSOLVE_NONE;
}

static starsolve_code check(const Problem *problem, const int *solution, int64_t *cost, starsolve_error *error) {
  const Adapter *adapter = problem->model;
  const starsolve_problem *user = adapter->user;
  *cost = user->check ? user->check(adapter->tree.model, solution) : replay(problem, solution);
  if (*cost == STARSOLVE_NONE) return BAD_INPUT(error, "that is not a solution of %s", user->name);
  if (*cost >= 0 && *cost < problem->ceiling) return STARSOLVE_OK;
  return BAD_INPUT(error, "a cost of %s is negative, or not under its ceiling", user->name);
}

void adapter_add_host_functions(Problem *problem) {
  problem->prepare = prepare;
  problem->expand = expand;
  problem->valid = valid;
  problem->decode = decode;
  problem->check = check;
}
