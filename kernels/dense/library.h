/* Loads functions from a shared library that the program is not linked to. */
#ifndef STARSOLVE_DENSE_LIBRARY_H
#define STARSOLVE_DENSE_LIBRARY_H

#include "starsolve/base.h"

typedef struct {
  const char *name;
  void *pointer; /* to a pointer to a function */
} Symbol;

/* For a list of functions, these make the members of a struct, and the symbols that fill one called `api`. A header
 * may rename a function with a macro. */
#define FUNCTION_MEMBER(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
#define FUNCTION_SYMBOL(name) {QUOTED(name), &api.name},
#define QUOTED(text) QUOTED_AS_IS(text)
#define QUOTED_AS_IS(text) #text

/* `symbols` ends with a NULL name. A library that has loaded stays, and loading it again changes nothing. */
starsolve_code library_load(const char *file, const Symbol *symbols, starsolve_error *error);

#endif
