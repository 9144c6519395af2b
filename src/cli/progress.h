/* The table of progress on standard error. */
#ifndef STARSOLVE_CLI_PROGRESS_H
#define STARSOLVE_CLI_PROGRESS_H

#include "starsolve/flowshop_io.h"

enum { CELL_SIZE = 48 };

/* `fill` appends to an empty cell. `source` is what the table's owner passes. */
typedef struct {
  const char *title;
  int width;
  void (*fill)(const void *source, char *text);
} Column;

/* What the tables of all solvers share. A terminal shows the latest row in place, and a log gets one now and then. */
typedef struct {
  const Column *columns;
  int column_count;
  bool terminal; /* clear it to print as for a log */
  bool live;     /* the cursor is on a line that the next output replaces */
  bool unseen;   /* the latest update has no row yet */
  int rows;
  double shown_seconds; /* of the last row */
} LiveTable;

LiveTable live_table_start(const Column *columns, int column_count);
/* `news` forces a row, or is NULL. Unless it is empty, it stars the row and follows it. */
void live_table_update(LiveTable *table, const void *source, double seconds, const char *news);
void live_table_end(LiveTable *table, const void *source);
void duration_cell(char *text, double seconds);

/* The search's table. */
typedef struct {
  LiveTable table;
  starsolve_units units;
  bool quiet;
  double rate; /* nodes a second, smoothed */
  starsolve_progress latest;
} ProgressTable;

ProgressTable progress_start(starsolve_units units, bool quiet);
void progress_update(ProgressTable *table, const starsolve_progress *now);
void progress_end(ProgressTable *table);

#endif
