/* The long form: a row of job, machine and time for each operation. */
#include <search.h>
#include <string.h>

#include "flowshop/io/number.h"
#include "flowshop/io/table.h"

static int find_heading(const Frame *f, unsigned wanted, int except) {
  for (int column = 0; column < f->grid->width; column++)
    if (column != except && f->kinds[column] != COLUMN_EMPTY && is_heading(column_name(f, column), wanted))
      return column;
  return -1;
}

static bool repeats_first(const Frame *f, int column) {
  for (int row = f->first + 1; row < f->end; row++)
    if (strcmp(grid_at(f->grid, row, column).text, grid_at(f->grid, f->first, column).text) == 0) return true;
  return false;
}

/* Under unknown headings, the long form is three columns of which the first two repeat their names. */
static bool find_by_shape(const Frame *f, LongColumns *c) {
  int first = f->first_column;
  if (f->grid->width != first + 3 || f->kinds[first + 2] != COLUMN_TIMES) return false;
  if (is_numbered(column_name(f, first + 2), TERM_MACHINE) || !repeats_first(f, first) || !repeats_first(f, first + 1))
    return false;
  const char *name = grid_at(f->grid, f->first, first + 1).text;
  bool keyed = is_heading(column_name(f, first + 2), TERM_TIME | TERM_UNIT);
  if (f->kinds[first + 1] != COLUMN_TEXT && !keyed) return false;
  bool swapped = is_numbered(name, TERM_JOB) || is_numbered(grid_at(f->grid, f->first, first).text, TERM_MACHINE) ||
                 is_heading(column_name(f, first), TERM_MACHINE | TERM_STEP) ||
                 is_heading(column_name(f, first + 1), TERM_JOB);
  *c = (LongColumns){first + swapped, first + !swapped, first + 2, -1};
  return true;
}

bool find_long_columns(const Frame *f, LongColumns *c) {
  *c = (LongColumns){find_heading(f, TERM_JOB, -1), find_heading(f, TERM_MACHINE, -1),
                     find_heading(f, TERM_TIME | TERM_UNIT, -1), -1};
  if (c->machine < 0) c->machine = find_heading(f, TERM_STEP, -1);
  if (c->job < 0 || c->machine < 0) return find_by_shape(f, c);
  for (int column = 0; column < f->grid->width && c->step < 0; column++)
    if (column != c->machine && f->kinds[column] == COLUMN_TIMES && is_heading(column_name(f, column), TERM_STEP))
      c->step = column;
  if (c->time >= 0) return true;
  for (int column = 0; column < f->grid->width; column++) {
    if (f->kinds[column] != COLUMN_TIMES || column == c->job || column == c->machine || column == c->step) continue;
    if (c->time >= 0) return false;
    c->time = column;
  }
  return c->time >= 0 && !(terms_in(column_name(f, c->time)) & TERM_DETAIL);
}

/* Numbers names in the order that they first appear. */
typedef struct {
  struct hsearch_data table;
  Entry entries[STARSOLVE_MAX_JOBS + 1];
  int count;
} Numbering;

static starsolve_code look_up(const Reader *r, Numbering *n, Cell name, int *index) {
  ENTRY *found = NULL;
  Entry *next = &n->entries[n->count];
  if (!hsearch_r((ENTRY){(char *)name.text, next}, ENTER, &found, &n->table)) return OUT_OF_MEMORY(r->error);
  if (found->data == next) n->entries[n->count++] = (Entry){.name = name.text, .line = name.line};
  *index = (int)((Entry *)found->data - n->entries);
  return STARSOLVE_OK;
}

typedef struct {
  int job, machine; /* job is -1 in a row that holds a total */
  double step;
} OperationRow;

typedef struct {
  const Frame *frame;
  const LongColumns *columns;
  Numbering jobs, machines;
  OperationRow *rows;
} Listing;

static starsolve_code number_rows(const Reader *r, Listing *l) {
  const Frame *f = l->frame;
  Cell job = {.text = ""};
  for (int row = f->first; row < f->end; row++) {
    OperationRow *o = &l->rows[row - f->first];
    Cell own = grid_at(f->grid, row, l->columns->job);
    Cell machine = grid_at(f->grid, row, l->columns->machine);
    *o = (OperationRow){.job = -1, .step = row};
    if ((!*own.text || !*machine.text) && is_heading(grid_at(f->grid, row, f->first_column).text, TERM_TOTAL)) continue;
    if (*own.text) job = own; /* a merged cell names its job only once */
    if (!*job.text || !*machine.text) return REFUSE(r, own.line, "this row names no %s", *job.text ? "machine" : "job");
    TRY(look_up(r, &l->jobs, job, &o->job));
    TRY(look_up(r, &l->machines, machine, &o->machine));
    TRY(check_size(r, own.line, l->jobs.count, l->machines.count));
    if (l->columns->step < 0) continue;
    Number step;
    if (!number_parse_any(grid_at(f->grid, row, l->columns->step).text, &step))
      return REFUSE(r, own.line, "this row has no number under '%s'", column_name(f, l->columns->step));
    o->step = number_value(step);
  }
  return check_size(r, 0, l->jobs.count, l->machines.count);
}

/* The route is the first job's. Gives each machine's place on it. */
static void find_route(const Listing *l, const double *steps, int *places) {
  for (int machine = 0; machine < l->machines.count; machine++)
    for (int other = 0; other < l->machines.count; other++)
      places[machine] += steps[other] < steps[machine] || (steps[other] == steps[machine] && other < machine);
}

