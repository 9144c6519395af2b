/* From a path to bytes, and from bytes to text. */
#include <errno.h>
#include <iconv.h>
#include <string.h>
#include <sys/stat.h>

#include "flowshop/io/reader.h"

void reader_complain(const Reader *r, int line, const char *format, ...) {
  char cause[sizeof r->error->message];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(cause, sizeof cause, format, arguments);
  va_end(arguments);
  char *message = r->error->message;
  size_t size = sizeof r->error->message;
  error_format(r->error, "%s", r->path);
  if (r->part) append(message, size, ": %s", r->part);
  if (line) append(message, size, r->part ? ", row %d" : ":%d", line);
  append(message, size, ": %s", cause);
}

starsolve_code check_bytes(const Reader *r, size_t size) {
  if (size <= STARSOLVE_MAX_FILE_BYTES) return STARSOLVE_OK;
  return REFUSE(r, 0, "the file is over the limit of %d MiB", STARSOLVE_MAX_FILE_BYTES >> 20);
}

static starsolve_code read_stream(Reader *r, FILE *file, const char **bytes, size_t *size) {
  struct stat status;
  if (fstat(fileno(file), &status) != 0) return REFUSE(r, 0, "%s", strerror(errno));
  TRY(check_bytes(r, (size_t)status.st_size));
  /* Pages that a short file leaves untouched cost nothing. */
  char *buffer = arena_allocate(&r->scratch, STARSOLVE_MAX_FILE_BYTES + 1, 1);
  if (!buffer) return OUT_OF_MEMORY(r->error);
  *bytes = buffer;
  *size = fread(buffer, 1, STARSOLVE_MAX_FILE_BYTES + 1, file);
  if (ferror(file)) return REFUSE(r, 0, "%s", strerror(errno));
  return check_bytes(r, *size);
}

starsolve_code load_bytes(Reader *r, const char **bytes, size_t *size) {
  if (strcmp(r->path, "-") == 0) {
    r->path = "stdin";
    return read_stream(r, stdin, bytes, size);
  }
  FILE *file = fopen(r->path, "rbe");
  if (!file) return REFUSE(r, 0, "%s", strerror(errno));
  starsolve_code code = read_stream(r, file, bytes, size);
  (void)fclose(file); /* nothing was written */
  return code;
}

/* Returns the number of the last line. */
static int unify_line_ends(char *text) {
  int line = 1;
  char *end = text;
  for (const char *next = text; *next; next++) {
    if (next[0] == '\r' && next[1] == '\n') continue;
    *end = (char)(*next == '\r' ? '\n' : *next);
    line += *end++ == '\n';
  }
  *end = '\0';
  return line;
}

starsolve_code decode_text(Reader *r, const char *bytes, size_t size, char **text) {
  const char *encoding = r->options.encoding ? r->options.encoding : "UTF-8";
  size_t room = 4 * size;
  char *start = arena_allocate(&r->scratch, 1, room + 1);
  if (!start) return OUT_OF_MEMORY(r->error);
  iconv_t converter = iconv_open("UTF-8", encoding);
  if ((intptr_t)converter == -1) return BAD_INPUT(r->error, "unknown encoding '%s'; `iconv -l` lists them", encoding);
  char *input = (char *)bytes;
  char *end = start;
  bool valid = iconv(converter, &input, &size, &end, &room) != (size_t)-1;
  bool has_nul = start + strlen(start) != end;
  (void)iconv_close(converter); /* fails only for a bad descriptor */
  int line = unify_line_ends(start);
  if (has_nul) return REFUSE(r, line, "there is a NUL character, so this is not text, or needs --encoding utf-16le");
  if (!valid)
    return REFUSE(r, line,
                  "this is not %s text; save the file as UTF-8 or .xlsx, or name its encoding, such as "
                  "--encoding windows-1252 (Excel's CSV) or --encoding utf-16 (Excel's Unicode text)",
                  encoding);
  *text = start + (strncmp(start, "\ufeff", 3) == 0 ? 3 : 0);
  return STARSOLVE_OK;
}
