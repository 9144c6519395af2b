/* Where a matrix keeps its entries. */
#ifndef STARSOLVE_TILES_MATRIX_H
#define STARSOLVE_TILES_MATRIX_H

#include <stddef.h>

#include "starsolve/tiles.h"

static inline double *column_of(const starsolve_matrix *matrix, int column) {
  return matrix->values + (size_t)column * (size_t)matrix->stride;
}

#endif
