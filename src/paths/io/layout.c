#include <ctype.h>
#include <string.h>

#include "paths/io/reader.h"

static const char *const HEADINGS[ROLES] = {
    [TAIL] = " source src from tail origin orig start parent node1 vertex1 ",
    [HEAD] = " target tgt dst dest destination to head end child node2 vertex2 ",
    [WEIGHT] = " weight weights cost length distance dist capacity width time duration km miles minutes value "};
static const char LABELS[] = " id index name label type key comment comments note notes ";

/* Looks at the first word, as in "source_id" or "FromNodeId". */
static bool is_among(const char *heading, const char *words) {
  char word[24] = " ";
  size_t length = 1;
  heading += strspn(heading, "#%");
  for (; length < sizeof word - 2 && isalnum((unsigned char)*heading); heading++) {
    if (length > 1 && isupper((unsigned char)*heading) && islower((unsigned char)heading[-1])) break;
    word[length++] = (char)tolower((unsigned char)*heading);
  }
  word[length] = ' ';
  return length > 1 && strstr(words, word);
}

/* Counts the current row's cells that are among the words, and gives the first. */
static int find_heading(const Table *table, const char *words, int *column) {
  int count = 0;
  for (int j = table->count - 1; j >= 0; j--) {
    if (!is_among(table->cells[j], words)) continue;
    *column = j;
    count++;
  }
  return count;
}

static int count_numbers(const Table *table) {
  int count = 0;
  for (int j = 0; j < table->count; j++) count += table_holds_number(table, j);
  return count;
}

static int first_cell(const Table *table) {
  int j = 0;
  while (!*table->cells[j]) j++;
  return j;
}

static bool names_both_ends(const Table *table) {
  int column = 0;
  return !count_numbers(table) && find_heading(table, HEADINGS[TAIL], &column) &&
         find_heading(table, HEADINGS[HEAD], &column);
}

static starsolve_code ask_for_columns(const Table *table, const char *doubt, starsolve_error *error) {
  return BAD_LINE(&table->place, error,
                  "%s; choose with --columns FROM,TO,WEIGHT or --columns FROM,TO, by name or position", doubt);
}

static starsolve_code take_given_columns(const Table *table, const char *list, Layout *layout, starsolve_error *error) {
  int role = 0;
  for (; list && role < ROLES; role++) {
    char name[256] = "";
    append(name, sizeof name, "%.*s", (int)strcspn(list, ","), list);
    tidy_text(name);
    list = strchr(list, ',') ? strchr(list, ',') + 1 : NULL;
    int column = whole_number(name) - 1;
    for (int j = table->count - 1; layout->has_header && *name && j >= 0; j--)
      if (strcasecmp(table->cells[j], name) == 0) column = j;
    if (column < 0 || column >= layout->width) return BAD_LINE(&table->place, error, "there is no column '%s'", name);
    for (int other = 0; other < role; other++)
      if (layout->columns[other] == column) return BAD_INPUT(error, "--columns names column %d twice", column + 1);
    layout->columns[role] = column;
  }
  return list || role < 2 ? BAD_INPUT(error, "--columns takes FROM,TO or FROM,TO,WEIGHT") : STARSOLVE_OK;
}

static starsolve_code take_named_columns(const Table *table, Layout *layout, starsolve_error *error) {
  int *columns = layout->columns, others = 0, weights = 0, other = NO_COLUMN;
  if (find_heading(table, HEADINGS[TAIL], &columns[TAIL]) > 1 ||
      find_heading(table, HEADINGS[HEAD], &columns[HEAD]) > 1)
    return ask_for_columns(table, "several columns could hold an arc's ends", error);
  for (int j = 0; j < table->count; j++) {
    if (j == columns[TAIL] || j == columns[HEAD] || !*table->cells[j] || is_among(table->cells[j], LABELS)) continue;
    other = j;
    others++;
  }
  weights = find_heading(table, HEADINGS[WEIGHT], &columns[WEIGHT]);
  if (others <= 1) columns[WEIGHT] = other;
  return others > 1 && weights != 1 ? ask_for_columns(table, "several columns could hold the weights", error)
                                    : STARSOLVE_OK;
}

