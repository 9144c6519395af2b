/* The codelets of the staged pipeline. A chain takes one batch through five tasks, which only their data links. */
#ifndef STARSOLVE_CODELETS_STAGED_H
#define STARSOLVE_CODELETS_STAGED_H

#include <starpu.h>

#include "kernels/staged.h"

/* The engine's own two steps work in host memory. */
typedef enum { STEP_FILL, STEP_BRANCH, STEP_BOUND, STEP_PRUNE, STEP_SHELVE, STEPS } Step;

typedef enum { BUFFER_FAMILIES, BUFFER_ORIGINS, BUFFER_STATES, BUFFER_VERDICTS, BUFFER_SURVIVORS, BUFFERS } BufferKind;

/* What stays with one worker from task to task. Only that worker uses it. */
typedef struct {
  const StagedKernel *kernel;
  void *workspace;
  unsigned version; /* of the model that it was opened with */
  unsigned warm;    /* a bit for each step that it has run */
  double ended;     /* its last task */
} Desk;

/* Recent tasks of one step on one kind of device. */
typedef struct {
  double seconds, nodes;
  _Atomic double seconds_per_node; /* zero until measured; the scheduling policy reads it */
} Cost;

typedef struct Chain Chain;

/* What all chains share. */
typedef struct {
  const Staging *staging;
  const void *model;
  const unsigned *version; /* of the model, which changes only while no chain is live */
  size_t family_bytes;
  uint32_t most_nodes; /* of any chain */
  /* Sets the chain's `family_count` and `nodes`. */
  Fault (*fill)(Chain *chain, Move *families, Origin *origins);
  Fault (*shelve)(Chain *chain, const Move *survivors, uint32_t count);
  Cost costs[STEPS][DEVICE_KINDS];
  Desk desks[STARPU_NMAXWORKERS];
} Plant;

/* A task's argument. */
typedef struct {
  Chain *chain;
  Step step;
  /* The answer. */
  int worker;
  double began, seconds;
  bool typical; /* it did not have to load its kernel */
  Fault fault;
} Link;

struct Chain {
  Plant *plant;
  int64_t limit;
  uint32_t family_count, nodes;
  uint32_t *survivor_count;
  starpu_data_handle_t handles[BUFFERS];
  size_t lengths[BUFFERS];
  Link links[STEPS];
};

/* For batches of up to `most_nodes`. False without memory. */
bool chain_open(Chain *chain, Plant *plant, uint32_t most_nodes);
/* Waits for its tasks. */
void chain_close(Chain *chain);

/* The caller may add constraints and a callback, and submits it. */
struct starpu_task *chain_task(Chain *chain, Step step);

/* Adds an ended task to the performance model. One call at a time. */
void link_calibrate(const Link *link);

/* Closes every workspace, once every chain is closed. Not from a task or a callback. */
Fault plant_close(Plant *plant);

#endif
