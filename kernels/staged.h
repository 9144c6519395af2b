/* What the staged pipeline asks of a problem's kernels, on any device.
 *
 * A batch's nodes are the children of some families. Each stage may run on another device than the one before, so
 * all of a problem's kernels agree on the layout of states and verdicts. Only they know it. */
#ifndef STARSOLVE_STAGED_H
#define STARSOLVE_STAGED_H

#include <stddef.h>

#include "kernels/frontier.h"

/* States and verdicts are stored in tiles of this many nodes: a warp, or a whole number of vectors. */
enum { TILE_NODES = 32 };

typedef enum {
  STAGE_BRANCH, /* families and origins to states */
  STAGE_BOUND,  /* states to verdicts on each node's children */
  STAGE_PRUNE,  /* families, origins and verdicts to survivors */
  STAGES
} Stage;

/* A node is this child of this family of its batch. It is a solution only in a problem with Findings. */
typedef struct {
  uint32_t family, child;
} Origin;

/* The arrays are in the memory of the device that the stage runs on, and aligned to 64 bytes. */
typedef struct {
  int64_t limit;
  uint32_t nodes; /* at least one */
  const Move *families;
  const Origin *origins;
  void *states, *verdicts;
  Move *survivors;          /* a family for each node that has children under the limit, in any order */
  uint32_t *survivor_count; /* in pinned host memory */
} Batch;

/* A workspace serves one worker. On a GPU a stage only queues its work on the stream. */
typedef struct {
  Fault (*open)(const void *model, uint32_t most_nodes, void *stream, void **workspace);
  Fault (*stages[STAGES])(void *workspace, const Batch *batch);
  void (*close)(void *workspace);
} StagedKernel;

typedef enum {
  ARRANGEMENT_FREE,      /* the scheduling policy places each stage */
  ARRANGEMENT_GPU_BOUND, /* cores branch and prune, and GPUs bound */
  ARRANGEMENT_GPU,       /* GPUs run all three */
  ARRANGEMENT_BESIDE     /* cores and GPUs each run all three, on batches of their own */
} Arrangement;

/* A problem's `prepare` may change `kernels` and `state_bytes`. */
typedef struct {
  const StagedKernel *kernels[DEVICE_KINDS];            /* NULL for CUDA if there is none */
  size_t state_bytes, most_state_bytes, verdict_bytes;  /* of a tile */
  int64_t (*cost)(const void *model, const Move *path); /* of a solution, on the host; NULL with Findings */
  Arrangement arrangement;
} Staging;

static inline uint32_t tiles_for(uint32_t nodes) { return (nodes + TILE_NODES - 1) / TILE_NODES; }

#endif
