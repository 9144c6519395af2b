/* Tables with names: a row for each job or for each machine, or else the long form. */
#include "flowshop/io/table.h"

/* The column that names the rows, or -1. Numbers can be names where the header says so. */
static int find_labels(const Frame *f) {
  int text = -1;
  for (int column = f->grid->width - 1; column >= 0; column--) {
    bool words = f->kinds[column] == COLUMN_TEXT || (f->kinds[column] == COLUMN_MIXED && column == f->first_column);
    if (!words || is_numbered(column_name(f, column), TERM_MACHINE)) continue;
    if (text < 0 || is_heading(column_name(f, column), TERM_JOB) || !is_heading(column_name(f, text), TERM_JOB))
      text = column;
  }
  const char *corner = column_name(f, f->first_column);
  if (is_heading(corner, TERM_JOB | TERM_MACHINE)) return f->first_column;
  return text < 0 && f->header >= 0 && (!corner || is_heading(corner, TERM_ID)) ? f->first_column : text;
}

/* Each vote is +1 for a row for each job, -1 for a row for each machine, or 0. */
static int vote(const Axis *names, Term if_rows_are_jobs) {
  int balance = 0;
  int count = 0;
  for (int i = 0; i < names->count; i++) {
    const char *name = names->entries[i].name;
    if (names->entries[i].skipped) continue;
    balance +=
        is_numbered(name, if_rows_are_jobs) - is_numbered(name, if_rows_are_jobs == TERM_JOB ? TERM_MACHINE : TERM_JOB);
    count++;
  }
  return (3 * balance > count) - (3 * balance < -count);
}

static starsolve_code orient(const Reader *r, const Frame *f, int labels, const Draft *d, bool *by_job) {
  *by_job = r->options.rows != STARSOLVE_ROWS_MACHINES;
  if (r->options.rows) return STARSOLVE_OK;
  const char *corner = labels < 0 ? NULL : column_name(f, labels);
  int rows = vote(&d->jobs, TERM_JOB);
  int columns = vote(&d->machines, TERM_MACHINE);
  int heading = (first_term(corner) == TERM_JOB) - !!(first_term(corner) & (TERM_MACHINE | TERM_STEP));
  if (rows && rows == columns) heading = 0;
  bool jobs = rows > 0 || columns > 0 || heading > 0;
  bool machines = rows < 0 || columns < 0 || heading < 0;
  *by_job = !machines;
  /* A plain list of records under a header is a list of jobs. A cross table could be either way round. */
  bool records = f->header >= 0 && (labels < 0 || corner);
  if (jobs != machines || (!jobs && records)) return STARSOLVE_OK;
  return REFUSE(r, d->line, "%s whether a row is a job or a machine; say which with --rows jobs or --rows machines",
                jobs ? "the names disagree on" : "no size line or name says");
}

static Entry column_entry(const Frame *f, int column, int labels) {
  Entry e = {.name = column_name(f, column), .line = f->grid->rows[f->header < 0 ? f->first : f->header].line};
  bool expected = is_numbered(e.name, TERM_MACHINE) || is_numbered(e.name, TERM_JOB);
  e.skipped = column == labels || (f->kinds[column] <= COLUMN_TEXT && !expected);
  if (f->kinds[column] == COLUMN_MIXED && !expected) e.doubt = "has both text and numbers";
  if (f->units >= 0) e.unit = unit_in(grid_at(f->grid, f->units, column).text);
  if (column == labels) e.name = NULL;
  return e;
}

static starsolve_code draft_wide(Reader *r, const Frame *f, Draft *d) {
  const Grid *g = f->grid;
  int labels = find_labels(f);
  int rows = f->end - f->first;
  TRY(draft_allocate(r, d, rows, g->width));
  for (int column = 0; column < g->width; column++) d->machines.entries[column] = column_entry(f, column, labels);
  for (int row = 0; row < rows; row++) {
    const char *name = labels < 0 ? "" : grid_at(g, f->first + row, labels).text;
    d->jobs.entries[row] = (Entry){.name = *name ? name : NULL, .line = g->rows[f->first + row].line};
  }
  bool by_job = true;
  TRY(orient(r, f, labels, d, &by_job));
  if (!by_job) {
    Axis columns = d->machines;
    d->machines = d->jobs;
    d->jobs = columns;
  }
  for (int row = 0; row < rows; row++)
    for (int column = 0; column < g->width; column++)
      *(by_job ? draft_cell(d, row, column) : draft_cell(d, column, row)) = grid_at(g, f->first + row, column);
  append(d->layout, sizeof d->layout, "table with a row for each %s", by_job ? "job" : "machine");
  raise_doubts(d);
  return STARSOLVE_OK;
}

starsolve_code read_table(Reader *r, const Grid *g, const char *name) {
  Frame f;
  TRY(find_frame(r, g, &f));
  Draft d = {.name = name, .line = g->rows[f.header < 0 ? f.first : f.header].line};
  LongColumns columns;
  TRY(find_long_columns(&f, &columns) ? draft_long(r, &f, &columns, &d) : draft_wide(r, &f, &d));
  TRY(check_route(r, &d));
  return draft_finish(r, &d);
}
