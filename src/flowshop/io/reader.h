/* The stages of reading: bytes become a grid of cells, a layout turns the grid into drafts, and each draft becomes an
 * instance once its jobs and machines are chosen and its times scaled. */
#ifndef STARSOLVE_IO_READER_H
#define STARSOLVE_IO_READER_H

#include "base/support.h"
#include "starsolve/flowshop_io.h"

enum { TAILLARD_MAX_TIME = 99 };

typedef struct {
  const char *path;
  const char *part;   /* the sheet or JSON member being read, where messages count rows and not lines; or NULL */
  const char *format; /* such as "CSV"; or NULL for plain text */
  starsolve_read_options options;
  bool points_may_group; /* the file may come from a locale in which 1.234 is over a thousand */
  int seen;              /* instances met, chosen or not */
  char seen_names[256];
  int capacity;
  starsolve_instances *list;
  Arena *scratch;
  starsolve_error *error;
} Reader;

/* Fills the reader's error, after the file and the line. Line 0 is the whole file. */
__attribute__((format(printf, 3, 4))) void reader_complain(const Reader *r, int line, const char *format, ...);
#define REFUSE(r, line, ...) (reader_complain(r, line, __VA_ARGS__), STARSOLVE_BAD_INPUT)

static inline starsolve_code refuse_cells(const Reader *r, int line) {
  return REFUSE(r, line, "the table is over the limit of %d cells", STARSOLVE_MAX_CELLS);
}

/* source.c. Results live in the reader's scratch memory. */
starsolve_code check_bytes(const Reader *r, size_t size);
starsolve_code load_bytes(Reader *r, const char **bytes, size_t *size);
/* Gives UTF-8 with no byte-order mark, and with lines that end in '\n'. */
starsolve_code decode_text(Reader *r, const char *bytes, size_t size, char **text);

/* grid.c */
typedef struct {
  const char *text; /* tidied; empty for an empty cell */
  int line;
  bool numeric;
  bool typed; /* stored as a number, so that its mark is certainly decimal */
} Cell;

typedef struct {
  int first, width; /* in the grid's cells; the last cell is not empty */
  int line;
  int filled, numbers;
  bool tabbed; /* a line of words with a tab between two of them */
} GridRow;

/* Holds no empty row. All zeros is an empty grid. */
typedef struct {
  Cell *cells;
  GridRow *rows;
  int cell_count, row_count, width;
  int cell_capacity, row_capacity;
  GridRow open;
  int stray_quote; /* the line of a quote that seems to have swallowed the rows after it, or 0 */
} Grid;

Cell make_cell(const char *text, int line, bool typed);
/* Puts a cell in the open row, right of its other cells. Tidies `text` in place and keeps the pointer. */
starsolve_code grid_add(Reader *r, Grid *g, int line, int column, char *text, bool typed);
starsolve_code grid_end_row(Reader *r, Grid *g);
/* An empty cell past the row's end. */
Cell grid_at(const Grid *g, int row, int column);
void grid_free(Grid *g);
starsolve_code split_words(Reader *r, const char *text, Grid *g);
starsolve_code split_fields(Reader *r, const char *text, size_t size, char separator, Grid *g);

/* json.c. The caller releases `root`. */
struct json_t;
starsolve_code load_json(const Reader *r, const char *text, struct json_t **root);
starsolve_code grid_add_json(Reader *r, Grid *g, int line, int column, const struct json_t *value);

/* draft.c */
typedef struct {
  const char *name;  /* or NULL */
  const char *doubt; /* why this may be no job or machine, so that the user must choose; or NULL */
  const char *unit;  /* from a row of units; or NULL */
  int line;
  bool skipped; /* plainly no job or machine */
} Entry;

typedef struct {
  int count;
  Entry *entries;
} Axis;

typedef struct {
  const char *name; /* or NULL */
  int line;
  char layout[256];
  Axis jobs, machines;
  Cell *cells; /* [job * machines.count + machine]; a missing cell has no text */
} Draft;

/* Counts an instance of the file, and says whether the user wants it. */
bool reader_wants(Reader *r, const char *name);
starsolve_code check_size(const Reader *r, int line, int jobs, int machines);
starsolve_code draft_allocate(Reader *r, Draft *d, int jobs, int machines);
/* Adds the draft to the reader's list. */
starsolve_code draft_finish(Reader *r, Draft *d);

static inline Cell *draft_cell(const Draft *d, int job, int machine) {
  return &d->cells[job * d->machines.count + machine];
}

/* choice.c: the entries that `list` names, or without a list all that are not skipped. `noun` is "job" or "machine". */
starsolve_code choose_entries(Reader *r, const Axis *from, const char *noun, const char *list, int **chosen,
                              int *count);

/* scale.c: fills the times and units of an instance that has its size and names. */
starsolve_code scale_times(Reader *r, const Cell *cells, starsolve_instance *instance);

/* The layouts. */
bool words_have_size_line(const Grid *g);
bool fields_have_size_line(const Grid *g);
starsolve_code read_benchmarks(Reader *r, const Grid *g);
starsolve_code read_table(Reader *r, const Grid *g, const char *name);
starsolve_code read_json(Reader *r, const char *text);
starsolve_code read_workbook(Reader *r, const void *bytes, size_t size);

#endif
