/* One line of JSON, built field by field. */
#ifndef STARSOLVE_CLI_JSON_H
#define STARSOLVE_CLI_JSON_H

#include <jansson.h>

#include "starsolve/flowshop_io.h"

/* All zeros is an empty record. A NULL value, which is how Jansson fails, is remembered until the record is printed. */
typedef struct {
  json_t *object;
  char *numerals; /* fields whose digits Jansson would not keep */
  bool failed;
} Record;

/* Each takes over `value`, or the fields of `object`. */
void record_set(Record *r, const char *key, json_t *value);
void record_merge(Record *r, json_t *object);
/* NULL is null. Such fields come last. */
void record_numeral(Record *r, const char *key, const char *digits);
void record_free(Record *r);
/* Returns the array, or NULL after releasing it. */
json_t *json_push(json_t *array, json_t *value);
/* In the user's units; null for STARSOLVE_NONE. */
json_t *json_time(starsolve_units units, int64_t ticks);
json_t *json_seconds(double seconds);
/* JSON is UTF-8, and a file's name need not be: in such a name, '_' replaces each byte outside ASCII. */
void repair_name(char *name);
json_t *json_path(const char *path);
/* Prints to standard output, and releases the record. */
starsolve_code record_print(Record *r, starsolve_error *error);

#endif
