/* Flow shops in JSON. Each shape is laid out as a grid or a draft, so it meets the same checks as a spreadsheet. */
#include <jansson.h>
#include <string.h>

#include "flowshop/io/reader.h"

starsolve_code load_json(const reader *r, const char *text, json_t **root) {
  json_error_t problem;
  *root = json_loads(text, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &problem);
  return *root ? STARSOLVE_OK : REFUSE(r, problem.line, "this is not valid JSON: %s", problem.text);
}

/* A copy of a scalar as text; null is empty. */
static char *text_of(reader *r, const json_t *value) {
  if (json_is_number(value)) return arena_print(&r->scratch, "%.15g", json_number_value(value));
  const char *text = json_is_string(value) ? json_string_value(value) : "";
  if (json_is_array(value)) text = "[...]";
  if (json_is_object(value)) text = "{...}";
  if (json_is_boolean(value)) text = json_is_true(value) ? "true" : "false";
  char *copy = arena_print(&r->scratch, "%s", text);
  if (copy) tidy_text(copy);
  return copy;
}

starsolve_code grid_add_json(reader *r, grid *g, int line, int column, const json_t *value) {
  char *text = text_of(r, value);
  if (!text) return OUT_OF_MEMORY(r->error);
  return grid_add(r, g, line, column, text, json_is_number(value));
}
