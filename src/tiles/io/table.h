/* Reads a text file as rows of cells, past its comments and empty rows. */
#ifndef STARSOLVE_TILES_TABLE_H
#define STARSOLVE_TILES_TABLE_H

#include <csv.h>

#include "base/lines.h"
#include "starsolve/tiles.h"

enum { SAMPLE_LINES = 1000 };
typedef enum { FILE_TABLE, FILE_MARKET, FILE_DIMACS, FILE_NPY } FileKind;

/* Where "1,234" or "1.234" first stood for either of two numbers. */
typedef struct {
  long line;
  char text[16];
  bool is_decimal, is_grouping; /* as other cells show */
  bool as_decimal, as_grouping; /* as such cells were read */
} MarkDoubt;

typedef struct {
  FileKind kind; /* a .npy file is left unread, in lines.file */
  Lines lines;
  Lines place;    /* of the current row, for BAD_LINE */
  char separator; /* a space stands for any run of blanks */
  char **cells;
  int count; /* 0 after the last row; a row's last cell is not empty */
  /* The first lines are kept, so that a reader can look before it decides. */
  char *sample[SAMPLE_LINES];
  int sampled;
  long served;
  starsolve_decimal_mark mark;
  MarkDoubt doubts[2]; /* for the point and the comma */
  struct csv_parser parser;
  int capacity;
  char *text; /* the cells, one after another */
  size_t used, room;
  bool row_ended, failed;
} Table;

/* On success the caller closes. */
starsolve_code table_open(Table *table, const char *path, starsolve_decimal_mark mark, starsolve_error *error);
void table_close(Table *table);
starsolve_code table_next(Table *table, starsolve_error *error);
/* As table_next, but it ends with the sample; then table_rewind goes back to the start. */
starsolve_code table_peek(Table *table, starsolve_error *error);
static inline void table_rewind(Table *table) { table->served = 0; }
/* "" past the row's end. */
static inline const char *table_cell(const Table *table, int column) {
  return column < table->count ? table->cells[column] : "";
}

/* cells.c */

/* With either decimal mark, and perhaps with thousands set apart. */
bool table_holds_number(const Table *table, int column);
/* Refuses NaN. `what` names the cell. */
starsolve_code table_number(Table *table, int column, const char *what, double *value, starsolve_error *error);
/* Due after the last number: refuses a file whose numbers could be read in two ways. */
starsolve_code table_check_marks(Table *table, starsolve_error *error);
starsolve_code table_whole(const Table *table, int column, const char *what, int64_t least, int64_t most,
                           int64_t *value, starsolve_error *error);

#endif
