/* The table of progress on standard error. */
#ifndef STARSOLVE_CLI_PROGRESS_H
#define STARSOLVE_CLI_PROGRESS_H

#include "starsolve/flowshop_io.h"

typedef struct {
  starsolve_units units;
  bool quiet, terminal;
  bool live;   /* the cursor is on a line that the next output replaces */
  bool unseen; /* `latest` has no row yet */
  int rows;
  double rate; /* nodes a second, smoothed */
  char finder[32];
  starsolve_progress latest, shown;
} progress_table;

progress_table progress_start(starsolve_units units, bool quiet);
void progress_update(progress_table *table, const starsolve_progress *now);
void progress_end(progress_table *table);

#endif
