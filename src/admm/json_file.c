#include "admm/json_file.h"

#include <stdlib.h>
#include <string.h>

#include "base/lines.h"

/* A string of JSON never spans lines. */
static void drop_comment(char *line) {
  for (bool quoted = false; *line; line++) {
    if (!quoted && (*line == '#' || strncmp(line, "//", 2) == 0)) break;
    quoted ^= *line == '"';
    line += quoted && *line == '\\' && line[1];
  }
  *line = '\0';
}

static starsolve_code copy_lines(Lines *lines, FILE *copy, starsolve_error *error) {
  for (;;) {
    TRY(lines_next(lines, error));
    if (!lines->text) return finish_writing(copy, error);
    drop_comment(lines->text);
    put(copy, "%s%s", lines->number > 1 ? "\n" : "", lines->text);
  }
}

static starsolve_code parse(const char *name, const char *text, json_t **object, starsolve_error *error) {
  json_error_t fault;
  *object = json_loads(text, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &fault);
  if (json_is_object(*object)) return STARSOLVE_OK;
  if (!*object)
    return BAD_INPUT(error, "%s:%d:%d: not JSON: %s%s", name, fault.line, fault.column, fault.text,
                     strcasestr(fault.text, "'inf") || strstr(fault.text, "'-'") ? "; write null for no bound" : "");
  json_decref(*object);
  return BAD_INPUT(error, "%s: expected a JSON object, not a list", name);
}

starsolve_code json_file_read(const char *path, const char **name, json_t **object, starsolve_error *error) {
  Lines lines;
  TRY(lines_open(&lines, path, error));
  *name = lines.path;
  char *text = NULL;
  size_t size = 0;
  FILE *copy = open_memstream(&text, &size);
  starsolve_code code = copy ? copy_lines(&lines, copy, error) : OUT_OF_MEMORY(error);
  if (copy && fclose(copy) != 0 && !code) code = OUT_OF_MEMORY(error);
  lines_close(&lines);
  if (!code) code = parse(*name, text, object, error);
  free(text);
  return code;
}
