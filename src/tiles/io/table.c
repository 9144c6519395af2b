#include "tiles/io/table.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { NPY_FIRST_BYTE = 0x93, MOST_LINES_IN_ROW = 50 };
static const char BLANKS[] = " \t";

static const char *past_blanks(const char *text) { return text + strspn(text, BLANKS); }
static bool starts_with_word(const char *text, char letter) {
  return text[0] == letter && (!text[1] || isblank((unsigned char)text[1]));
}

/* Between separators, a name may start with either sign, as a hashtag does. */
static bool is_comment(const char *line, char separator) {
  if (!*line || !strchr("#%", *line)) return false;
  return separator == ' ' || !line[1] || strchr("#% \t", line[1]) || !strchr(line, separator);
}

static bool has_unquoted(const char *line, char wanted) {
  for (; *line; line++) {
    if (*line == '"' && strchr(line + 1, '"')) line = strchr(line + 1, '"');
    if (*line == wanted && (wanted != '\t' || *past_blanks(line))) return true;
  }
  return false;
}

static bool is_numeric(const char *line) { return strchr("#", line[strspn(line, "0123456789+-.,eE \t")]); }

/* Blanks separate the cells of "1 2<tab>5" and of "a b 1,5". If the user says that commas mark decimals, they do so in
 * any line of bare numbers. */
static bool separates(char candidate, const char *line, starsolve_decimal_mark mark) {
  if (!has_unquoted(line, candidate)) return false;
  if (candidate == '\t') return !is_numeric(line) || !strchr(line, ' ');
  if (candidate != ',') return true;
  int comma = 0, end = 0;
  (void)sscanf(line, "%*s %*s %*[-+0-9]%n,%*[0-9] %n", &comma, &end);  // NOLINT(cert-err33-c): `end` tells
  return !(end && !line[end] && strchr(line, ',') == line + comma) &&
         !(mark == STARSOLVE_MARK_COMMA && is_numeric(line));
}

static char find_separator(const Table *table) {
  for (const char *candidate = "\t;|,"; *candidate; candidate++) {
    int balance = 0;
    for (int i = 0; i < table->sampled; i++) {
      const char *line = table->sample[i];
      if (!*past_blanks(line) || is_comment(past_blanks(line), ' ')) continue;
      /* Titles come first, so later lines weigh more. */
      balance += separates(*candidate, line, table->mark) ? i + 1 : -i - 1;
    }
    if (balance > 0) return *candidate;
  }
  return ' ';
}

static FileKind find_kind(const Table *table) {
  for (int i = 0; i < table->sampled; i++) {
    const char *line = past_blanks(table->sample[i]);
    if (*line == '%' && strncasecmp(line + strspn(line, "%"), "MatrixMarket", strlen("MatrixMarket")) == 0)
      return FILE_MARKET;
    if (!*line || starts_with_word(line, 'c') || is_comment(line, ' ')) continue;
    int end = 0;
    (void)sscanf(line, "p %*[a-z] %*[0-9]%*[ \t]%*[0-9]%n", &end);  // NOLINT(cert-err33-c): `end` tells
    return end && starts_with_word(line, 'p') ? FILE_DIMACS : FILE_TABLE;
  }
  return FILE_TABLE;
}

static starsolve_code take_sample(Table *table, starsolve_error *error) {
  const int first = getc(table->lines.file);
  if (first != EOF) (void)ungetc(first, table->lines.file); /* one byte always fits */
  if (first == NPY_FIRST_BYTE) {
    table->kind = FILE_NPY;
    return STARSOLVE_OK;
  }
  for (; table->sampled < SAMPLE_LINES; table->sampled++) {
    TRY(lines_next(&table->lines, error));
    if (!table->lines.text) break;
    table->sample[table->sampled] = strdup(table->lines.text);
    if (!table->sample[table->sampled]) return OUT_OF_MEMORY(error);
  }
  table->kind = find_kind(table);
  if (table->kind != FILE_TABLE) table->mark = STARSOLVE_MARK_POINT;
  table->separator = ' ';
  if (table->kind == FILE_TABLE) table->separator = find_separator(table);
  if (table->sampled && strlen(*table->sample) == strlen("sep=;") && strncasecmp(*table->sample, "sep=", 4) == 0) {
    table->separator = table->sample[0][4]; /* Excel's hint */
    table->sample[0][0] = '\0';
  }
  csv_set_delim(&table->parser, (unsigned char)table->separator);
  return STARSOLVE_OK;
}

