/* A solve's use of StarPU: it places, submits and awaits tile tasks. Only the thread that opened it calls these. */
#ifndef STARSOLVE_TILES_RUN_H
#define STARSOLVE_TILES_RUN_H

#include <pthread.h>

#include "codelets/tile.h"
#include "runtime/usage.h"
#include "starsolve/tiles.h"

typedef struct {
  double operations;
  double bytes; /* that a GPU would have to fetch and return */
  bool doubles; /* many GPUs are slow at them */
  bool panels;  /* long tasks leave most of a GPU idle, so it needs a second stream */
} Workload;

typedef struct {
  TileControl control;
  starsolve_tile_options options;
  starsolve_tile_report report;
  UsageMeter meter;
  int workers[WORKER_KINDS];
  /* Of the current graph. */
  bool uses[WORKER_KINDS];
  double gpu_bytes; /* that its tiles may fill; infinite without GPUs */
  int window;       /* tasks that may be submitted and not done */
  double operations, next_progress;
  /* Under the mutex. */
  pthread_mutex_t mutex;
  pthread_cond_t drained;
  int pending, awaited;
  double done;
} TileRun;

/* `largest` is the solve's largest graph. After success, tiles_close is due. */
starsolve_code tiles_open(TileRun *run, const starsolve_tile_options *options, Workload largest,
                          starsolve_error *error);
/* Returns `code`, or else a task's fault. After success `report`, which may be NULL, needs freeing. */
starsolve_code tiles_close(TileRun *run, starsolve_code code, starsolve_tile_report *report, starsolve_error *error);

/* Chooses the workers for the next graph. */
void tiles_place(TileRun *run, Workload work);
/* Reports the graph that began then, and has now ended, if it is the first. */
void tiles_report(TileRun *run, int tile, double began);

/* After a stop or a fault: later tasks do nothing, and their results must not be read. */
static inline bool tiles_halted(const TileRun *run) { return run->control.halted; }

typedef struct {
  TileCodelet *codelet;
  starpu_data_handle_t tiles[TILE_OPERANDS];
  int argument;
  int priority;
  double operations;
} TileTask;

/* Waits while the window is full. */
void tiles_submit(TileRun *run, TileTask task);
void tiles_wait(TileRun *run);

/* Calls `function` on the cores for ranges that together make [0, count), and waits. `cost` is the number of entries
 * that one index stands for. */
typedef Fault RangeFunction(void *context, int first, int end);
void tiles_for_ranges(TileRun *run, const char *name, int count, double cost, RangeFunction *function, void *context);

#endif
