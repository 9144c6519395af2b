#ifndef STARSOLVE_TILES_READ_H
#define STARSOLVE_TILES_READ_H

#include "tiles/io/market.h"

typedef struct {
  Table *table;
  double copies;            /* that must fit in memory */
  bool transposed;          /* gives the file's rows as columns */
  starsolve_matrix *matrix; /* the caller frees it, whatever these return */
} MatrixReading;

starsolve_code matrix_from_npy(const MatrixReading *reading, starsolve_error *error);
/* After market_begin. */
starsolve_code matrix_from_market(const MatrixReading *reading, Market *market, starsolve_error *error);

#endif