/* The current row is the header, or the first arc. */
static starsolve_code take_columns(const GraphReader *r, Layout *layout, starsolve_error *error) {
  const Table *table = &r->table;
  if (layout->has_header) (void)find_heading(table, " type ", &layout->direction);
  if (r->options.columns) return take_given_columns(table, r->options.columns, layout, error);
  if (layout->has_header && names_both_ends(table)) return take_named_columns(table, layout, error);
  const int first = first_cell(table), count = layout->width - first;
  if (count == 4 && strcmp(table->cells[0], "a") == 0 && table->separator == ' ')
    return BAD_LINE(&table->place, error, "DIMACS arcs need a line such as 'p sp VERTICES ARCS' before them");
  if (count > ROLES) return ask_for_columns(table, "there are more than three columns", error);
  if (count < 2 || table->count < first + 2)
    return BAD_LINE(&table->place, error, "an arc needs two vertices, and the row has one cell");
  if (count == 2 && !r->options.header && is_among(table->cells[first + 1], HEADINGS[WEIGHT]) && !count_numbers(table))
    return BAD_LINE(&table->place, error,
                    "the columns are '%.100s' and '%.100s', and an arc needs two vertices; --header yes or no reads it "
                    "all the same",
                    table->cells[first], table->cells[first + 1]);
  for (int role = 0; role < count; role++) layout->columns[role] = first + role;
  return STARSOLVE_OK;
}

typedef struct {
  int width;        /* of most rows */
  long header_line; /* of a row that names both ends, above any arc; or 0 */
  int numbers;      /* in the last row of that width */
} Glance;

static starsolve_code glance_at(Table *table, Glance *glance, starsolve_error *error) {
  int lead = 0, widest = 0;
  for (*glance = (Glance){0};;) {
    TRY(table_peek(table, error));
    if (!table->count) break;
    const bool after_titles = table->count > widest || (table->separator == ' ' && !glance->numbers);
    if (!glance->header_line && after_titles && names_both_ends(table) && (table->count > 2 || widest < 2))
      glance->header_line = table->place.number;
    widest = table->count > widest ? table->count : widest;
    if (!lead || (lead == 1 && table->count > glance->width)) glance->width = table->count; /* Boyer and Moore's vote */
    lead += table->count == glance->width ? 1 : -1;
    if (table->count == glance->width) glance->numbers = count_numbers(table);
  }
  table_rewind(table);
  return STARSOLVE_OK;
}

/* As "n m", or as "n" with "m" on the next line. */
static bool take_sizes(const Table *table, Layout *layout) {
  if (table->count > 2 || layout->arcs >= 0 || (table->count == 2 && layout->vertices >= 0)) return false;
  for (int j = 0; j < table->count; j++)
    if (whole_number(table->cells[j]) < 0) return false;
  for (int j = 0; j < table->count; j++)
    *(layout->vertices < 0 ? &layout->vertices : &layout->arcs) = whole_number(table->cells[j]);
  return true;
}

starsolve_code find_layout(GraphReader *r, Layout *layout, starsolve_error *error) {
  Table *table = &r->table;
  const starsolve_answer told = r->options.header;
  Glance glance;
  TRY(glance_at(table, &glance, error));
  if (told == STARSOLVE_NO) glance.header_line = 0;
  *layout = (Layout){{NO_COLUMN, NO_COLUMN, NO_COLUMN}, NO_COLUMN, glance.width, .vertices = -1, .arcs = -1};
  for (bool before = true; before;) {
    TRY(table_next(table, error));
    if (!table->count) return BAD_INPUT(error, "%s: there is no arc", table->lines.path);
    const bool title = table->count == 1 && glance.width > 1 && table->separator != ' ';
    before =
        table->place.number < glance.header_line || (table->count < glance.width && take_sizes(table, layout)) || title;
  }
  if (told == STARSOLVE_YES && layout->vertices < 0 && take_sizes(table, layout)) TRY(table_next(table, error));
  if (!table->count) return BAD_INPUT(error, "%s: there is no arc", table->lines.path);
  const bool words_over_numbers = !count_numbers(table) && glance.numbers && table->count >= glance.width;
  const bool by_name = r->options.columns && whole_number(r->options.columns + strlen(r->options.columns) - 1) < 0;
  layout->has_header =
      told ? told == STARSOLVE_YES && layout->vertices < 0
           : glance.header_line || by_name || (words_over_numbers && (glance.width > 2 || glance.numbers == 2));
  if (layout->has_header) layout->width = table->count;
  TRY(take_columns(r, layout, error));
  layout->header_line = table->place.number;
  layout->guessed = layout->has_header && !told && !glance.header_line && !by_name;
  for (int role = TAIL; role <= HEAD && layout->has_header; role++) {
    layout->headings[role] = arena_print(&r->graph->memory, "%s", table_cell(table, layout->columns[role]));
    if (!layout->headings[role]) return OUT_OF_MEMORY(error);
  }
  return layout->has_header ? table_next(table, error) : STARSOLVE_OK;
}
