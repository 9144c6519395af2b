/* Excel workbooks (ECMA-376). Each visible sheet with a table of numbers is an instance. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "flowshop/io/number.h"
#include "flowshop/io/package.h"

enum { MAX_FORMATS = 1024, CELL_BYTES = 1024 };

/* A spreadsheet keeps a time or a date as a count of days, and only the cell's style says so. */
typedef enum { SHOWN_AS_NUMBER, SHOWN_AS_CLOCK, SHOWN_AS_DATE } ShownAs;

typedef struct {
  const char *name, *id, *part;
  bool hidden;
} Sheet;

typedef struct {
  Reader *reader;
  Package package;
  Sheet *sheets;
  char **strings;
  ShownAs *styles;
  int sheet_count, string_count, style_count;
  int sheet_capacity, string_capacity, style_capacity;
  const char *strings_part, *styles_part;
  ShownAs formats[MAX_FORMATS];
  bool in_cell_styles, in_phonetics;

  Grid *grid;
  int row, column, style;
  char type[16];
  char text[CELL_BYTES];
} Workbook;

static bool same(const char *a, const char *b) { return strcmp(a, b) == 0; }

static starsolve_code start_workbook(void *user, const char *element, const char **attributes) {
  Workbook *w = user;
  if (!same(element, "sheet")) return STARSOLVE_OK;
  if (w->sheet_count == STARSOLVE_MAX_INSTANCES)
    return REFUSE(w->reader, 0, "the workbook is over the limit of %d sheets", STARSOLVE_MAX_INSTANCES);
  Sheet *sheets = grow(w->sheets, w->sheet_count, &w->sheet_capacity, sizeof *sheets);
  if (sheets) w->sheets = sheets;
  char *name = arena_print(&w->reader->scratch, "%s", attribute(attributes, "name"));
  const char *id = arena_print(&w->reader->scratch, "%s", attribute(attributes, "id"));
  if (!sheets || !name || !id) return OUT_OF_MEMORY(w->reader->error);
  tidy_text(name);
  sheets[w->sheet_count++] =
      (Sheet){.name = name, .id = id, .hidden = strcasestr(attribute(attributes, "state"), "hidden") != NULL};
  return STARSOLVE_OK;
}

static starsolve_code start_relationship(void *user, const char *element, const char **attributes) {
  Workbook *w = user;
  const char *type = strrchr(attribute(attributes, "Type"), '/');
  if (!same(element, "Relationship") || !type) return STARSOLVE_OK;
  const char *target = attribute(attributes, "Target");
  const char *part = arena_print(&w->reader->scratch, "%s%s", *target == '/' ? "" : "xl/", target + (*target == '/'));
  if (!part) return OUT_OF_MEMORY(w->reader->error);
  if (same(type, "/sharedStrings")) w->strings_part = part;
  if (same(type, "/styles")) w->styles_part = part;
  for (int i = 0; i < w->sheet_count && same(type, "/worksheet"); i++)
    if (same(w->sheets[i].id, attribute(attributes, "Id"))) w->sheets[i].part = part;
  return STARSOLVE_OK;
}

/* Quoted and escaped text, and brackets such as [Red], say nothing of the value; [h], [m] and [s] do. */
static ShownAs classify_format(const char *code) {
  bool clock = false;
  for (; *code && *code != ';'; code++) {
    char letter = (char)tolower((unsigned char)*code);
    if (letter == 'y' || letter == 'd') return SHOWN_AS_DATE;
    clock = clock || letter == 'h' || letter == 's' || letter == 'm';
    if (letter == '"')
      code = strchrnul(code + 1, '"');
    else if (letter == '[' && (!strchr("hms", tolower((unsigned char)code[1])) || !strncasecmp(code, "[ma", 3)))
      code = strchrnul(code, ']');
    else if (strchr("\\_*", letter))
      code++;
    if (!*code) break;
  }
  return clock ? SHOWN_AS_CLOCK : SHOWN_AS_NUMBER;
}

static void set_builtin_formats(ShownAs *formats) {
  static const struct {
    int first, last;
    ShownAs shown;
  } builtin[] = {{14, 17, SHOWN_AS_DATE},  {18, 21, SHOWN_AS_CLOCK}, {22, 22, SHOWN_AS_DATE}, {27, 31, SHOWN_AS_DATE},
                 {32, 33, SHOWN_AS_CLOCK}, {45, 47, SHOWN_AS_CLOCK}, {50, 58, SHOWN_AS_DATE}};
  for (int i = 0; i < COUNT_OF(builtin); i++)
    for (int id = builtin[i].first; id <= builtin[i].last; id++) formats[id] = builtin[i].shown;
}

