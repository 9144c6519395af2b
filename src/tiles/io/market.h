/* NIST's Matrix Market format. */
#ifndef STARSOLVE_TILES_MARKET_H
#define STARSOLVE_TILES_MARKET_H

#include "tiles/io/table.h"

typedef struct {
  bool array, pattern;
  int mirror; /* 1 if symmetric, -1 if skew, else 0 */
  int rows, columns;
  int64_t entries, read;
  /* The current entry, counted from 0. Its mirror is the caller's to add. */
  int row, column;
  double value;
} Market;

starsolve_code market_begin(Table *table, Market *market, starsolve_error *error);
/* Call it `entries` times, and then market_end. */
starsolve_code market_next(Table *table, Market *market, starsolve_error *error);
starsolve_code market_end(Table *table, const Market *market, starsolve_error *error);

#endif
