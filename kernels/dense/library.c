#include "kernels/dense/library.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

#include "base/error.h"

static starsolve_code load(const char *file, const Symbol *symbols, starsolve_error *error) {
  void *library = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
  if (!library) return FAILURE(error, "dense matrices need %s: %s", file, dlerror());
  for (; symbols->name; symbols++) {
    void *function = dlsym(library, symbols->name);
    if (!function) return FAILURE(error, "%s has no function %s", file, symbols->name);
    /* Another solve may be calling through it. */
    if (memcmp(symbols->pointer, &function, sizeof function) != 0) memcpy(symbols->pointer, &function, sizeof function);
  }
  return STARSOLVE_OK;
}

starsolve_code library_load(const char *file, const Symbol *symbols, starsolve_error *error) {
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  (void)pthread_mutex_lock(&mutex); /* a default mutex fails only when it is misused */
  const starsolve_code code = load(file, symbols, error);
  (void)pthread_mutex_unlock(&mutex);
  return code;
}
