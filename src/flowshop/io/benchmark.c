/* The layouts of the research benchmarks: a size line, "jobs machines [seed [bounds]]", then a matrix either way round
 * or a row of (machine, time) pairs for each job. Prose may stand between instances. */
#include <string.h>
#include <strings.h>

#include "flowshop/io/reader.h"

enum { MAX_SIZE_LINE = 5 };

typedef struct {
  int jobs, machines, seed, line;
  bool taillard; /* under Taillard's own captions */
  int first_row, first_cell;
  int end_row; /* of the run of rows that hold the times, and perhaps further instances */
  int cells;   /* in that run */
} Block;

static bool all_numbers(const Grid *g, int row) { return g->rows[row].numbers == g->rows[row].width; }

static int whole_at(const Grid *g, int row, int column) { return whole_number(grid_at(g, row, column).text); }

static bool is_word(const Grid *g, int row, int column, const char *word) {
  return strcasecmp(grid_at(g, row, column).text, word) == 0;
}

/* Of a size line, as against the header of a table. */
static bool is_caption(const Grid *g, int row) {
  return is_word(g, row, 0, "number") || (g->rows[row].width == 2 && is_word(g, row, 1, "machines"));
}

static int next_numbers(const Grid *g, int row) {
  while (row < g->row_count && !all_numbers(g, row)) row++;
  return row;
}

/* A table of equally long rows has no size line, unless its first row happens to give the size of the rest. */
bool words_have_size_line(const Grid *g) {
  int first = next_numbers(g, 0);
  if (first == g->row_count || strchr(grid_at(g, first, 0).text, ',')) return false;
  int width = g->rows[first].width;
  if (width == 1 && first + 1 < g->row_count && !grid_at(g, first + 1, 0).numeric) return false;
  int64_t numbers = 0;
  bool even = true;
  for (int row = 0; row < g->row_count; row++) {
    if (all_numbers(g, row)) {
      numbers += g->rows[row].width;
      even = even && g->rows[row].width == width;
    } else if (g->rows[row].tabbed && (g->rows[row].numbers || row + 1 == first) && !is_caption(g, row)) {
      return false;
    }
  }
  int64_t times = 0;
  if (numbers >= 2)
    times = (int64_t)whole_at(g, first, 0) *
            (width > 1 ? whole_at(g, first, 1) : whole_at(g, next_numbers(g, first + 1), 0));
  if (width > MAX_SIZE_LINE) return numbers == width && times == numbers - 2;
  int64_t rest = numbers - (width > 2 ? width : 2);
  if (!even || rest == times || (width == 2 && rest == 2 * times)) return true;
  bool header = first > 0 && g->rows[first - 1].width == width;
  return !header && (width <= 2 || numbers == width);
}

bool fields_have_size_line(const Grid *g) {
  return g->row_count > 1 && all_numbers(g, 0) && g->rows[0].width <= 2 && g->width > 2 &&
         grid_at(g, g->row_count - 1, 0).numeric && (all_numbers(g, 1) || g->rows[0].width == 2);
}

static starsolve_code read_size(const Reader *r, const Grid *g, int row, Block *b) {
  const GridRow *size = &g->rows[row];
  *b = (Block){.line = size->line, .seed = whole_at(g, row, 2)};
  b->taillard = row > 0 && is_word(g, row - 1, 0, "number") && is_word(g, row - 1, 2, "jobs,");
  if (size->width == 1 && (++row == g->row_count || g->rows[row].width != 1))
    return REFUSE(r, b->line, "expected the numbers of jobs and machines, but there is one number");
  const Cell *pair = &g->cells[size->first];
  b->jobs = whole_number(pair[0].text);
  b->machines = whole_number(pair[1].text);
  if (b->jobs < 1 || b->machines < 1 || b->jobs > STARSOLVE_MAX_JOBS || b->machines > STARSOLVE_MAX_MACHINES)
    return REFUSE(r, b->line, "the size '%.20s %.20s' is outside the limits of 1 to %d jobs and 1 to %d machines",
                  pair[0].text, pair[1].text, STARSOLVE_MAX_JOBS, STARSOLVE_MAX_MACHINES);

  bool one_line = size->width > MAX_SIZE_LINE;
  if (!one_line) row++;
  while (row < g->row_count && !g->rows[row].numbers) row++;
  if (row == g->row_count) return REFUSE(r, b->line, "the file ends before the times");
  b->first_row = row;
  b->first_cell = g->rows[row].first + (one_line ? 2 : 0);
  /* A row that is mostly numbers has a mistake in it, and is not prose. */
  for (row++; row < g->row_count && (grid_at(g, row, 0).numeric || 2 * g->rows[row].numbers > g->rows[row].width);)
    row++;
  b->end_row = row;
  b->cells = g->rows[row - 1].first + g->rows[row - 1].width - b->first_cell;
  return STARSOLVE_OK;
}

