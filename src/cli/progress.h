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
} ProgressTable;

ProgressTable progress_start(starsolve_units units, bool quiet);
void progress_update(ProgressTable *table, const starsolve_progress *now);
void progress_end(ProgressTable *table);

#endif
