/* Flow shops in JSON. Each shape is laid out as a grid or a draft, so it meets the same checks as a spreadsheet. */
#include <jansson.h>
#include <limits.h>
#include <math.h>
#include <string.h>

#include "flowshop/io/reader.h"
#include "flowshop/io/vocabulary.h"

starsolve_code load_json(const Reader *r, const char *text, json_t **root) {
  /* Each value of a long list follows a comma, so this bounds the memory that parsing takes. */
  int commas = 0;
  for (const char *next = text; *next; next++) commas += *next == ',';
  if (commas >= STARSOLVE_MAX_CELLS) return refuse_cells(r, 0);
  json_error_t problem;
  *root = json_loads(text, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &problem);
  return *root ? STARSOLVE_OK : REFUSE(r, problem.line, "this is not valid JSON: %s", problem.text);
}

/* A copy of a scalar as text; null is empty. */
static char *text_of(Reader *r, const json_t *value) {
  if (json_is_number(value)) return arena_print(&r->scratch, "%.15g", json_number_value(value));
  const char *text = json_is_string(value) ? json_string_value(value) : "";
  if (json_is_array(value)) text = "[...]";
  if (json_is_object(value)) text = "{...}";
  if (json_is_boolean(value)) text = json_is_true(value) ? "true" : "false";
  char *copy = arena_print(&r->scratch, "%s", text);
  if (copy) tidy_text(copy);
  return copy;
}

starsolve_code grid_add_json(Reader *r, Grid *g, int line, int column, const json_t *value) {
  char *text = text_of(r, value);
  if (!text) return OUT_OF_MEMORY(r->error);
  return grid_add(r, g, line, column, text, json_is_number(value));
}

/* A label that is known to be text. */
static starsolve_code add_text(Reader *r, Grid *g, int line, int column, const char *text) {
  char *copy = arena_print(&r->scratch, "%s", text);
  if (!copy) return OUT_OF_MEMORY(r->error);
  return grid_add(r, g, line, column, copy, false);
}

static int size_of(const json_t *array) { return (int)json_array_size(array); }
static json_t *item(const json_t *array, int index) { return json_array_get(array, (size_t)index); }
static bool is_nested(const json_t *value) { return json_is_array(value) || json_is_object(value); }
static bool is_matrix(const json_t *value) { return json_is_array(value) && is_nested(item(value, 0)); }
static bool is_scalar(const json_t *value) { return !is_nested(value); }
static bool is_list(const json_t *value) { return json_is_array(value); }
static bool is_object(const json_t *value) { return json_is_object(value); }
static bool is_count(const json_t *value) { return json_is_number(value); }
static bool is_names(const json_t *value) { return json_is_array(value) && !is_matrix(value); }

/* The first member that passes `test` and whose key is a heading for `terms`. A key such as n_jobs counts too. */
static json_t *find_member(json_t *object, unsigned terms, bool (*test)(const json_t *)) {
  const char *key = NULL;
  json_t *value = NULL;
  json_object_foreach(object, key, value) {
    size_t prefix = strncmp(key, "n_", 2) == 0 ? 2 : 0;
    if (test(value) && is_heading(key + prefix, terms)) return value;
  }
  return NULL;
}

/* The member that holds the times: by its key, or as the only one that could. */
static json_t *find_times(json_t *object, bool (*test)(const json_t *)) {
  json_t *found = find_member(object, TERM_TIME, test);
  if (!found) found = find_member(object, TERM_STEP, test);
  if (!found) found = find_member(object, TERM_JOB, test);
  if (found) return found;
  const char *key = NULL;
  json_t *value = NULL;
  json_object_foreach(object, key, value) {
    if (!test(value)) continue;
    if (found) return NULL;
    found = value;
  }
  return found;
}

/* A row is an array, or an object with a name and an array. */
static json_t *row_items(json_t *row) { return json_is_object(row) ? find_times(row, is_list) : row; }

static json_t *row_name(json_t *row) {
  json_t *name = json_object_get(row, "name");
  return name ? name : find_member(row, TERM_JOB | TERM_ID, is_scalar);
}

/* What the object around a matrix says of its jobs or machines. */
typedef struct {
  int count; /* or -1 */
  const json_t *names;
} Side;

static Side find_side(json_t *object, Term kind, const char *letter) {
  Side s = {-1, find_member(object, kind, is_names)};
  const json_t *count = find_member(object, kind, is_count);
  if (!count) count = json_object_get(object, letter);
  if (s.names)
    s.count = size_of(s.names);
  else if (json_is_number(count))
    s.count = (int)fmax(0, fmin(json_number_value(count), INT_MAX));
  return s;
}

static bool fits(Side s, int count) { return s.count < 0 || s.count == count; }

static starsolve_code name_entry(Reader *r, Entry *e, const json_t *name) {
  if (!name) return STARSOLVE_OK;
  const char *text = text_of(r, name);
  if (!text) return OUT_OF_MEMORY(r->error);
  if (*text) e->name = text;
  return STARSOLVE_OK;
}