/* Checks for `count` rows of `width` cells. */
static starsolve_code check_rows(const Reader *r, const Grid *g, const Block *b, int count, int width) {
  for (int row = b->first_row; row < b->first_row + count; row++) {
    if (row == b->end_row && row == g->row_count)
      return REFUSE(r, g->rows[row - 1].line, "the file ends after %d of the %d rows that line %d calls for",
                    row - b->first_row, count, b->line);
    if (g->rows[row].width != width)
      return REFUSE(r, g->rows[row].line, "this row has %d values, and the size on line %d calls for %d rows of %d",
                    g->rows[row].width, b->line, count, width);
  }
  return STARSOLVE_OK;
}

/* Whether every other cell of a row names each machine once, counting from 0 or from 1. */
static bool lists_machines(const Grid *g, int row, int machines) {
  bool seen[STARSOLVE_MAX_MACHINES + 1] = {false};
  for (int step = 0; step < machines; step++) {
    int machine = whole_at(g, row, 2 * step);
    if (machine < 0 || machine > machines || seen[machine]) return false;
    seen[machine] = true;
  }
  return !seen[0] || !seen[machines];
}

static bool holds_pairs(const Grid *g, const Block *b) {
  if (g->rows[b->first_row].first != b->first_cell || g->rows[b->first_row].width != 2 * b->machines) return false;
  if (b->jobs != 2 * b->machines)
    return lists_machines(g, b->first_row, b->machines) || b->cells == 2 * b->jobs * b->machines;
  /* These rows are as long as a machine's. */
  return b->end_row - b->first_row > b->machines && lists_machines(g, b->first_row, b->machines) &&
         lists_machines(g, b->first_row + b->machines, b->machines);
}

static starsolve_code read_pairs(Reader *r, const Grid *g, const Block *b, Draft *d) {
  if (r->options.rows == STARSOLVE_ROWS_MACHINES)
    return REFUSE(r, b->line, "each row holds a job's (machine, time) pairs, against --rows machines");
  for (int job = 0; job < b->jobs; job++) {
    int row = b->first_row + job;
    if (!lists_machines(g, row, b->machines))
      return REFUSE(r, g->rows[row].line, "these (machine, time) pairs do not name each of the %d machines once",
                    b->machines);
    for (int step = 0; step < b->machines; step++) {
      if (whole_at(g, row, 2 * step) != whole_at(g, b->first_row, 2 * step))
        return REFUSE(r, g->rows[row].line,
                      "job %d visits the machines in another order than job 1: this is a job shop, not a flow shop",
                      job + 1);
      *draft_cell(d, job, step) = grid_at(g, row, 2 * step + 1);
    }
  }
  append(d->layout, sizeof d->layout, "(machine, time) pairs, a row for each job");
  return STARSOLVE_OK;
}

/* A square matrix gives its orientation away if it is symmetric, or if its seed generates it. */
static starsolve_code orient_square(Reader *r, const Grid *g, const Block *b, starsolve_rows *rows) {
  int size = b->jobs;
  uint32_t *times = arena_allocate(&r->scratch, size * size, sizeof *times);
  if (!times) return OUT_OF_MEMORY(r->error);
  starsolve_error no_seed;
  bool by_job =
      !starsolve_flowshop_generate(&(starsolve_recipe){size, size, b->seed, TAILLARD_MAX_TIME}, times, &no_seed);
  bool by_machine = by_job;
  bool symmetric = true;
  const Cell *cells = &g->cells[b->first_cell];
  for (int i = 0; i < size * size; i++) {
    int mirror = i % size * size + i / size;
    symmetric = symmetric && strcmp(cells[i].text, cells[mirror].text) == 0;
    by_job = by_job && whole_number(cells[i].text) == (int)times[i];
    by_machine = by_machine && whole_number(cells[i].text) == (int)times[mirror];
  }
  *rows = by_job ? STARSOLVE_ROWS_JOBS : STARSOLVE_ROWS_MACHINES;
  if (by_job || by_machine || symmetric || b->taillard) return STARSOLVE_OK;
  return REFUSE(r, b->line,
                "the matrix is square (%d by %d), so a row could be a job or a machine; "
                "say which with --rows jobs or --rows machines",
                size, size);
}

