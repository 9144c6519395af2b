#include "cli/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/support.h"

void record_set(Record *r, const char *key, json_t *value) {
  if (!r->object) r->object = json_object();
  if (json_object_set_new(r->object, key, value) != 0) r->failed = true;
}

void record_merge(Record *r, json_t *object) {
  if (!r->object) r->object = json_object();
  if (json_object_update(r->object, object) != 0) r->failed = true;
  json_decref(object);
}

void record_numeral(Record *r, const char *key, const char *digits) {
  char *longer = NULL;
  if (asprintf(&longer, "%s, \"%s\": %s", r->numerals ? r->numerals : "", key, digits ? digits : "null") < 0) {
    r->failed = true;
    return;
  }
  free(r->numerals);
  r->numerals = longer;
}

void record_free(Record *r) {
  json_decref(r->object);
  free(r->numerals);
  *r = (Record){0};
}

json_t *json_push(json_t *array, json_t *value) {
  if (json_array_append_new(array, value) == 0) return array;
  json_decref(array);
  return NULL;
}

json_t *json_time(starsolve_units units, int64_t ticks) {
  if (ticks == STARSOLVE_NONE) return json_null();
  return units.decimals ? json_real(starsolve_time_value(units, ticks)) : json_integer(ticks * units.step);
}

json_t *json_seconds(double seconds) { return json_real(round(seconds * 1e6) / 1e6); }

void repair_name(char *name) {
  json_t *text = json_string(name);
  for (char *c = name; !text && *c; c++)
    if (*c & 0x80) *c = '_';
  json_decref(text);
}

json_t *json_path(const char *path) {
  char *copy = strdup(path);
  if (!copy) return NULL;
  repair_name(copy);
  json_t *text = json_string(copy);
  free(copy);
  return text;
}

starsolve_code record_print(Record *r, starsolve_error *error) {
  char *fields = r->failed ? NULL : json_dumps(r->object, JSON_EMBED | JSON_REAL_PRECISION(15));
  if (fields) put(stdout, "{%s%s}\n", fields, r->numerals ? r->numerals : "");
  record_free(r);
  if (!fields) return OUT_OF_MEMORY(error);
  free(fields);
  return finish_writing(stdout, error);
}
