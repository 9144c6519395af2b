#include "cli/signals.h"

#include <errno.h>
#include <string.h>

#include "base/error.h"

volatile sig_atomic_t stop_signal;

static void request_stop(int number) { stop_signal = number; }

/* A second signal does not kill: timeout(1) and mpirun send theirs twice. */
starsolve_code catch_signals(starsolve_error *error) {
  struct sigaction action = {.sa_handler = request_stop, .sa_flags = SA_RESTART};
  if (sigemptyset(&action.sa_mask) != 0 || sigaction(SIGINT, &action, NULL) != 0 ||
      sigaction(SIGTERM, &action, NULL) != 0)
    return FAILURE(error, "cannot catch signals: %s", strerror(errno));
  return STARSOLVE_OK;
}
