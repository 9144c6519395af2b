/* Large arrays on the host. */
#ifndef STARSOLVE_RUNTIME_MEMORY_H
#define STARSOLVE_RUNTIME_MEMORY_H

#include <stddef.h>

#include "starsolve/base.h"

/* Refuses more bytes than are available, or than STARSOLVE_MEMORY allows. The rest words what needs them. */
__attribute__((format(printf, 3, 4))) starsolve_code memory_check(double bytes, starsolve_error *error,
                                                                  const char *format, ...);

/* Zeros, on huge pages where the system has them; or NULL. */
void *memory_map(size_t bytes);
void memory_unmap(void *memory);

#endif
