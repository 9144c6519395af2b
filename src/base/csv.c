#include "base/csv.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>

/* Spreadsheets run a cell that starts with one of these signs, even in quotes, unless an apostrophe comes first. */
starsolve_code put_csv_name(FILE *file, const char *name, starsolve_error *error) {
  char *text = NULL;
  const int length = asprintf(&text, "%s%s", *name && strchr("=+-@", *name) ? "'" : "", name);
  if (length < 0) return OUT_OF_MEMORY(error);
  const int failed = csv_fwrite(file, text, (size_t)length);
  free(text);
  return failed ? finish_writing(file, error) : STARSOLVE_OK;
}

bool names_need_mark(const char *const *names, int count) {
  for (int i = 0; names && i < count; i++)
    for (const char *byte = names[i]; *byte; byte++)
      if (*byte & 0x80) return true;
  return false;
}
