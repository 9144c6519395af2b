/* A core's table of the nodes that it has expanded in this round, for dominance.
 *
 * A page holds one node in each lane, so that a node is compared with a whole page at once. Nodes with the same jobs
 * hash to one chain of pages. When the pages run out the table starts afresh, which only costs pruning. */
#ifndef STARSOLVE_CPU_MEMORY_H
#define STARSOLVE_CPU_MEMORY_H

#include "kernels/flowshop/cpu/block.h"
/* The operators need the lanes. */
#include "kernels/flowshop/bounds/dominance.h"

enum { CHAIN_BITS = 14, MEMORY_BYTES = 128 << 20 };

typedef struct {
  Lanes *pages; /* rows: fronts and backs as in a block, then the jobs, which are none in a free lane */
  int rows;
  uint32_t used, capacity; /* in pages; page 0 is the node being looked up, in every lane */
  uint32_t *first, *next;  /* by chain and by page; 0 ends a chain */
} Memory;

static inline bool memory_open(Memory *memory, const Tables *tables) {
  memory->rows = 2 * tables->machines + tables->set_words;
  memory->used = 1;
  memory->capacity = (uint32_t)(MEMORY_BYTES / sizeof(Lanes) / (size_t)memory->rows);
  memory->pages = lanes_allocate((size_t)memory->capacity * (size_t)memory->rows);
  memory->first = calloc(1U << CHAIN_BITS, sizeof(uint32_t));
  memory->next = calloc(memory->capacity, sizeof(uint32_t));
  return memory->pages && memory->first && memory->next;
}

static inline void memory_close(Memory *memory) {
  free(memory->pages);
  free(memory->first);
  free(memory->next);
}

OPERATOR Lanes *memory_page(const Memory *memory, uint32_t page) {
  return memory->pages + (size_t)page * (size_t)memory->rows;
}

OPERATOR Mask dominates(const Tables *tables, const Lanes *a, const Lanes *b) {
  const int m = tables->machines;
  const Lanes horizon = lanes_all(tables->shop->horizon);
  Lanes delay = {0}, loss = {0};
  for (int k = 0; k < m; k++) {
    delay = front_delay(delay, a[k], b[k], horizon);
    loss = worst_loss(loss, delay, a[2 * m - 1 - k], b[2 * m - 1 - k], horizon);
  }
  return lanes_equal(loss, (Lanes){0});
}

static inline uint32_t memory_add_page(Memory *memory, uint32_t chain) {
  if (memory->used == memory->capacity) {
    memset(memory->first, 0, sizeof(uint32_t) << CHAIN_BITS);
    memory->used = 1;
  }
  memory->next[memory->used] = memory->first[chain];
  memory->first[chain] = memory->used;
  memset(memory_page(memory, memory->used), 0, (size_t)memory->rows * sizeof(Lanes));
  return memory->used++;
}

/* Whether an earlier node dominates the one in this lane, which must have a job left. If not, it is remembered, and
 * those that it dominates are forgotten. */
static inline bool memory_drops(Memory *memory, const Tables *tables, const Lanes *block, int lane) {
  const int jobs = 2 * tables->machines, rows = memory->rows;
  Lanes *node = memory_page(memory, 0);
  uint64_t hash = 0;
  for (int k = 0; k < tables->machines; k++) {
    node[k] = lanes_all(block[k][lane]);
    node[tables->machines + k] = lanes_all(block[tables->rows.back + k][lane]);
  }
  for (int row = jobs; row < rows; row++) {
    const Time word = block[tables->rows.jobs + row - jobs][lane];
    node[row] = lanes_all(word);
    hash = (hash + word) * 0x9e3779b97f4a7c15U;
  }
  const uint32_t chain = (uint32_t)(hash >> (64 - CHAIN_BITS));
  uint32_t home = 0, free_lanes = 1;
  for (uint32_t at = memory->first[chain]; at; at = memory->next[at]) {
    Lanes *page = memory_page(memory, at), different = {0}, taken = {0};
    for (int row = jobs; row < rows; row++) different |= page[row] ^ node[row];
    const Mask same = lanes_equal(different, (Lanes){0});
    if (mask_bits(same)) {
      if (mask_bits(mask_and(same, dominates(tables, page, node)))) return true;
      const Mask beaten = mask_and(same, dominates(tables, node, page));
      for (int row = jobs; row < rows; row++) page[row] = lanes_select(beaten, (Lanes){0}, page[row]);
    }
    for (int row = jobs; row < rows; row++) taken |= page[row];
    const uint32_t vacant = mask_bits(lanes_equal(taken, (Lanes){0}));
    if (home || !vacant) continue;
    home = at;
    free_lanes = vacant;
  }
  Lanes *page = memory_page(memory, home ? home : memory_add_page(memory, chain));
  for (int row = 0; row < rows; row++) page[row][__builtin_ctz(free_lanes)] = node[row][0];
  return false;
}

#endif