static starsolve_code read_matrix(Reader *r, const Grid *g, const Block *b, starsolve_rows shape, Draft *d) {
  starsolve_rows rows = r->options.rows;
  if (rows && shape && rows != shape)
    return REFUSE(r, b->line, "with %d jobs and %d machines, each row of this matrix is a %s, against --rows", b->jobs,
                  b->machines, shape == STARSOLVE_ROWS_JOBS ? "job" : "machine");
  if (!rows) rows = shape;
  if (!rows && b->jobs == b->machines) TRY(orient_square(r, g, b, &rows));
  if (!rows && (b->taillard || b->jobs == 1 || b->machines == 1)) rows = STARSOLVE_ROWS_MACHINES;
  if (!rows)
    return REFUSE(r, g->rows[b->first_row].line,
                  "the lines are as long as neither a job's %d times nor a machine's %d; "
                  "if rows were wrapped or joined, say what they were with --rows jobs or --rows machines",
                  b->machines, b->jobs);
  bool by_job = rows == STARSOLVE_ROWS_JOBS;
  for (int job = 0; job < b->jobs; job++)
    for (int machine = 0; machine < b->machines; machine++)
      *draft_cell(d, job, machine) =
          g->cells[b->first_cell + (by_job ? job * b->machines + machine : machine * b->jobs + job)];
  append(d->layout, sizeof d->layout, "%s, a row for each %s", b->taillard ? "Taillard's layout" : "matrix",
         by_job ? "job" : "machine");
  return STARSOLVE_OK;
}

/* Reads the instance under a size line, if it is wanted, and moves `row` past it. */
static starsolve_code read_block(Reader *r, const Grid *g, const Block *b, const char *name, int *row) {
  int width = g->rows[b->first_row].first == b->first_cell ? g->rows[b->first_row].width : 0;
  bool pairs = holds_pairs(g, b);
  starsolve_rows shape = STARSOLVE_ROWS_AUTO;
  if (pairs || width == b->machines || width == b->jobs) {
    bool by_job = pairs || width == b->machines;
    if (b->jobs != b->machines) shape = by_job ? STARSOLVE_ROWS_JOBS : STARSOLVE_ROWS_MACHINES;
    TRY(check_rows(r, g, b, by_job ? b->jobs : b->machines, width));
    *row = b->first_row + (by_job ? b->jobs : b->machines);
  } else if (b->cells == b->jobs * b->machines) {
    *row = b->end_row;
  } else {
    return REFUSE(r, g->rows[b->first_row].line,
                  "this row has %d values, and the size on line %d calls for %d (a job), %d (a machine) or %d (pairs)",
                  g->rows[b->first_row].width, b->line, b->machines, b->jobs, 2 * b->machines);
  }
  if (!reader_wants(r, name)) return STARSOLVE_OK;
  Draft d = {.name = name, .line = b->line};
  TRY(draft_allocate(r, &d, b->jobs, b->machines));
  TRY(pairs ? read_pairs(r, g, b, &d) : read_matrix(r, g, b, shape, &d));
  return draft_finish(r, &d);
}

/* The OR-Library names an instance on a line of its own: "instance car1". */
static const char *find_name(const Grid *g, int row, int end) {
  const char *name = NULL;
  for (; row < end; row++)
    if (g->rows[row].width == 2 && (is_word(g, row, 0, "instance") || is_word(g, row, 0, "instance:")))
      name = grid_at(g, row, 1).text;
  return name;
}

starsolve_code read_benchmarks(Reader *r, const Grid *g) {
  Block previous = {0};
  for (int row = 0;;) {
    bool left_over = row < previous.end_row;
    int size_row = left_over ? row : next_numbers(g, row);
    if (size_row == g->row_count) return STARSOLVE_OK;
    Block b;
    starsolve_code code = read_size(r, g, size_row, &b);
    if (left_over && (code || g->rows[row].width > MAX_SIZE_LINE || b.cells < b.jobs * b.machines))
      return REFUSE(r, g->rows[row].line, "there are more values than the %d jobs and %d machines of line %d call for",
                    previous.jobs, previous.machines, previous.line);
    if (code) return code;
    TRY(read_block(r, g, &b, find_name(g, row, size_row), &row));
    previous = b;
  }
}
