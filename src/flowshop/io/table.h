/* The parts of reading a table with names. */
#ifndef STARSOLVE_IO_TABLE_H
#define STARSOLVE_IO_TABLE_H

#include "flowshop/io/reader.h"
#include "flowshop/io/vocabulary.h"

typedef enum { COLUMN_EMPTY, COLUMN_TEXT, COLUMN_MIXED, COLUMN_TIMES } column_kind;

/* frame.c: where a table lies among titles and notes. */
typedef struct {
  const grid *grid;
  int header, units; /* rows, or -1 */
  int first, end;    /* the rows of data */
  int first_column;  /* that is in use */
  column_kind *kinds;
} frame;

starsolve_code find_frame(reader *r, const grid *g, frame *f);
/* NULL if it has none. */
const char *column_name(const frame *f, int column);

/* long.c: a row for each operation. */
typedef struct {
  int job, machine, time;
  int step; /* or -1 */
} long_columns;

bool find_long_columns(const frame *f, long_columns *columns);
starsolve_code draft_long(reader *r, const frame *f, const long_columns *columns, draft *d);

/* doubts.c: marks the rows and columns that may be no jobs or machines. */
void raise_doubts(draft *d);
/* Refuses numbered machines that are out of order, unless the user has given their order. */
starsolve_code check_route(const reader *r, const draft *d);

#endif
