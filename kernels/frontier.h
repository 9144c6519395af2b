/* What the search asks of a problem's kernels, on any device. */
#ifndef STARSOLVE_FRONTIER_H
#define STARSOLVE_FRONTIER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* One step from a node to a child. Only the problem knows what it means. */
typedef uint16_t Move;

/* A family is a node and some of its children, each an open subtree. It is stored as its depth, its number of
 * children, its path from the root and the children's moves, in a number of Moves (the stride) that the problem
 * fixes. This form is the same for every device and lane width. */
enum { FAMILY_DEPTH, FAMILY_CHILDREN, FAMILY_PATH };

static inline size_t family_length(const Move *family) {
  return (size_t)FAMILY_PATH + family[FAMILY_DEPTH] + family[FAMILY_CHILDREN];
}

/* Ends the path of a solution that stands above the problem's depth. */
enum { MOVE_END = UINT16_MAX };

/* Whether a node is a solution under the limit, where its depth does not tell. A family that has just been made then
 * holds this in the last Moves of its stride, and may have no children. */
typedef struct {
  int64_t cost;
  uint64_t weight; /* how many solutions it stands for, or zero */
} Finding;
enum { FINDING_MOVES = sizeof(Finding) / sizeof(Move) };

typedef enum { DEVICE_CPU, DEVICE_CUDA, DEVICE_KINDS } DeviceKind;

/* NULL for success, else a static description of what failed. */
typedef const char *Fault;
#define PROBLEM_RULE_BROKEN "a node has children beyond the task's depth, or a first move that is out of range"

typedef enum {
  GOAL_IMPROVE, /* report each solution under the limit, which then drops to its cost */
  GOAL_COUNT,   /* count the solutions under the limit */
  GOAL_LIST     /* count and report them */
} Goal;

typedef struct {
  double seconds;
  const int *interrupt; /* a CPU's kernel ends the slice early once another thread sets this */
  int64_t limit;
  Goal goal;
  void (*report)(void *context, const Move *path, int64_t cost);
  void *context;
  /* The kernel's answer. */
  uint64_t nodes, solutions;
  bool empty;
} Slice;

typedef enum {
  SHARE_LITTLE, /* enough for a much slower worker */
  SHARE_HALF,
  SHARE_ALL /* as much as the parcel holds */
} Share;

static inline bool slice_interrupted(const Slice *slice) { return __atomic_load_n(slice->interrupt, __ATOMIC_RELAXED); }

/* Families in the memory of the device that the kernel runs on. */
typedef struct {
  Move *moves;
  uint32_t count, capacity;
} Families;

/* A frontier is one worker's open nodes, in its kernel's own layout. All calls come from that worker's thread. */
typedef struct {
  /* Leaves `*frontier` NULL, with no fault, where a GPU has too little free memory. */
  Fault (*open)(const void *model, void *stream, void **frontier);
  /* Replaces the open nodes with the last `*taken` families, at least one. */
  Fault (*absorb)(void *frontier, const Families *families, uint32_t *taken);
  Fault (*explore)(void *frontier, Slice *slice);
  /* Moves open nodes, the shallowest first, into `families`. Only SHARE_ALL may leave the frontier empty. */
  Fault (*cut)(void *frontier, Share share, Families *families, bool *empty);
  void (*close)(void *frontier);
} FrontierKernel;

#endif