static starsolve_code fill_row(Reader *r, Draft *d, bool by_job, int index, json_t *row) {
  const json_t *items = row_items(row);
  int width = by_job ? d->machines.count : d->jobs.count;
  if (size_of(items) != width)
    return REFUSE(r, index + 1, "this row has %d times, and the first has %d", size_of(items), width);
  for (int i = 0; i < width; i++) {
    const char *text = text_of(r, item(items, i));
    if (!text) return OUT_OF_MEMORY(r->error);
    *(by_job ? draft_cell(d, index, i) : draft_cell(d, i, index)) =
        make_cell(text, index + 1, json_is_number(item(items, i)));
  }
  return name_entry(r, &(by_job ? d->jobs : d->machines).entries[index], row_name(row));
}

/* A row is a job, unless the counts or names around the matrix show otherwise. */
static starsolve_code read_matrix(Reader *r, json_t *around, const json_t *rows, const char *name) {
  Side jobs = find_side(around, TERM_JOB, "n");
  Side machines = find_side(around, TERM_MACHINE, "m");
  int height = size_of(rows);
  int width = size_of(row_items(item(rows, 0)));
  bool by_job = r->options.rows != STARSOLVE_ROWS_MACHINES && fits(jobs, height) && fits(machines, width) &&
                (r->options.rows || rows != find_member(around, TERM_MACHINE, is_matrix));
  if (!by_job && (r->options.rows == STARSOLVE_ROWS_JOBS || !fits(jobs, width) || !fits(machines, height)))
    return REFUSE(r, 0, "%d rows of %d times do not match the jobs and machines that the file lists", height, width);
  TRY(check_size(r, 0, by_job ? height : width, by_job ? width : height));
  Draft d = {.name = name};
  TRY(draft_allocate(r, &d, by_job ? height : width, by_job ? width : height));
  for (int i = 0; i < height; i++) TRY(fill_row(r, &d, by_job, i, item(rows, i)));
  for (int i = 0; i < d.jobs.count; i++) TRY(name_entry(r, &d.jobs.entries[i], item(jobs.names, i)));
  for (int i = 0; i < d.machines.count; i++) TRY(name_entry(r, &d.machines.entries[i], item(machines.names, i)));
  append(d.layout, sizeof d.layout, "a row for each %s", by_job ? "job" : "machine");
  return draft_finish(r, &d);
}

/* Jobs as lists of [machine, time] or {"machine": ..., "time": ...} become a long table. */
static starsolve_code lay_out_operations(Reader *r, const json_t *rows, Grid *g) {
  static const char *const header[] = {"job", "machine", "time"};
  for (int i = 0; i < COUNT_OF(header); i++) TRY(add_text(r, g, 0, i, header[i]));
  TRY(grid_end_row(r, g));
  for (int job = 0; job < size_of(rows); job++) {
    const json_t *operations = row_items(item(rows, job));
    const json_t *name = row_name(item(rows, job));
    char position[16] = "";
    append(position, sizeof position, "%d", job + 1);
    if (!size_of(operations)) return REFUSE(r, job + 1, "this job has no operations");
    for (int i = 0; i < size_of(operations); i++) {
      json_t *o = item(operations, i);
      const json_t *machine = size_of(o) == 2 ? item(o, 0) : find_member(o, TERM_MACHINE, is_scalar);
      const json_t *time = size_of(o) == 2 ? item(o, 1) : find_member(o, TERM_TIME, is_scalar);
      if (!machine || !time) return REFUSE(r, job + 1, "operation %d is not a machine and a time", i + 1);
      TRY(name ? grid_add_json(r, g, job + 1, 0, name) : add_text(r, g, job + 1, 0, position));
      TRY(grid_add_json(r, g, job + 1, 1, machine));
      TRY(grid_add_json(r, g, job + 1, 2, time));
      TRY(grid_end_row(r, g));
    }
  }
  return STARSOLVE_OK;
}

/* One object with the keys of `first`, which give the columns. Without a record, the keys themselves. */
static starsolve_code lay_out_record(Reader *r, json_t *first, const json_t *record, int line, int column, Grid *g) {
  const char *key = NULL;
  json_t *value = NULL;
  if (record && json_object_size(record) > json_object_size(first))
    return REFUSE(r, line, "this row has a key that the first lacks");
  if (record && !json_is_object(record)) return REFUSE(r, line, "this row is not an object, unlike the first");
  json_object_foreach(first, key, value) {
    TRY(record ? grid_add_json(r, g, line, column, json_object_get(record, key)) : add_text(r, g, line, column, key));
    column++;
  }
  if (!g->open.width) return REFUSE(r, line, "this row is empty");
  return grid_end_row(r, g);
}

