/* A track is some chains whose batches have one size and go to the same kinds of worker. */
#ifndef STARSOLVE_PIPELINE_TRACKS_H
#define STARSOLVE_PIPELINE_TRACKS_H

#include "codelets/staged.h"
#include "search/pipeline_tuner.h"
#include "search/problem.h"

typedef struct {
  int chains;
  int32_t where[STEPS]; /* StarPU's masks */
  bool large;           /* its batches are sized for a GPU */
  Tuner tuner;
} Track;

/* Lays out a track for each kind of device, some with no chains, for the workers that run now. Returns what the
 * problem's arrangement lacks, or NULL. */
const char *tracks_arrange(const Problem *problem, Track tracks[DEVICE_KINDS]);

#endif
