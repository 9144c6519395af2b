/* The codelets of the fused search. Each task's argument is an Errand. */
#ifndef STARSOLVE_CODELETS_SEARCH_H
#define STARSOLVE_CODELETS_SEARCH_H

#include <starpu.h>

#include "kernels/frontier.h"
#include "kernels/heuristic.h"

typedef enum {
  ERRAND_OPEN,   /* takes a parcel, only so that its memory is allocated before the search */
  ERRAND_ABSORB, /* reads a parcel */
  ERRAND_EXPLORE,
  ERRAND_CUT,   /* writes a parcel */
  ERRAND_LOAD,  /* writes a parcel in host memory */
  ERRAND_STASH, /* reads a parcel in host memory */
  ERRAND_HEURISTIC,
  ERRAND_SAMPLE,
  ERRAND_CLOSE,
  ERRAND_KINDS
} ErrandKind;

/* What stays with one worker from task to task. */
typedef struct {
  const FrontierKernel *kernel;
  void *frontier;   /* NULL if the device has no room for one */
  unsigned version; /* of the model that it was opened with */
  const HeuristicKernel *heuristic_kernel;
  void *heuristic;
  Team team;
} Station;

typedef struct Errand Errand;
struct Errand {
  ErrandKind kind;
  Station *station;
  /* Open and absorb. */
  const void *model;
  const FrontierKernel *kernel;
  unsigned version;
  /* Absorb: the station of the worker that the policy chose, or NULL if that has found work meanwhile. */
  Station *(*claim)(Errand *errand, int worker);
  uint32_t unabsorbed; /* the parcel's first families; earlier workers took the rest */
  /* Load, stash and sample, which are the engine's own work. */
  void (*on_host)(Errand *errand, Families *families);
  Slice slice;
  Attempt attempt;
  Share share;

  /* The answer. */
  uint32_t families; /* absorbed or cut */
  bool empty;        /* after a cut */
  Fault fault;
  int worker;
  double seconds;
};

extern struct starpu_codelet search_codelets[ERRAND_KINDS];

#endif
