/* A strip is the part of a tile that one vector holds, a node in each lane. */
#ifndef STARSOLVE_STAGED_CPU_STRIP_H
#define STARSOLVE_STAGED_CPU_STRIP_H

#include "kernels/flowshop/staged/layout.h"
#include "kernels/lanes/vector.h"
/* The operators need the lanes. */
#include "kernels/flowshop/operators.h"

enum { STRIPS = TILE_NODES / LANES };

typedef struct {
  Lanes times[MAX_MACHINES];     /* branch: of the job that each lane places next */
  Lanes latest[2][MAX_MACHINES]; /* by side and machine */
  /* By job, and only for those in `jobs`. */
  Mask member[MAX_JOBS], alive[2][MAX_JOBS];
  Lanes *moves;            /* [depth] */
  Lanes *edges;            /* [index in `jobs`][side][machine]: the child's front or back */
  Lanes *bounds;           /* [index in `jobs`][side] */
  Lanes *paths;            /* [position][through this job, longest through an earlier one] */
  uint32_t *root, *by_job; /* as splat words: [row] and [job][machine] */
  const Shop *shop;
  TileLayout layout;
  int count;
  uint16_t jobs[MAX_JOBS];    /* unscheduled in some lane */
  int16_t index_of[MAX_JOBS]; /* in `jobs`, else -1 */
} Workspace;

OPERATOR Lanes *strip_of(const Workspace *space, const Batch *batch, uint32_t strip) {
  return (Lanes *)batch->states + (size_t)(strip / STRIPS) * (size_t)space->layout.rows * STRIPS + strip % STRIPS;
}

OPERATOR Lanes *strip_row(Lanes *strip, int row) { return strip + row * STRIPS; }

/* The machine that a job placed on this side meets i-th. */
OPERATOR int machine_at(int side, int machines, int i) { return side == FRONT ? i : machines - 1 - i; }

#endif
