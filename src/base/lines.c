#include "base/lines.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

starsolve_code lines_open(Lines *lines, const char *path, starsolve_error *error) {
  const bool piped = strcmp(path, "-") == 0;
  *lines = (Lines){.path = piped ? "stdin" : path, .file = piped ? stdin : fopen(path, "rbe")};
  return lines->file ? STARSOLVE_OK : BAD_INPUT(error, "%s: %s", path, strerror(errno));
}

starsolve_code lines_next(Lines *lines, starsolve_error *error) {
  lines->text = NULL;
  if (!lines->rest || !*lines->rest) {
    const ssize_t length = getline(&lines->buffer, &lines->capacity, lines->file);
    lines->rest = NULL;
    if (length < 0) return feof(lines->file) ? STARSOLVE_OK : BAD_INPUT(error, "%s: %s", lines->path, strerror(errno));
    if (strlen(lines->buffer) != (size_t)length)
      return BAD_INPUT(error, "%s:%ld: there is a NUL character, so this is not UTF-8 text", lines->path,
                       lines->number + 1);
    lines->rest = lines->buffer + (lines->number == 0 && strncmp(lines->buffer, "\ufeff", 3) == 0 ? 3 : 0);
  }
  /* A carriage return alone ends a line too, as in the CSV of Excel for Mac. */
  lines->text = lines->rest;
  char *end = lines->text + strcspn(lines->text, "\r\n");
  lines->rest = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
  *end = '\0';
  lines->number++;
  return STARSOLVE_OK;
}

void lines_close(Lines *lines) {
  if (lines->file != stdin) (void)fclose(lines->file); /* nothing was written */
  free(lines->buffer);
}

void lines_complain(const Lines *lines, starsolve_error *error, const char *format, ...) {
  char cause[sizeof error->message];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(cause, sizeof cause, format, arguments);
  va_end(arguments);
  error_format(error, "%s:%ld: ", lines->path, lines->number);
  append(error->message, sizeof error->message, "%s", cause);
}
