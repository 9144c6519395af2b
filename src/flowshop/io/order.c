/* Reads an order of the jobs: a list, or the JSON result or CSV schedule that we wrote. */
#include <jansson.h>
#include <string.h>
#include <unistd.h>

#include "flowshop/io/reader.h"

/* The first job of that name that is not taken, as names may repeat; else any of that name; else -1. */
static int find_name(const starsolve_instance *instance, const char *name, const bool *taken) {
  int found = -1;
  for (int job = 0; job < instance->shop.jobs; job++) {
    const char *own = instance->job_names[job];
    if (strcmp(own, name) != 0 && !(*name == '\'' && strcmp(own, name + 1) == 0)) continue;
    if (!taken[job]) return job;
    found = job;
  }
  return found;
}

/* Names win when every item is one. Numbers count from 1, or from 0 if one of them is 0. */
static starsolve_code resolve(const Reader *r, const starsolve_instance *instance, const Cell *items, int count,
                              bool may_be_names, int *order) {
  int jobs = instance->shop.jobs;
  if (count != jobs) return REFUSE(r, 0, "the order lists %d jobs, and %s has %d", count, instance->name, jobs);
  bool taken[STARSOLVE_MAX_JOBS] = {false};
  bool all_names = true;
  bool all_numbers = true;
  int base = 1;
  for (int i = 0; i < count; i++) {
    all_names = all_names && find_name(instance, items[i].text, taken) >= 0;
    all_numbers = all_numbers && whole_number(items[i].text) >= 0;
    if (whole_number(items[i].text) == 0) base = 0;
  }
  bool by_name = may_be_names && (all_names || !all_numbers);
  for (int i = 0; i < count; i++) {
    int job = by_name ? find_name(instance, items[i].text, taken) : whole_number(items[i].text) - base;
    if (job < 0 || job >= jobs) return REFUSE(r, items[i].line, "%s has no job '%s'", instance->name, items[i].text);
    if (taken[job]) return REFUSE(r, items[i].line, "job '%s' comes twice", items[i].text);
    taken[job] = true;
    order[i] = job;
  }
  return STARSOLVE_OK;
}

static starsolve_code split_json(Reader *r, const char *text, Grid *g, bool *may_be_names) {
  json_t *root = NULL;
  TRY(load_json(r, text, &root));
  const json_t *list = json_is_object(root) ? json_object_get(root, "order") : root;
  *may_be_names = json_is_string(json_array_get(list, 0));
  starsolve_code code = json_is_array(list) ? STARSOLVE_OK : REFUSE(r, 0, "there is no \"order\" in this JSON");
  for (int i = 0; !code && i < (int)json_array_size(list); i++)
    code = grid_add_json(r, g, 0, i, json_array_get(list, (size_t)i));
  json_decref(root);
  return code;
}

/* Keeps the filled cells, or of a schedule the job at each new position. */
static int gather(Grid *g) {
  int count = 0;
  if (g->row_count && strcmp(grid_at(g, 0, 0).text, "position") == 0 && strcmp(grid_at(g, 0, 1).text, "job") == 0) {
    const char *position = "";
    for (int row = 1; row < g->row_count; row++) {
      if (strcmp(grid_at(g, row, 0).text, position) == 0) continue;
      position = grid_at(g, row, 0).text;
      g->cells[count++] = grid_at(g, row, 1);
    }
    return count;
  }
  for (int i = 0; i < g->cell_count; i++)
    if (*g->cells[i].text) g->cells[count++] = g->cells[i];
  return count;
}

static starsolve_code read_order(Reader *r, const starsolve_instance *instance, Grid *g, int *order) {
  const char *bytes = r->path;
  size_t size = strlen(bytes);
  bool is_list = strpbrk(bytes, ",; \n") || instance->shop.jobs == 1;
  if (strcmp(r->path, "-") == 0 || !is_list || access(r->path, F_OK) == 0)
    TRY(load_bytes(r, &bytes, &size));
  else
    r->path = "order";
  char *text = NULL;
  TRY(decode_text(r, bytes, size, &text));
  bool may_be_names = true;
  const char *separator = strpbrk(text, ",;\t");
  if (*text == '{' || *text == '[') {
    TRY(split_json(r, text, g, &may_be_names));
  } else {
    TRY(split_fields(r, text, strlen(text), (char)(separator ? *separator : ','), g));
    /* Blanks separate the jobs unless lines already do. */
    if (!separator && g->cell_count != instance->shop.jobs) {
      grid_free(g);
      TRY(split_words(r, text, g));
    }
  }
  int count = gather(g);
  return resolve(r, instance, g->cells, count, may_be_names, order);
}

starsolve_code starsolve_flowshop_read_order(const starsolve_instance *instance, const char *source, int *order,
                                             starsolve_error *error) {
  Reader r = {.path = source, .error = error};
  Grid g = {0};
  starsolve_code code = read_order(&r, instance, &g, order);
  grid_free(&g);
  arena_free(&r.scratch);
  return code;
}
