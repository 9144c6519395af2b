/* Edge lists. Vertices come in the order of their first mention, or by number if every name is one. */
#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "paths/io/reader.h"

/* With fewer rows, two names that never come again are no sign of a header. */
enum { ROWS_TO_SUSPECT_HEADER = 8 };

typedef struct {
  GraphReader *reader;
  Layout layout;
  json_t *numbers; /* of the vertices, by name, in the order of insertion */
  int64_t rows;
  long first_line;
  bool first_recurs; /* a later row names one of the first row's vertices */
} EdgeList;

static starsolve_code find_vertex(EdgeList *list, int role, int *vertex, starsolve_error *error) {
  const Table *table = &list->reader->table;
  const char *name = table_cell(table, list->layout.columns[role]);
  if (!*name) return BAD_LINE(&table->place, error, "the arc's %s is missing", role == TAIL ? "tail" : "head");
  const json_t *known = json_object_get(list->numbers, name);
  *vertex = (int)(known ? (size_t)json_integer_value(known) : json_object_size(list->numbers));
  if (!known && json_object_set_new(list->numbers, name, json_integer(*vertex)) != 0)
    return BAD_LINE(&table->place, error, "a name is not UTF-8 text; save the file as UTF-8");
  list->first_recurs |= list->rows && *vertex < 2;
  return STARSOLVE_OK;
}

/* As where files were joined. */
static bool repeats_header(const EdgeList *list) {
  const Table *table = &list->reader->table;
  const Layout *layout = &list->layout;
  for (int role = TAIL; role <= HEAD; role++)
    if (!layout->has_header || strcmp(table_cell(table, layout->columns[role]), layout->headings[role]) != 0)
      return false;
  return layout->columns[WEIGHT] == NO_COLUMN || !table_holds_number(table, layout->columns[WEIGHT]);
}

static starsolve_code read_row(EdgeList *list, starsolve_error *error) {
  Table *table = &list->reader->table;
  const Layout *layout = &list->layout;
  if (table->count > layout->width)
    return BAD_LINE(&table->place, error, "the row has %d cells, and %s %d", table->count,
                    layout->has_header ? "the header has" : "others have", layout->width);
  starsolve_arc arc = {.weight = 1};
  TRY(find_vertex(list, TAIL, &arc.tail, error));
  TRY(find_vertex(list, HEAD, &arc.head, error));
  if (layout->columns[WEIGHT] != NO_COLUMN &&
      table_number(table, layout->columns[WEIGHT], "the weight", &arc.weight, error)) {
    if (!list->rows) append(error->message, sizeof error->message, "; --columns FROM,TO reads a list without weights");
    return STARSOLVE_BAD_INPUT;
  }
  TRY(add_arc(list->reader, arc, error));
  list->rows++;
  if (layout->direction == NO_COLUMN || strcasecmp(table_cell(table, layout->direction), "undirected") != 0)
    return STARSOLVE_OK;
  return add_arc(list->reader, (starsolve_arc){arc.head, arc.tail, arc.weight}, error);
}

/* Its value if it is a whole number as a program would write it, else -1. */
static int plain_number(const char *name) { return name[0] == '0' && name[1] ? -1 : whole_number(name); }

static starsolve_code check_first_row(const EdgeList *list, const char **names, starsolve_error *error) {
  const GraphReader *r = list->reader;
  const Layout *layout = &list->layout;
  if (r->options.header || layout->has_header || layout->vertices >= 0) return STARSOLVE_OK;
  const Lines place = {.path = r->table.lines.path, .number = list->first_line};
  const int count = r->graph->vertices, tail = plain_number(names[r->arcs->tail]),
            head = plain_number(names[r->arcs->head]);
  const bool weighted = layout->columns[WEIGHT] != NO_COLUMN;
  bool sizes = !weighted && list->rows > 2 && head == list->rows - 1;
  for (size_t i = 2; sizes && i < 2 * r->graph->arc_count; i++) {
    const int number = plain_number(names[i % 2 ? r->arcs[i / 2].head : r->arcs[i / 2].tail]);
    sizes = number >= 0 && number <= tail;
  }
  if (sizes && tail > 1)
    return BAD_LINE(
        &place, error,
        "this row may be an arc, or the numbers of vertices and arcs; say which with --header no or --header yes");
  if (!weighted && !list->first_recurs && tail < 0 && list->rows >= ROWS_TO_SUSPECT_HEADER &&
      count < list->rows * 3 / 2)
    return BAD_LINE(
        &place, error,
        "this row may be an arc or a header, as no other has its names; say which with --header no or --header yes");
  return STARSOLVE_OK;
}

static starsolve_code check_header(const EdgeList *list, starsolve_error *error) {
  const Lines place = {.path = list->reader->table.lines.path, .number = list->layout.header_line};
  for (int role = TAIL; role <= HEAD; role++) {
    const char *heading = list->layout.headings[role];
    if (list->layout.guessed && json_object_get(list->numbers, heading))
      return BAD_LINE(&place, error,
                      "the row has no weight, and '%.100s' is a vertex; if it is a header, say --header yes", heading);
  }
  return STARSOLVE_OK;
}

