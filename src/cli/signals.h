#ifndef STARSOLVE_CLI_SIGNALS_H
#define STARSOLVE_CLI_SIGNALS_H

#include <signal.h>

#include "starsolve/base.h"

/* The number of the signal that asked for a stop, or 0. */
extern volatile sig_atomic_t stop_signal;

/* From now on SIGINT and SIGTERM set `stop_signal` instead of ending the process. */
starsolve_code catch_signals(starsolve_error *error);

#endif