static starsolve_code start_style(void *user, const char *element, const char **attributes) {
  Workbook *w = user;
  int id = whole_number(attribute(attributes, "numFmtId"));
  bool known = id >= 0 && id < MAX_FORMATS;
  if (same(element, "cellXfs")) w->in_cell_styles = true;
  /* Those after the cells' styles belong to conditional formats. */
  if (same(element, "numFmt") && known && !w->in_cell_styles)
    w->formats[id] = classify_format(attribute(attributes, "formatCode"));
  if (!same(element, "xf") || !w->in_cell_styles) return STARSOLVE_OK;
  ShownAs *styles = grow(w->styles, w->style_count, &w->style_capacity, sizeof *styles);
  if (!styles) return OUT_OF_MEMORY(w->reader->error);
  w->styles = styles;
  styles[w->style_count++] = known ? w->formats[id] : SHOWN_AS_NUMBER;
  return STARSOLVE_OK;
}

/* "BC12" is column 54. Without a reference, a cell follows the last. */
static starsolve_code start_cell(Workbook *w, const char **attributes) {
  int column = 0;
  for (const char *letter = attribute(attributes, "r");
       isupper((unsigned char)*letter) && column <= STARSOLVE_MAX_COLUMNS; letter++)
    column = 26 * column + (*letter - 'A' + 1);
  w->column = column ? column - 1 : w->column + 1;
  if (w->column >= STARSOLVE_MAX_COLUMNS)
    return REFUSE(w->reader, w->row, "the workbook is damaged: a cell is past the last column");
  w->style = whole_number(attribute(attributes, "s"));
  *w->type = '\0';
  append(w->type, sizeof w->type, "%s", attribute(attributes, "t"));
  return STARSOLVE_OK;
}

static starsolve_code start_content(void *user, const char *element, const char **attributes) {
  Workbook *w = user;
  if (same(element, "rPh")) w->in_phonetics = true;
  if (same(element, "c") || same(element, "si")) *w->text = '\0';
  if (same(element, "c")) return start_cell(w, attributes);
  if (same(element, "row")) {
    int row = whole_number(attribute(attributes, "r"));
    w->row = row > 0 && row < STARSOLVE_MAX_CELLS ? row : w->row + 1;
    w->column = -1;
  }
  return STARSOLVE_OK;
}

/* Fifteen digits are what a spreadsheet shows, and a clock keeps milliseconds. */
static char *show_number(const Workbook *w, Number value) {
  Arena **memory = &w->reader->scratch;
  ShownAs shown = w->style >= 0 && w->style < w->style_count ? w->styles[w->style] : SHOWN_AS_NUMBER;
  double days = number_value(value);
  if (shown == SHOWN_AS_DATE) return arena_print(memory, "(a date)");
  if (shown == SHOWN_AS_NUMBER || !(days >= 0 && days < 1e6)) return arena_print(memory, "%.15g", days);
  starsolve_units milliseconds = {.step = 1, .decimals = 3, .clock_fields = 3};
  return arena_print(memory, "%s", starsolve_format_time(milliseconds, llround(days * 86400e3)).text);
}

static starsolve_code end_cell(Workbook *w) {
  if (!*w->text) return STARSOLVE_OK;
  Number value;
  bool typed = (!*w->type || same(w->type, "n")) && number_parse(w->text, '.', &value);
  char *text = NULL;
  if (same(w->type, "s")) {
    int index = whole_number(w->text);
    if (index < 0 || index >= w->string_count)
      return REFUSE(w->reader, w->row, "the workbook is damaged: a text is missing");
    text = w->strings[index];
  } else if (typed) {
    text = show_number(w, value);
  } else {
    const char *truth = same(w->text, "0") ? "FALSE" : "TRUE";
    text = arena_print(&w->reader->scratch, "%s", same(w->type, "b") ? truth : w->text);
  }
  if (!text) return OUT_OF_MEMORY(w->reader->error);
  return grid_add(w->reader, w->grid, w->row, w->column, text, typed);
}

