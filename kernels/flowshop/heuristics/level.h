/* A level of a beam on the CPU. */
#ifndef STARSOLVE_HEURISTICS_LEVEL_H
#define STARSOLVE_HEURISTICS_LEVEL_H

#include <stddef.h>

#include "kernels/flowshop/heuristics/beam.h"
#include "kernels/flowshop/heuristics/shortlist.h"
#include "kernels/lanes/variants.h"

enum {
  PARENTS = 4, /* nodes whose children are ranked together */
  MARGIN = 16  /* words before the first node and after the last that vector loads may touch */
};

/* A node is its rows, the sum of its placed jobs' prices as a float, and the set of its unscheduled jobs. */
typedef struct {
  const Course *course;
  int machines, depth, side;
  size_t stride;
  uint32_t *nodes, count;   /* the best first */
  uint32_t jobs[SET_WORDS]; /* unscheduled in some node */
  Limit limit;
  Weights weights;
} Level;

static inline uint32_t *level_node(const Level *level, uint32_t index) {
  return level->nodes + MARGIN + index * level->stride;
}

static inline int price_offset(const Level *level) { return NODE_ROWS * level->machines; }
static inline int set_offset(const Level *level) { return price_offset(level) + 1; }

static inline float node_price(const Level *level, const uint32_t *node) {
  float price = 0;
  memcpy(&price, node + price_offset(level), sizeof price);
  return price;
}

static inline uint32_t set_has(const uint32_t *set, unsigned job) { return set[job / 32] >> job % 32 & 1; }

/* The vector code of a beam. */
typedef struct {
  void *(*open)(const Shop *shop); /* NULL where memory is short */
  /* Chooses the level's side, which holds the previous level's. */
  void (*prepare)(void *ranker, Level *level);
  /* Lists the children of PARENTS nodes that survive and have a chance, named parent << JOB_BITS | job. */
  void (*rank)(const void *ranker, const Level *level, uint32_t first, Shortlist *list);
  void (*close)(void *ranker);
} Ranker;

const Ranker *flowshop_ranker(Isa isa);

#endif
