/* Finds a table's header and rows. Only what stands above the header is passed over, so a bad row is never lost. */
#include <string.h>

#include "flowshop/io/table.h"

enum { MAX_TITLE_ROWS = 100 };

const char *column_name(const Frame *f, int column) {
  const char *name = f->header >= 0 ? grid_at(f->grid, f->header, column).text : "";
  return *name ? name : NULL;
}

static bool is_time(Cell c) { return c.numeric || stands_for_time(c.text); }

/* Before the rows are known, the columns of times are those with many numbers. */
static starsolve_code guess_columns(Reader *r, Frame *f, int *count) {
  const Grid *g = f->grid;
  int *numbers = arena_allocate(&r->scratch, g->width, sizeof *numbers);
  if (!numbers) return OUT_OF_MEMORY(r->error);
  int most = 0;
  for (int row = 0; row < g->row_count; row++) {
    for (int column = 0; column < g->rows[row].width; column++) {
      numbers[column] += grid_at(g, row, column).numeric;
      if (numbers[column] > most) most = numbers[column];
    }
  }
  if (!most)
    return REFUSE(r, g->row_count ? g->rows[0].line : 0,
                  "there are no processing times: no cell holds a plain number or h:mm:ss");
  for (int column = 0; column < g->width; column++) {
    f->kinds[column] = 2 * numbers[column] >= most ? COLUMN_TIMES : COLUMN_TEXT;
    *count += f->kinds[column] == COLUMN_TIMES;
  }
  return STARSOLVE_OK;
}

/* What a row has in the columns of times. */
typedef struct {
  int times, words, units;
} Tally;

static Tally tally_row(const Frame *f, int row) {
  Tally t = {0};
  /* Dashes stand for no unit under a header, and for missing times beside a job's name. */
  bool labelled = false;
  for (int column = 0; column < f->grid->rows[row].width; column++)
    labelled = labelled || (terms_in(grid_at(f->grid, row, column).text) & ~(unsigned)TERM_UNIT);
  for (int column = 0; column < f->grid->rows[row].width; column++) {
    Cell c = grid_at(f->grid, row, column);
    if (f->kinds[column] != COLUMN_TIMES || !*c.text) continue;
    if (is_heading(c.text, TERM_UNIT) || strstr(c.text, "mm:ss") || (strcmp(c.text, "-") == 0 && !labelled))
      t.units++;
    else if (is_time(c))
      t.times++;
    else
      t.words++;
  }
  return t;
}

static int first_filled(const Grid *g, int row) {
  int column = 0;
  while (!*grid_at(g, row, column).text) column++;
  return column;
}

/* A title or a row of group names has gaps or repeats, or is narrower than the row under it. */
static bool header_is_whole(const Frame *f, int below) {
  const Grid *g = f->grid;
  if (f->header < 0 || g->rows[f->header].filled < g->rows[below].filled - !column_name(f, first_filled(g, below)))
    return false;
  for (int column = 1; column < g->rows[f->header].width; column++) {
    const char *name = column_name(f, column);
    const char *left = column_name(f, column - 1);
    if (name && left && strcmp(name, left) == 0) return false;
  }
  return true;
}

/* "Job,1,2,3", or ",0,1,2" as pandas writes it. */
static bool is_numeric_header(const Grid *g, int row) {
  if (row + 1 == g->row_count) return false;
  int corner = first_filled(g, row + 1);
  const char *name = grid_at(g, row, corner).text;
  if (*name) return is_heading(name, TERM_JOB | TERM_MACHINE | TERM_ID);
  int start = whole_number(grid_at(g, row, corner + 1).text);
  for (int column = corner + 1; column < g->rows[row].width; column++)
    if (whole_number(grid_at(g, row, column).text) - (column - corner - 1) != start) return false;
  return start == 0 || start == 1;
}

/* Such a row is the header even under a title that fills the table's width. */
static bool names_its_rows(const Frame *f, int row) {
  if (row == f->grid->row_count) return false;
  Tally t = tally_row(f, row);
  return t.words && !t.times &&
         is_heading(grid_at(f->grid, row, first_filled(f->grid, row)).text, TERM_JOB | TERM_MACHINE);
}

static void find_header(Frame *f, int columns) {
  const Grid *g = f->grid;
  int first_time = -1;
  bool whole = false;
  for (int row = 0; row < g->row_count && row < MAX_TITLE_ROWS; row++) {
    Tally t = tally_row(f, row);
    if (t.times && first_time < 0) first_time = row;
    if (!t.times && !t.words && !t.units) continue;
    whole = whole || header_is_whole(f, row);
    if (f->header < 0 && t.times && names_its_rows(f, row + 1)) continue;
    if (whole && names_its_rows(f, row) && !names_its_rows(f, f->header)) whole = false;
    if (2 * t.times > columns) {
      if (!whole && is_numeric_header(g, row)) f->header = row;
      break;
    }
    if (whole && f->header == row - 1 && t.units && !t.words && !t.times)
      f->units = row;
    else if (!whole && 2 * (t.words + t.units) >= columns)
      f->header = row;
  }
  f->first = (f->units < 0 ? f->header : f->units) + 1;
  if (f->header < 0 && first_time > 0) f->first = first_time;
}

/* A lone name could be a job whose times are lost, but not a sentence or a mark. */
static bool is_note(const Grid *g, int row) {
  const char *text = grid_at(g, row, first_filled(g, row)).text;
  const char *space = strchr(text, ' ');
  return g->rows[row].filled == 1 && g->rows[row].numbers == 0 &&
         (strchr("#*`", *text) || (space && (strchr(text, ':') || strchr(space + 1, ' '))));
}

static starsolve_code classify_columns(Reader *r, Frame *f) {
  const Grid *g = f->grid;
  if ((int64_t)(f->end - f->first) * g->width > STARSOLVE_MAX_CELLS) return refuse_cells(r, 0);
  f->first_column = -1;
  for (int column = 0; column < g->width; column++) {
    int filled = 0;
    int numbers = 0;
    int times = 0;
    for (int row = f->first; row < f->end; row++) {
      Cell c = grid_at(g, row, column);
      filled += *c.text != '\0';
      numbers += c.numeric;
      times += is_time(c);
    }
    ColumnKind kind = numbers ? COLUMN_MIXED : COLUMN_TEXT;
    if (2 * times >= filled) kind = COLUMN_TIMES;
    f->kinds[column] = filled ? kind : COLUMN_EMPTY;
    if (filled && f->first_column < 0) f->first_column = column;
  }
  return STARSOLVE_OK;
}

starsolve_code find_frame(Reader *r, const Grid *g, Frame *f) {
  *f = (Frame){.grid = g, .header = -1, .units = -1, .end = g->row_count};
  if (g->width > STARSOLVE_MAX_COLUMNS)
    return REFUSE(r, 0, "the table is over the limit of %d columns", STARSOLVE_MAX_COLUMNS);
  f->kinds = arena_allocate(&r->scratch, g->width, sizeof *f->kinds);
  if (!f->kinds) return OUT_OF_MEMORY(r->error);
  int columns = 0;
  TRY(guess_columns(r, f, &columns));
  find_header(f, columns);
  while (f->end > f->first && is_note(g, f->end - 1)) f->end--;
  if (f->first >= f->end)
    return REFUSE(r, g->rows[g->row_count - 1].line, "there are no processing times under the header");
  return classify_columns(r, f);
}
