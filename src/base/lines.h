/* Reads a text file of any size line by line, and words mistakes with their place. */
#ifndef STARSOLVE_LINES_H
#define STARSOLVE_LINES_H

#include "base/support.h"

typedef struct {
  const char *path;
  FILE *file;
  char *text; /* the current line, without its line end or a byte-order mark; NULL after the last */
  long number;
  char *buffer, *rest;
  size_t capacity;
} Lines;

/* "-" is standard input. On success the caller closes. */
starsolve_code lines_open(Lines *lines, const char *path, starsolve_error *error);
starsolve_code lines_next(Lines *lines, starsolve_error *error);
void lines_close(Lines *lines);

__attribute__((format(printf, 3, 4))) void lines_complain(const Lines *lines, starsolve_error *error,
                                                          const char *format, ...);
/* Fills `error` with "PATH:LINE: ...", and yields the code. */
#define BAD_LINE(lines, error, ...) (lines_complain(lines, error, __VA_ARGS__), (starsolve_code)STARSOLVE_BAD_INPUT)

#endif
