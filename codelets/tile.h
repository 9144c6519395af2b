/* Codelets on tiles. One function serves every kind of worker, through that kind's table of kernels. */
#ifndef STARSOLVE_CODELETS_TILE_H
#define STARSOLVE_CODELETS_TILE_H

#include <signal.h>
#include <starpu.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "config.h"
#include "kernels/tiles/block.h"

enum { TILE_OPERANDS = 3 };
typedef enum { ON_CORE, ON_GPU, WORKER_KINDS } WorkerKind;

/* What the tasks of one solve share. */
typedef struct {
  const void *kernels[WORKER_KINDS];
  void *contexts[STARPU_NMAXWORKERS]; /* NULL stands for the worker's stream */
  double rates[WORKER_KINDS];         /* operations a second, roughly */
  const volatile sig_atomic_t *cancel;
  double deadline;
  atomic_bool halted; /* tasks do nothing from now on */
  _Atomic(Fault) fault;
} TileControl;

typedef struct {
  const void *kernels;
  void *context;
  Block tiles[TILE_OPERANDS];
  int argument;
} TileCall;

typedef struct {
  struct starpu_codelet base;
  Fault (*run)(const TileCall *call);
} TileCodelet;

/* A task's cl_arg. */
typedef struct {
  TileControl *control;
  const TileCodelet *codelet;
  int argument;
} TileArgument;

/* Also looks at the clock and at `cancel`. Once true, it stays so. */
bool tile_halted(TileControl *control);
/* Keeps the first fault, and halts. NULL changes nothing. */
void tile_fail(TileControl *control, Fault fault);
/* The calling worker's, or NULL on a core. */
void *tile_stream(void);

void tile_execute(void *buffers[], void *argument);
extern struct starpu_perfmodel tile_model;

#ifdef STARSOLVE_CUDA
#define TILE_ON_CUDA .cuda_funcs = {tile_execute}, .cuda_flags = {STARPU_CUDA_ASYNC},
#else
#define TILE_ON_CUDA
#endif

/* The arguments after the function are the operands' access modes. */
#define TILE_CODELET(label, function, ...)                           \
  {                                                                  \
    .base = {.name = (label),                                        \
             .cpu_funcs = {tile_execute},                            \
             .nbuffers = sizeof((int[]){__VA_ARGS__}) / sizeof(int), \
             .modes = {__VA_ARGS__},                                 \
             .model = &tile_model,                                   \
             TILE_ON_CUDA},                                          \
    .run = (function)                                                \
  }

#endif
