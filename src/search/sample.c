#include "search/sample.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/random.h"
#include "search/reserve.h"

/* Takes children at even steps from a random start, so that each has the same chance and every parent its share. */
static int choose_children(const Move *parents, size_t stride, double children, Sampling *sampling, Move *chosen) {
  const int count = children < sampling->width ? (int)children : sampling->width;
  const double step = children / count, start = random_fraction(&sampling->seed);
  size_t passed = 0;
  for (int i = 0; i < count; i++, chosen += stride) {
    size_t index = (size_t)((start + i) * step);
    if ((double)index >= children) index--; /* by rounding */
    for (; index >= passed + parents[FAMILY_CHILDREN]; parents += stride) passed += parents[FAMILY_CHILDREN];
    const size_t end = FAMILY_PATH + (size_t)parents[FAMILY_DEPTH];
    memcpy(chosen, parents, end * sizeof(Move));
    chosen[end] = parents[end + index - passed];
    chosen[FAMILY_DEPTH]++;
  }
  return count;
}

static double descend(const Problem *problem, Move *level, Move *next, Sampling sampling) {
  const size_t stride = problem_stride(problem);
  const double end = clock_seconds() + sampling.seconds;
  double nodes = 0, weight = 1, children = level[FAMILY_CHILDREN];
  while (children > 0 && level[FAMILY_DEPTH] + 1 < problem->depth) {
    const int count = choose_children(level, stride, children, &sampling, next);
    nodes += weight * children;
    weight *= children / count;
    children = 0;
    for (Move *family = next; family < next + (size_t)count * stride; family += stride) {
      if (clock_seconds() > end) return -1;
      problem->expand(problem, sampling.limit, family);
      children += family[FAMILY_CHILDREN];
    }
    Move *spare = level;
    level = next;
    next = spare;
  }
  return nodes;
}

double sample_nodes(const Problem *problem, const Move *family, Sampling sampling) {
  const size_t level_size = (size_t)sampling.width * problem_stride(problem);
  Move *levels = calloc(2 * level_size, sizeof(Move));
  if (!levels) return -1;
  if (family)
    memcpy(levels, family, family_length(family) * sizeof(Move));
  else
    problem->expand(problem, sampling.limit, levels);
  const double nodes = descend(problem, levels, levels + level_size, sampling);
  free(levels);
  return nodes < 0 || family ? nodes : nodes + 1;
}
