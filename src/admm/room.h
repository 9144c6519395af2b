#ifndef STARSOLVE_ADMM_ROOM_H
#define STARSOLVE_ADMM_ROOM_H

#include <unistd.h>

#include "base/error.h"

/* malloc would promise the memory, and the process would be killed once it used it. */
static inline starsolve_code room_for(double bytes, const char *what, starsolve_error *error) {
  const double machine = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
  if (machine <= 0 || bytes < 0.9 * machine) return STARSOLVE_OK;
  return BAD_INPUT(error, "%s needs %.3g GB of memory, and this machine has %.3g GB", what, bytes / 1e9, machine / 1e9);
}

#endif