static starsolve_code end_string(Workbook *w) {
  if (w->string_count == STARSOLVE_MAX_CELLS) return refuse_cells(w->reader, 0);
  char **strings = (char **)grow((void *)w->strings, w->string_count, &w->string_capacity, sizeof *strings);
  if (strings) w->strings = strings;
  char *text = arena_print(&w->reader->scratch, "%s", w->text);
  if (!strings || !text) return OUT_OF_MEMORY(w->reader->error);
  strings[w->string_count++] = text;
  return STARSOLVE_OK;
}

/* Excel writes a character that XML cannot hold as _x000D_, and the underscore of such a text as _x005F_. */
static void append_unescaped(Workbook *w, const char *text) {
  for (const char *escape = NULL; (escape = strstr(text, "_x00"));) {
    bool valid = strspn(escape + 2, "0123456789ABCDEFabcdef") == 4 && escape[6] == '_';
    const char *meaning = strncmp(escape, "_x005F", 6) == 0 || !valid ? "_" : " ";
    append(w->text, sizeof w->text, "%.*s%s", (int)(escape - text), text, meaning);
    text = escape + (valid ? 7 : 1);
  }
  append(w->text, sizeof w->text, "%s", text);
}

static starsolve_code end_content(void *user, const char *element, const char *text) {
  Workbook *w = user;
  if (same(element, "rPh")) w->in_phonetics = false;
  if ((same(element, "t") || same(element, "v")) && !w->in_phonetics) append_unescaped(w, text);
  if (!w->grid) return same(element, "si") ? end_string(w) : STARSOLVE_OK;
  if (same(element, "c")) return end_cell(w);
  return same(element, "row") ? grid_end_row(w->reader, w->grid) : STARSOLVE_OK;
}

/* Notes have a number here and there. A table has two in a row, or one beside two names. */
static bool holds_table(const Grid *g) {
  for (const GridRow *row = g->rows; row < g->rows + g->row_count; row++)
    if (row->numbers >= 2 || (row->numbers && row->filled >= 3)) return true;
  return false;
}

static starsolve_code read_sheet(Workbook *w, const Sheet *s, bool only) {
  Reader *r = w->reader;
  r->part = arena_print(&r->scratch, "sheet '%s'", s->name);
  r->format = arena_print(&r->scratch, "xlsx %s", r->part ? r->part : "");
  if (!r->part || !r->format) return OUT_OF_MEMORY(r->error);
  w->row = 0;
  TRY(package_parse(&w->package, s->part, (PartHandlers){start_content, end_content}, w));
  if ((!only && !holds_table(w->grid)) || !reader_wants(r, s->name)) return STARSOLVE_OK;
  return read_table(r, w->grid, only ? NULL : s->name);
}

static starsolve_code read_sheets(Workbook *w) {
  Package *p = &w->package;
  if (!package_has(p, "xl/workbook.xml"))
    return REFUSE(w->reader, 0, "this zip file is no .xlsx workbook; save it as .xlsx or CSV");
  TRY(package_parse(p, "xl/workbook.xml", (PartHandlers){start_workbook, NULL}, w));
  TRY(package_parse(p, "xl/_rels/workbook.xml.rels", (PartHandlers){start_relationship, NULL}, w));
  set_builtin_formats(w->formats);
  if (w->styles_part) TRY(package_parse(p, w->styles_part, (PartHandlers){start_style, NULL}, w));
  if (w->strings_part) TRY(package_parse(p, w->strings_part, (PartHandlers){start_content, end_content}, w));
  int visible = 0;
  for (int i = 0; i < w->sheet_count; i++) visible += w->sheets[i].part && !w->sheets[i].hidden;
  for (int i = 0; i < w->sheet_count; i++) {
    if (!w->sheets[i].part || w->sheets[i].hidden) continue;
    Grid g = {0};
    w->grid = &g;
    starsolve_code code = read_sheet(w, &w->sheets[i], visible == 1);
    w->grid = NULL;
    grid_free(&g);
    if (code && visible > 1 && !w->reader->options.instance)
      append(w->reader->error->message, sizeof w->reader->error->message, " (--instance picks one sheet)");
    if (code) return code;
  }
  return STARSOLVE_OK;
}

starsolve_code read_workbook(Reader *r, const void *bytes, size_t size) {
  Workbook w = {.reader = r};
  TRY(package_open(r, bytes, size, &w.package));
  r->points_may_group = true;
  starsolve_code code = read_sheets(&w);
  package_close(&w.package);
  free(w.sheets);
  free((void *)w.strings);
  free(w.styles);
  return code;
}