static starsolve_code lay_out_array(Reader *r, const json_t *array, int line, int column, Grid *g) {
  if (!size_of(array)) return REFUSE(r, line, "this row is not an array of times");
  for (int i = 0; i < size_of(array); i++) TRY(grid_add_json(r, g, line, column + i, item(array, i)));
  return grid_end_row(r, g);
}

static starsolve_code lay_out_rows(Reader *r, const json_t *rows, Grid *g) {
  json_t *first = item(rows, 0);
  if (json_is_object(first)) TRY(lay_out_record(r, first, NULL, 0, 0, g));
  for (int i = 0; i < size_of(rows); i++)
    TRY(json_is_object(first) ? lay_out_record(r, first, item(rows, i), i + 1, 0, g)
                              : lay_out_array(r, item(rows, i), i + 1, 0, g));
  return STARSOLVE_OK;
}

/* {"J1": [3, 4], ...} or {"J1": {"Cut": 3, ...}, ...} */
static starsolve_code lay_out_named_rows(Reader *r, json_t *object, Grid *g) {
  json_t *first = json_object_iter_value(json_object_iter(object));
  if (!is_nested(first)) return REFUSE(r, 0, "there is no matrix of times; put it under the key \"times\"");
  if (json_is_object(first)) TRY(lay_out_record(r, first, NULL, 0, 1, g));
  const char *key = NULL;
  json_t *row = NULL;
  int line = 0;
  json_object_foreach(object, key, row) {
    TRY(add_text(r, g, ++line, 0, key));
    TRY(json_is_object(first) ? lay_out_record(r, first, row, line, 1, g) : lay_out_array(r, row, line, 1, g));
  }
  return STARSOLVE_OK;
}

/* {"Job": ["Door", ...], "Cut": [3, ...], ...}: the keys are the header. */
static starsolve_code lay_out_columns(Reader *r, json_t *object, int height, Grid *g) {
  TRY(lay_out_record(r, object, NULL, 0, 0, g));
  for (int row = 0; row < height; row++) {
    const char *key = NULL;
    json_t *values = NULL;
    int column = 0;
    json_object_foreach(object, key, values) {
      if (size_of(values) != height)
        return REFUSE(r, 0, "\"%s\" does not have a value for each of the %d jobs", key, height);
      TRY(grid_add_json(r, g, row + 1, column++, item(values, row)));
    }
    TRY(grid_end_row(r, g));
  }
  return STARSOLVE_OK;
}

static starsolve_code read_shape(Reader *r, json_t *root, const char *name, Grid *g) {
  json_t *rows = json_is_object(root) ? find_times(root, is_matrix) : root;
  const json_t *first = item(row_items(item(rows, 0)), 0);
  const json_t *labels = find_member(root, TERM_JOB | TERM_ID, is_names);
  json_t *inner = find_member(root, TERM_TIME | TERM_JOB, is_object);
  const char *first_text = json_string_value(first);
  if (!rows && labels)
    TRY(lay_out_columns(r, root, size_of(labels), g));
  else if (!rows)
    TRY(lay_out_named_rows(r, inner ? inner : root, g));
  else if (!is_matrix(rows))
    return REFUSE(r, 0, "expected an array with a row of times for each job");
  else if (is_nested(first))
    TRY(lay_out_operations(r, rows, g));
  else if (!first || (first_text && !make_cell(first_text, 0, false).numeric && !stands_for_time(first_text)))
    TRY(lay_out_rows(r, rows, g));
  else
    return read_matrix(r, root, rows, name);
  return read_table(r, g, name);
}

static starsolve_code read_instance(Reader *r, json_t *root) {
  const json_t *label = json_object_get(root, "name");
  const char *name = json_is_string(label) ? text_of(r, label) : "";
  if (!name) return OUT_OF_MEMORY(r->error);
  if (!*name) name = NULL;
  if (!reader_wants(r, name)) return STARSOLVE_OK;
  Grid g = {0};
  starsolve_code code = read_shape(r, root, name, &g);
  grid_free(&g);
  return code;
}

/* An object with a matrix of times is an instance, where one with a list of operations is a job. */
static bool is_instance(json_t *value) {
  return json_is_object(value) && find_times(value, is_matrix) && !find_member(value, TERM_STEP, is_matrix) &&
         !json_object_get(value, "tasks");
}

static starsolve_code read_root(Reader *r, json_t *root) {
  const json_t *list = is_instance(item(root, 0)) ? root : json_object_get(root, "instances");
  r->part = "JSON";
  if (!json_is_array(list)) return read_instance(r, root);
  for (int i = 0; i < size_of(list); i++) {
    r->part = arena_print(&r->scratch, "JSON instance %d", i + 1);
    if (!r->part) return OUT_OF_MEMORY(r->error);
    TRY(read_instance(r, item(list, i)));
  }
  return STARSOLVE_OK;
}

starsolve_code read_json(Reader *r, const char *text) {
  json_t *root = NULL;
  TRY(load_json(r, text, &root));
  r->format = "JSON";
  starsolve_code code = read_root(r, root);
  json_decref(root);
  return code;
}
