/* NumPy's .npy format. */
#ifndef STARSOLVE_TILES_NPY_H
#define STARSOLVE_TILES_NPY_H

#include "base/lines.h"

typedef struct {
  char kind; /* f, i, u or b */
  int size;
  bool swapped, by_columns;
  int rows, columns; /* a vector is one column */
} Npy;

starsolve_code npy_begin(const Lines *source, Npy *npy, starsolve_error *error);
/* The next values, in the file's order. */
starsolve_code npy_read(const Lines *source, const Npy *npy, double *values, size_t count, starsolve_error *error);

/* The values follow in this machine's byte order. */
void npy_write_header(FILE *file, Npy npy);

#endif
