/* Shops with a technique forced on, which no option can do, and the plain search that their kernels must match. */
#ifndef STARSOLVE_TESTS_RIG_H
#define STARSOLVE_TESTS_RIG_H

#include "kernels/flowshop/shop.h"
#include "tests/search/shops.h"

typedef enum {
  ALL_PAIRS,
  PAIRS_BY_DEPTH,
  PAIRS_FORWARD,
  PAIRS_AT_BACK,
  INSERTING,
  DOMINANCE, /* this and the rest have trees that depend on the order of the search */
  DOMINANCE_FORWARD,
  DOMINANCE_AT_FRONT,
  DOMINANCE_AT_BACK,
  TECHNIQUES
} Technique;

/* NULL if the instance does not allow the technique. */
Shop *rigged_shop(const starsolve_flowshop *instance, Technique technique, bool twins);

typedef struct {
  uint64_t nodes, solutions;
} Count;

/* Walks the reference's tree, but gives up once it has more than `most` nodes. */
Count walk_reference(const Shop *shop, int64_t limit, uint64_t most);

/* A makespan by the checker. */
int64_t checked_makespan(const Shop *shop, const int *order);

/* What techniques.c needs of a device. It has kernels numbered from 0, and returns NULL past the last. */
const FrontierKernel *device_kernel(int index, Shop *shop);
/* Memory that both the host and the kernels can use. It lasts until the program ends. */
Move *device_moves(size_t count);
/* Opening a kernel is so slow that the test should try fewer instances. */
extern const bool DEVICE_IS_SLOW_TO_OPEN;

#endif
