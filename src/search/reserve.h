/* Open families in host memory that no worker holds: the root, what a checkpoint stores, and spare shares. */
#ifndef STARSOLVE_RESERVE_H
#define STARSOLVE_RESERVE_H

#include <stddef.h>

#include "kernels/frontier.h"

typedef struct {
  Move *moves;
  size_t count, capacity;
} Shelf;

typedef struct {
  Shelf *shelves; /* by depth */
  int depths;
  uint32_t stride;
  size_t count;
} Reserve;

/* Both return false without memory. */
bool reserve_open(Reserve *reserve, int depths, uint32_t stride);
bool reserve_add(Reserve *reserve, const Move *families, size_t count);

/* Moves out up to `most`, and returns how many. The deepest go first, as in a depth-first search, so that the
 * reserve does not grow from one checkpoint to the next. */
uint32_t reserve_take(Reserve *reserve, Move *families, uint32_t most);

/* Moves out a fraction of the open subtrees, evenly from each depth, and returns how many families they make. If
 * those would pass `most`, the shallowest go. The first subtree goes only if `eager` or the fraction is 1. */
uint32_t reserve_part(Reserve *reserve, double fraction, bool eager, Move *families, uint32_t most);

void reserve_clear(Reserve *reserve);
void reserve_close(Reserve *reserve);

#endif