/* Programs that export a column with gaps write its whole numbers as reals. */
static starsolve_code check_spelling(const EdgeList *list, const char *name, starsolve_error *error) {
  const size_t digits = strspn(name, "0123456789");
  char whole[32] = "";
  append(whole, sizeof whole, "%.*s", (int)digits, name);
  if (strcmp(name + digits, ".0") != 0 || !json_object_get(list->numbers, whole)) return STARSOLVE_OK;
  return BAD_INPUT(error, "%s: there are vertices '%s' and '%s'; spell them alike, or name them apart",
                   list->reader->table.lines.path, whole, name);
}

static int compare_numbers(const void *a, const void *b) {
  return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

static starsolve_code renumber(EdgeList *list, const char **names, starsolve_error *error) {
  GraphReader *r = list->reader;
  const int count = r->graph->vertices;
  int *places = calloc((size_t)count, sizeof *places);
  if (!places) return OUT_OF_MEMORY(error);
  qsort(names, (size_t)count, sizeof *names, compare_numbers);
  for (int v = 0; v < count; v++) {
    const json_t *former = json_object_get(list->numbers, names[v]);
    if (former) places[json_integer_value(former)] = v;
  }
  for (starsolve_arc *arc = r->arcs; arc < r->arcs + r->graph->arc_count; arc++)
    *arc = (starsolve_arc){places[arc->tail], places[arc->head], arc->weight};
  free(places);
  return STARSOLVE_OK;
}

/* A size line counts the vertices that have no arcs too. They are numbered from 0 if any is 0, and else from 1. */
static starsolve_code name_all_counted(EdgeList *list, const char **names, starsolve_error *error) {
  starsolve_graph *graph = list->reader->graph;
  const int first = json_object_get(list->numbers, "0") ? 0 : 1;
  for (size_t v = 0; v < json_object_size(list->numbers); v++)
    if (plain_number(names[v]) < 0 || plain_number(names[v]) - first >= graph->vertices)
      return BAD_INPUT(error, "%s: the size line gives %d vertices, numbered from %d, and '%s' is none of them",
                       list->reader->table.lines.path, graph->vertices, first, names[v]);
  for (int v = 0; v < graph->vertices; v++) {
    names[v] = arena_print(&graph->memory, "%d", first + v);
    if (!names[v]) return OUT_OF_MEMORY(error);
  }
  return STARSOLVE_OK;
}

static starsolve_code name_vertices(EdgeList *list, starsolve_error *error) {
  starsolve_graph *graph = list->reader->graph;
  const int named = (int)json_object_size(list->numbers);
  const bool counted = list->layout.vertices >= 0 && list->layout.vertices != named;
  TRY(set_vertices(list->reader, counted ? list->layout.vertices : named, error));
  const char **names = arena_allocate(&graph->memory, named > graph->vertices ? named : graph->vertices, sizeof *names);
  if (!names) return OUT_OF_MEMORY(error);
  graph->names = names;
  bool numbered = true;
  for (void *item = json_object_iter(list->numbers); item; item = json_object_iter_next(list->numbers, item)) {
    const char *name = arena_print(&graph->memory, "%s", json_object_iter_key(item));
    if (!name) return OUT_OF_MEMORY(error);
    TRY(check_spelling(list, name, error));
    names[json_integer_value(json_object_iter_value(item))] = name;
    numbered = numbered && plain_number(name) >= 0;
  }
  TRY(check_first_row(list, names, error));
  if (counted) TRY(name_all_counted(list, names, error));
  return numbered ? renumber(list, names, error) : STARSOLVE_OK;
}

static starsolve_code read_rows(EdgeList *list, starsolve_error *error) {
  Table *table = &list->reader->table;
  TRY(find_layout(list->reader, &list->layout, error));
  if (list->layout.vertices >= 0) TRY(set_vertices(list->reader, list->layout.vertices, error));
  for (list->first_line = table->place.number; table->count;) {
    if (!repeats_header(list)) TRY(read_row(list, error));
    TRY(table_next(table, error));
  }
  if (!list->rows) return BAD_INPUT(error, "%s: there is no arc", table->lines.path);
  if (list->layout.arcs >= 0 && list->layout.arcs != list->rows)
    return BAD_INPUT(error, "%s: the size line gives %" PRId64 " arcs, and the file has %" PRId64, table->lines.path,
                     list->layout.arcs, list->rows);
  TRY(table_check_marks(table, error));
  TRY(check_header(list, error));
  return name_vertices(list, error);
}

starsolve_code read_edge_list(GraphReader *r, starsolve_error *error) {
  EdgeList list = {.reader = r, .numbers = json_object()};
  const starsolve_code code = list.numbers ? read_rows(&list, error) : OUT_OF_MEMORY(error);
  json_decref(list.numbers);
  return code;
}
