/* Makes one trace of all ranks, which need share no file system. */
#ifndef STARSOLVE_EVENTS_H
#define STARSOLVE_EVENTS_H

#include "cluster/world.h"

/* On every rank, after StarPU has ended: brings the events to rank 0's folder, and leaves paje.trace there. */
starsolve_code events_merge(const World *world, const char *folder, starsolve_error *error);

#endif
