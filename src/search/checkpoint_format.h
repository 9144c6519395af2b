/* What the checkpoint's writer and reader share. */
#ifndef STARSOLVE_CHECKPOINT_FORMAT_H
#define STARSOLVE_CHECKPOINT_FORMAT_H

#include <stdint.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "checkpoints are little-endian");

#define CHECKPOINT_MAGIC "starsolve proof\n"
enum { CHECKPOINT_VERSION = 1 };

typedef struct {
  char magic[16];
  uint32_t version, depth;
  char problem[16];
  uint64_t fingerprint;
  char settings[128];
  int64_t below;
  uint8_t all, goal, done, splits, unused[4];
  int64_t best, lower_bound;
  struct {
    int64_t limit;
    uint64_t nodes;
  } rounds[3]; /* the current one, then the two before it */
  uint64_t nodes, solutions, families;
} CheckpointHeader;

_Static_assert(sizeof(CheckpointHeader) == 280, "the header has no padding");

/* The lineage's Parts follow the header, then the solution, then the families. */

/* A family's head. Its moves follow, less the first `shared`, which the family before it also has. */
typedef struct {
  uint16_t depth, children, shared;
} FamilyHead;

#endif