starsolve_code table_open(Table *table, const char *path, starsolve_decimal_mark mark, starsolve_error *error) {
  *table = (Table){.mark = mark};
  TRY(lines_open(&table->lines, path, error));
  table->place.path = table->lines.path;
  const starsolve_code code = csv_init(&table->parser, 0) == 0 ? take_sample(table, error) : OUT_OF_MEMORY(error);
  if (code) table_close(table);
  return code;
}

void table_close(Table *table) {
  for (int i = 0; i < table->sampled; i++) free(table->sample[i]);
  csv_free(&table->parser);
  free(table->cells);
  free(table->text);
  lines_close(&table->lines);
}

static void take_cell(void *bytes, size_t length, void *context) {
  Table *table = context;
  if (table->failed || (!length && table->separator == ' ')) return;
  if (table->used + length >= table->room) {
    char *text = realloc(table->text, 2 * (table->used + length + 1));
    table->failed = !text;
    if (!text) return;
    table->text = text;
    table->room = 2 * (table->used + length + 1);
  }
  if (length) memcpy(table->text + table->used, bytes, length);
  table->used += length;
  table->text[table->used++] = '\0';
}

static void end_row(int ending, void *context) {
  (void)ending;
  ((Table *)context)->row_ended = true;
}

static starsolve_code next_line(Table *table, bool peeking, char **line, starsolve_error *error) {
  *line = NULL;
  if (table->served < table->sampled) {
    *line = table->sample[table->served];
  } else if (!peeking && table->sampled == SAMPLE_LINES) {
    TRY(lines_next(&table->lines, error));
    *line = table->lines.text;
  }
  table->served += *line != NULL;
  return STARSOLVE_OK;
}

/* A quoted cell may go on over several lines. */
static starsolve_code parse_row(Table *table, bool peeking, char *line, starsolve_error *error) {
  table->used = 0;
  table->row_ended = false;
  for (int lines = 0; line && lines < MOST_LINES_IN_ROW; lines++) {
    for (char *tab = line; table->separator == ' ' && (tab = strchr(tab, '\t'));) *tab = ' ';
    const size_t length = strlen(line);
    if (csv_parse(&table->parser, line, length, take_cell, end_row, table) != length ||
        csv_parse(&table->parser, "\n", 1, take_cell, end_row, table) != 1 || table->failed)
      return OUT_OF_MEMORY(error);
    if (table->row_ended) return STARSOLVE_OK;
    TRY(next_line(table, peeking, &line, error));
  }
  table->used = 0;
  if (peeking && csv_fini(&table->parser, NULL, NULL, NULL) == 0) return STARSOLVE_OK;
  return BAD_LINE(&table->place, error, "a quotation mark is not closed");
}

static starsolve_code list_cells(Table *table, starsolve_error *error) {
  int count = 0;
  for (size_t at = 0; at < table->used;) {
    char *cell = table->text + at, **cells = grow(table->cells, count, &table->capacity, sizeof *cells);
    if (!cells) return OUT_OF_MEMORY(error);
    table->cells = cells;
    at += strlen(cell) + 1;
    if (*cell == '#' && table->separator == ' ' && (count > 1 || !cell[1])) break;
    if (table->kind == FILE_TABLE) tidy_text(cell);
    cells[count++] = cell;
    if (*cell) table->count = count;
  }
  return STARSOLVE_OK;
}

static starsolve_code advance(Table *table, bool peeking, starsolve_error *error) {
  for (table->count = 0; !table->count;) {
    char *line = NULL;
    TRY(next_line(table, peeking, &line, error));
    if (!line) break;
    table->place.number = table->served;
    const char *start = past_blanks(line);
    if (!*start || is_comment(start, table->separator) || (table->kind == FILE_DIMACS && *start == 'c')) continue;
    TRY(parse_row(table, peeking, line, error));
    TRY(list_cells(table, error));
  }
  return STARSOLVE_OK;
}

starsolve_code table_next(Table *table, starsolve_error *error) { return advance(table, false, error); }
starsolve_code table_peek(Table *table, starsolve_error *error) { return advance(table, true, error); }
