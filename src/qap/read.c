/* A QAPLIB file: the size, then two square matrices, with any white space between the numbers. */
#include <ctype.h>
#include <errno.h>
#include <string.h>

#include "base/error.h"
#include "qap/qap.h"

typedef struct {
  FILE *file;
  const char *path;
  int line; /* of the last word */
  char word[24];
  starsolve_error *error;
} Reader;

/* False at the end of the file. A long word is cut short, and is then too large to be a value. */
static bool next_word(Reader *r) {
  int c = 0, lines = 0;
  while (isspace(c = getc(r->file))) lines += c == '\n';
  if (c == EOF) return false;
  r->line += lines;
  size_t length = 0;
  for (; c != EOF && !isspace(c) && length + 1 < sizeof r->word; c = getc(r->file))
    r->word[length++] = (char)(isgraph(c) ? c : '?');
  r->word[length] = '\0';
  if (c != EOF) (void)ungetc(c, r->file); /* one character always fits */
  return true;
}

static starsolve_code read_number(Reader *r, const char *what, uint32_t most, uint32_t *number) {
  if (!next_word(r))
    return ferror(r->file) ? BAD_INPUT(r->error, "%s: %s", r->path, strerror(errno))
                           : BAD_INPUT(r->error, "%s:%d: the file ends before %s", r->path, r->line, what);
  uint64_t value = strlen(r->word) + 1 < sizeof r->word ? 0 : UINT32_MAX;
  for (const char *c = r->word; *c && value <= most; c++)
    value = isdigit((unsigned char)*c) ? 10 * value + (uint64_t)(*c - '0') : UINT32_MAX;
  if (value > most)
    return BAD_INPUT(r->error, "%s:%d: %s is '%s'; it must be a whole number from 0 to %u", r->path, r->line, what,
                     r->word, most);
  *number = (uint32_t)value;
  return STARSOLVE_OK;
}

static starsolve_code read_matrix(Reader *r, const char *which, int size, qap_matrix *matrix) {
  starsolve_code code = STARSOLVE_OK;
  for (int i = 0; !code && i < size * size; i++) {
    char what[80];
    (void)snprintf(what, sizeof what, "row %d, column %d of the %s matrix", i / size + 1, i % size + 1, which);
    code = read_number(r, what, INT32_MAX, &matrix->values[i / size][i % size]);
  }
  return code;
}

starsolve_code qap_read(FILE *file, const char *path, qap_model *model, starsolve_error *error) {
  Reader r = {.file = file, .path = path, .line = 1, .error = error};
  uint32_t size = 0;
  starsolve_code code = read_number(&r, "the size", INT32_MAX, &size);
  if (code) return code;
  if (size < 1 || size > QAP_MAX_SIZE)
    return BAD_INPUT(error, "%s:%d: the size is %u; it may be 1 to %d", path, r.line, size, QAP_MAX_SIZE);
  model->size = (int)size;
  code = read_matrix(&r, "first", model->size, &model->flow);
  if (!code) code = read_matrix(&r, "second", model->size, &model->distance);
  if (code || !next_word(&r)) return code;
  return BAD_INPUT(error, "%s:%d: '%s' follows the two matrices of size %u", path, r.line, r.word, size);
}
