/* The parts of reading a table with names. */
#ifndef STARSOLVE_IO_TABLE_H
#define STARSOLVE_IO_TABLE_H

#include "flowshop/io/reader.h"
#include "flowshop/io/vocabulary.h"

typedef enum { COLUMN_EMPTY, COLUMN_TEXT, COLUMN_MIXED, COLUMN_TIMES } ColumnKind;

/* frame.c: where a table lies among titles and notes. */
typedef struct {
  const Grid *grid;
  int header, units; /* rows, or -1 */
  int first, end;    /* the rows of data */
  int first_column;  /* that is in use */
  ColumnKind *kinds;
} Frame;

starsolve_code find_frame(Reader *r, const Grid *g, Frame *f);
/* NULL if it has none. */
const char *column_name(const Frame *f, int column);

/* long.c: a row for each operation. */
typedef struct {
  int job, machine, time;
  int step; /* or -1 */
} LongColumns;

bool find_long_columns(const Frame *f, LongColumns *columns);
starsolve_code draft_long(Reader *r, const Frame *f, const LongColumns *columns, Draft *d);

/* doubts.c: marks the rows and columns that may be no jobs or machines. */
void raise_doubts(Draft *d);
/* Refuses numbered machines that are out of order, unless the user has given their order. */
starsolve_code check_route(const Reader *r, const Draft *d);

#endif
