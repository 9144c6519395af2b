#ifndef STARSOLVE_ERROR_H
#define STARSOLVE_ERROR_H

#include <stdarg.h>
#include <stdio.h>

#include "starsolve/base.h"

__attribute__((format(printf, 2, 3))) static inline void error_format(starsolve_error *error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(error->message, sizeof error->message, format, arguments);
  va_end(arguments);
}

/* Each fills `error` and yields its code. They are macros so that static analysis sees the code. */
#define FAILURE(error, ...) (error_format(error, __VA_ARGS__), (starsolve_code)STARSOLVE_FAILED)
#define BAD_INPUT(error, ...) (error_format(error, __VA_ARGS__), (starsolve_code)STARSOLVE_BAD_INPUT)
#define OUT_OF_MEMORY(error) FAILURE(error, "out of memory")

#endif