static starsolve_code check_one_route(const Reader *r, const Listing *l, const Draft *d, const double *steps,
                                      const int *places) {
  int machines = l->machines.count;
  int route[STARSOLVE_MAX_MACHINES];
  for (int machine = 0; machine < machines; machine++) route[places[machine]] = machine;
  for (int job = 0; job < l->jobs.count; job++) {
    const double *own = &steps[job * machines];
    for (int place = 1; place < machines; place++) {
      if (!(own[route[place]] < own[route[place - 1]])) continue;
      return REFUSE(
          r, draft_cell(d, job, place)->line,
          "job '%s' visits '%s' before '%s', unlike job '%s': this is a job shop, not a flow shop. If the rows "
          "are only out of order, list the machines in the order that jobs visit them with --machines",
          d->jobs.entries[job].name, d->machines.entries[place].name, d->machines.entries[place - 1].name,
          d->jobs.entries[0].name);
    }
  }
  return STARSOLVE_OK;
}

/* A machine that only one job visits is more likely misspelt. Other gaps are refused later, by name. */
static starsolve_code check_spelling(const Reader *r, const Draft *d) {
  for (int machine = 0; d->jobs.count > 2 && machine < d->machines.count; machine++) {
    int visits = 0;
    for (int job = 0; job < d->jobs.count; job++) visits += draft_cell(d, job, machine)->text != NULL;
    const Entry *e = &d->machines.entries[machine];
    if (visits == 1)
      return REFUSE(r, e->line,
                    "only one job visits machine '%s'; check its spelling, or give the others a time of 0 there",
                    e->name);
  }
  return STARSOLVE_OK;
}

static starsolve_code fill_draft(Reader *r, const Listing *l, Draft *d) {
  const Frame *f = l->frame;
  int machines = l->machines.count;
  int rows = f->end - f->first;
  TRY(draft_allocate(r, d, l->jobs.count, machines));
  double *steps = arena_allocate(&r->scratch, l->jobs.count * machines, sizeof *steps);
  if (!steps) return OUT_OF_MEMORY(r->error);
  for (const OperationRow *o = l->rows; o < l->rows + rows; o++)
    if (o->job >= 0) steps[o->job * machines + o->machine] = o->step;
  int places[STARSOLVE_MAX_MACHINES] = {0};
  find_route(l, steps, places);
  for (int machine = 0; machine < machines; machine++)
    d->machines.entries[places[machine]] = l->machines.entries[machine];
  for (int job = 0; job < l->jobs.count; job++) {
    d->jobs.entries[job] = l->jobs.entries[job];
    for (int machine = 0; machine < machines; machine++) draft_cell(d, job, machine)->line = l->jobs.entries[job].line;
  }
  int missing = l->jobs.count * machines;
  for (int row = 0; row < rows; row++) {
    const OperationRow *o = &l->rows[row];
    if (o->job < 0) continue;
    Cell *c = draft_cell(d, o->job, places[o->machine]);
    Cell time = grid_at(f->grid, f->first + row, l->columns->time);
    if (c->text)
      return REFUSE(r, time.line, "job '%s' already has a time on machine '%s'; in a flow shop it visits each once",
                    l->jobs.entries[o->job].name, l->machines.entries[o->machine].name);
    *c = time;
    missing--;
  }
  if (r->options.machines) return STARSOLVE_OK;
  if (missing) return check_spelling(r, d);
  return check_one_route(r, l, d, steps, places);
}

/* Refuses a column of units that differ, and names the columns that play no part. */
static starsolve_code describe(const Reader *r, const Frame *f, const LongColumns *c, Draft *d) {
  append(d->layout, sizeof d->layout, "long table with a row for each operation");
  const char *lead = "; ignored";
  for (int column = 0; column < f->grid->width; column++) {
    if (column == c->job || column == c->machine || column == c->time || column == c->step) continue;
    const char *first = grid_at(f->grid, f->first, column).text;
    for (int row = f->first; row < f->end && is_heading(first, TERM_UNIT); row++) {
      const char *unit = unit_in(grid_at(f->grid, row, column).text);
      if (unit && unit != unit_in(first))
        return REFUSE(r, f->grid->rows[row].line, "this time is in %s, unlike the first; give all in one unit", unit);
    }
    if (!column_name(f, column)) continue;
    append(d->layout, sizeof d->layout, "%s '%s'", lead, column_name(f, column));
    lead = ",";
  }
  return STARSOLVE_OK;
}

starsolve_code draft_long(Reader *r, const Frame *f, const LongColumns *columns, Draft *d) {
  TRY(describe(r, f, columns, d));
  Listing *l = arena_allocate(&r->scratch, 1, sizeof *l);
  OperationRow *rows = arena_allocate(&r->scratch, f->end - f->first, sizeof *rows);
  if (!l || !rows) return OUT_OF_MEMORY(r->error);
  l->frame = f;
  l->columns = columns;
  l->rows = rows;
  starsolve_code code = STARSOLVE_OK;
  size_t slots = (size_t)2 * STARSOLVE_MAX_JOBS;
  if (!hcreate_r(slots, &l->jobs.table) || !hcreate_r(slots, &l->machines.table)) code = OUT_OF_MEMORY(r->error);
  if (!code) code = number_rows(r, l);
  if (!code) code = fill_draft(r, l, d);
  hdestroy_r(&l->jobs.table);
  hdestroy_r(&l->machines.table);
  return code;
}
