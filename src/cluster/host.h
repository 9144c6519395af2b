/* Shares out a host's cores and GPUs among the ranks on it. */
#ifndef STARSOLVE_HOST_H
#define STARSOLVE_HOST_H

#include "runtime/hardware.h"

/* `seen[r]` is what the host's rank r could use alone. The items that the same ranks
 * see are divided evenly among those, in runs. A rank may get none. */
Hardware host_share(const Hardware *seen, int ranks, int rank);

#endif
