/* Chooses the size of batches by climbing their measured throughput. The best size drifts as the search moves through
 * the tree, so it never settles: it doubles while that pays, halves while that costs little, and otherwise turns. */
#ifndef STARSOLVE_PIPELINE_TUNER_H
#define STARSOLVE_PIPELINE_TUNER_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  uint32_t size, most; /* in nodes */
  int trial_batches;   /* that each size is judged by */
  bool growing;
  double last_rate; /* of the size before, in nodes a second */
  /* The trial so far. */
  int batches;
  double seconds;
} Tuner;

Tuner tuner_start(uint32_t size, uint32_t most, int chains);

/* `seconds` runs from the start of a batch's first task to the end of its last. With a fixed number of chains, the
 * throughput is proportional to nodes / seconds. A batch of any other size than `size` is ignored. */
void tuner_record(Tuner *tuner, uint32_t nodes, double seconds);

#endif
