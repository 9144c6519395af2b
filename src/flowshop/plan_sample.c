/* Stochastic enumeration (Rubinstein, 2013) with importance: a few children with much slack hold most of a tree, so
 * a child's chance to be followed grows with its slack, and its weight shrinks to match. The powers are those that
 * erred least on correlated instances. */
#include "flowshop/plan_sample.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "kernels/flowshop/reference.h"

typedef struct {
  int parent;
  Move move;
  double weight, priority;
} Child;

typedef struct {
  int count;
  Move *paths;
  double *weights;
} Generation;

/* Fitted to the AVX-512 kernels. Only ratios matter, and every device uses the same ones. */
double plan_node_cost(const Shop *shop, int depth, int pairs) {
  const double left = shop->jobs - depth + 3, m = shop->machines; /* a block's lanes together have a few jobs more */
  if (shop->inserting) return 50 + (depth + 1) * m * fmax(8, shop->jobs - depth) / 12;
  if (!pairs) return 4 + 0.04 * left * m;
  return 10 + 0.12 * left * m + 0.1 * left * pairs;
}

static double plain_node_cost(const Shop *shop, int depth) {
  const double n = shop->jobs, left = n - depth, m = shop->machines;
  if (shop->inserting) return 200 + 4 * left * (depth + 1) * m;
  return 200 + 3 * n * m + (n + 5 * left) * shop->pairs_at[depth];
}

/* The priority from which a child is sure to be followed, so that `width` are on average. */
static double sure_priority(const Child *children, int count, int width) {
  double threshold = 1e300;
  for (int sure_before = -1;;) {
    double rest = 0;
    int sure = 0;
    for (int i = 0; i < count; i++)
      if (children[i].priority >= threshold)
        sure++;
      else
        rest += children[i].priority;
    if (sure <= sure_before || sure >= width) return threshold;
    sure_before = sure;
    threshold = rest / (width - sure);
  }
}

static void choose(const Child *children, int count, int width, uint64_t *seed, size_t stride, int depth,
                   const Generation *parents, Generation *next) {
  const double threshold = count > width ? sure_priority(children, count, width) : 0;
  double credit = random_fraction(seed);
  next->count = 0;
  for (const Child *child = children; child < children + count && next->count < width; child++) {
    const double chance = child->priority >= threshold ? 1 : child->priority / threshold;
    credit += chance;
    if (credit < 1) continue;
    credit--;
    Move *path = next->paths + (size_t)next->count * stride;
    memcpy(path, parents->paths + (size_t)child->parent * stride, (size_t)depth * sizeof *path);
    path[depth] = child->move;
    next->weights[next->count++] = child->weight / chance;
  }
}

static void descend(const Shop *shop, int64_t limit, int width, Generation generations[2], Child *children,
                    Census *census, double *spent) {
  const size_t stride = (size_t)shop->jobs;
  uint64_t seed = (uint64_t)width;
  Brood brood;
  generations[0].count = 1;
  generations[0].weights[0] = width;
  census->width += width;
  census->exact = true;
  for (int depth = 0; depth < shop->jobs; depth++) {
    const Generation *level = &generations[depth % 2];
    int count = 0;
    for (int at = 0; at < level->count; at++) {
      Ballot ballot = {level->weights[at], census->votes};
      census->nodes[depth] += ballot.weight;
      reference_children(shop, limit, level->paths + (size_t)at * stride, depth, &ballot, &brood);
      for (int i = 0; i < brood.count; i++) {
        const double slack = (double)(limit - brood.bounds[i]) / (1 << shop->slack_shift) + 1;
        children[count++] =
            (Child){at, brood.moves[i], ballot.weight, sqrt(ballot.weight) * (shop->inserting ? slack * slack : slack)};
      }
    }
    *spent += level->count * plain_node_cost(shop, depth);
    census->exact &= count <= width;
    choose(children, count, width, &seed, stride, depth, level, &generations[(depth + 1) % 2]);
  }
}

bool plan_sample(const Shop *shop, int64_t limit, int width, Census *census, double *spent) {
  const size_t cells = (size_t)width * (size_t)shop->jobs;
  Move *paths = calloc(2 * cells, sizeof *paths);
  double *weights = calloc(2 * (size_t)width, sizeof *weights);
  Child *children = calloc(cells, sizeof *children);
  const bool ready = paths && weights && children;
  if (ready) {
    Generation generations[2] = {{0, paths, weights}, {0, paths + cells, weights + width}};
    descend(shop, limit, width, generations, children, census, spent);
  }
  free(paths);
  free(weights);
  free(children);
  return ready;
}
