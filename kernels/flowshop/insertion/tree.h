/* The insertion tree. A node fixes the relative order of some jobs, and its children put one more job into each gap.
 *
 * Where a big job is big on every machine, the makespan is settled by the big jobs, which stand in the middle of a
 * good order. Branching on the ends reaches them last, after trying every order of the small ones. This tree bounds
 * every loose job in every gap, and branches on the job with the least load, which is mostly a big one. */
#ifndef STARSOLVE_INSERTION_TREE_H
#define STARSOLVE_INSERTION_TREE_H

#include "kernels/flowshop/shop.h"

#ifdef __CUDACC__
#define EVERYWHERE static inline __host__ __device__
#else
#define EVERYWHERE static inline
#endif

/* No move of the other tree has the mark, so neither tree accepts the other's checkpoint. */
enum { INSERTION_MARK = 0x8000 };

EVERYWHERE Move insertion_move(int job, int gap) { return (Move)(INSERTION_MARK + job * INSERTION_JOBS + gap); }
EVERYWHERE int insertion_job(Move move) { return (move - INSERTION_MARK) / INSERTION_JOBS; }
EVERYWHERE int insertion_gap(Move move) { return move % INSERTION_JOBS; }

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  int depth;
  uint32_t shares;                    /* of the loose jobs */
  uint64_t loose;                     /* one bit a job */
  uint8_t order[INSERTION_JOBS];      /* of the fixed jobs */
  uint32_t tolls[INSERTION_MACHINES]; /* for the loose jobs */
  Move path[INSERTION_JOBS];
} Partial;

static inline bool insertion_fits(const Shop *shop) {
  return shop->jobs <= INSERTION_JOBS && shop->machines <= INSERTION_MACHINES;
}

/* Sets the shop's shares. It must fit. */
void insertion_set_shares(Shop *shop);

void partial_replay(const Shop *shop, const Move *path, int depth, Partial *node);
void partial_insert(const Shop *shop, Partial *node, Move move);
/* The first gap that a loose job may take: it follows its twin. -1 while the twin is loose too. */
int partial_first_gap(const Shop *shop, const Partial *node, int job);
/* Of a node with no loose job. */
uint32_t partial_makespan(const Shop *shop, const Partial *node);
/* Counts and reports such a node as the slice asks, if it is under the limit. */
void partial_offer(const Shop *shop, const Partial *node, Slice *slice);

/* The bound of a loose job in each gap. */
void partial_bounds(const Shop *shop, const Partial *node, int job, uint32_t *bounds);

/* The plain expansion, whose tree the tuned kernels must match. */
void insertion_children(const Shop *shop, int64_t limit, const Move *path, int depth, Brood *brood);
void insertion_order(const Shop *shop, const Move *path, int *order);
bool insertion_valid(const Shop *shop, const Move *family);

/* Only in a build with CUDA. Its model is a Shop. */
extern const FrontierKernel insertion_cuda_frontier;

#ifdef __cplusplus
}
#endif
#endif
