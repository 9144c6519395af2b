/* A grid of cells, and the two ways to cut text into one. */
#include <csv.h>
#include <stdlib.h>
#include <string.h>

#include "flowshop/io/number.h"
#include "flowshop/io/reader.h"

Cell make_cell(const char *text, int line, bool typed) {
  Number value;
  return (Cell){text, line, number_parse_any(text, &value), typed};
}

starsolve_code grid_add(Reader *r, Grid *g, int line, int column, char *text, bool typed) {
  tidy_text(text);
  if (!*text) return STARSOLVE_OK;
  if (!g->open.width) g->open = (GridRow){.first = g->cell_count, .line = line};
  if (column < g->open.width) return REFUSE(r, line, "the cells are out of order");
  if (column - g->open.width >= STARSOLVE_MAX_CELLS - g->cell_count) return refuse_cells(r, line);
  for (; g->open.width <= column; g->open.width++) {
    Cell *cells = grow(g->cells, g->cell_count, &g->cell_capacity, sizeof *cells);
    if (!cells) return OUT_OF_MEMORY(r->error);
    g->cells = cells;
    cells[g->cell_count++] = (Cell){.text = "", .line = line};
  }
  Cell added = make_cell(text, line, typed);
  g->cells[g->cell_count - 1] = added;
  g->open.filled++;
  g->open.numbers += added.numeric;
  return STARSOLVE_OK;
}

starsolve_code grid_end_row(Reader *r, Grid *g) {
  if (!g->open.width) return STARSOLVE_OK;
  GridRow *rows = grow(g->rows, g->row_count, &g->row_capacity, sizeof *rows);
  if (!rows) return OUT_OF_MEMORY(r->error);
  g->rows = rows;
  rows[g->row_count++] = g->open;
  if (g->open.width > g->width) g->width = g->open.width;
  g->open = (GridRow){0};
  return STARSOLVE_OK;
}

Cell grid_at(const Grid *g, int row, int column) {
  const GridRow *cells = &g->rows[row];
  return column < cells->width ? g->cells[cells->first + column] : (Cell){.text = "", .line = cells->line};
}

void grid_free(Grid *g) {
  free(g->cells);
  free(g->rows);
  *g = (Grid){0};
}

starsolve_code split_words(Reader *r, const char *text, Grid *g) {
  char *rest = arena_print(&r->scratch, "%s", text);
  if (!rest) return OUT_OF_MEMORY(r->error);
  for (int line = 1; rest; line++) {
    char *words = strsep(&rest, "\n");
    const char *tab = strchr(words + strspn(words, " \t"), '\t');
    bool tabbed = tab && tab[strspn(tab, " \t")];
    tidy_text(words);
    if (*words == '#' && !tabbed) continue;
    char *comment = strstr(words, " # ");
    if (comment) *comment = '\0';
    for (int column = 0; words; column++) TRY(grid_add(r, g, line, column, strsep(&words, " "), false));
    g->open.tabbed = tabbed;
    TRY(grid_end_row(r, g));
  }
  return STARSOLVE_OK;
}

typedef struct {
  Reader *reader;
  Grid *grid;
  char *storage;
  int line, column;
  bool at_end;
  starsolve_code code;
} FieldSink;

static void take_field(void *field, size_t size, void *user) {
  FieldSink *sink = user;
  char *text = sink->storage;
  if (size) memcpy(text, field, size);
  sink->storage += size + 1;
  int line = sink->line;
  for (size_t i = 0; i < size; i++) sink->line += text[i] == '\n';
  /* Parsing is lax, for names like 12" pipe, so a quote that is never closed runs on to the next one or to the end. */
  if (sink->line > line && (sink->at_end || strchr(text, '"')) && !sink->grid->stray_quote)
    sink->grid->stray_quote = line;
  if (!sink->code) sink->code = grid_add(sink->reader, sink->grid, line, sink->column++, text, false);
}

static void take_line_end(int terminator, void *user) {
  (void)terminator;
  FieldSink *sink = user;
  if (!sink->code) sink->code = grid_end_row(sink->reader, sink->grid);
  sink->line++;
  sink->column = 0;
}

starsolve_code split_fields(Reader *r, const char *text, size_t size, char separator, Grid *g) {
  FieldSink sink = {.reader = r, .grid = g, .storage = arena_allocate(&r->scratch, 1, size + 1), .line = 1};
  struct csv_parser parser;
  if (!sink.storage || csv_init(&parser, CSV_REPALL_NL) != 0) return OUT_OF_MEMORY(r->error);
  csv_set_delim(&parser, (unsigned char)separator);
  csv_set_blk_size(&parser, size + 2); /* the default grows a long field by small steps */
  bool parsed = csv_parse(&parser, text, size, take_field, take_line_end, &sink) == size;
  sink.at_end = size && text[size - 1] != '"';
  parsed = parsed && csv_fini(&parser, take_field, take_line_end, &sink) == 0;
  csv_free(&parser);
  if (sink.code) return sink.code;
  return parsed ? STARSOLVE_OK : OUT_OF_MEMORY(r->error);
}
