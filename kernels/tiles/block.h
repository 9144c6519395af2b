/* A rectangle of a matrix, on the host or on a GPU. */
#ifndef STARSOLVE_TILES_BLOCK_H
#define STARSOLVE_TILES_BLOCK_H

#include <stddef.h>

/* What went wrong, in static storage; or NULL. */
typedef const char *Fault;

/* `ny` lines of `nx` elements, `ld` elements apart. A line is a column of a dense matrix, and a row of distances. */
typedef struct {
  void *data;
  int nx, ny, ld;
  int element_size;
} Block;

static inline void *block_at(Block block, int x, int y) {
  return (char *)block.data + ((size_t)y * (size_t)block.ld + (size_t)x) * (size_t)block.element_size;
}

static inline Block block_part(Block block, int x, int y, int nx, int ny) {
  const Block part = {block_at(block, x, y), nx, ny, block.ld, block.element_size};
  return part;
}

#endif
