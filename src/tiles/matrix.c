#include "base/support.h"
#include "runtime/memory.h"
#include "starsolve/tiles.h"

starsolve_code starsolve_matrix_check_room(int rows, int columns, double copies, starsolve_error *error) {
  return memory_check(8 * copies * rows * columns, error, "%sa matrix of %d by %d", copies > 1 ? "the work on " : "",
                      rows, columns);
}

starsolve_code starsolve_matrix_allocate(int rows, int columns, starsolve_matrix *matrix, starsolve_error *error) {
  *matrix = (starsolve_matrix){0};
  if (rows < 1 || columns < 1) return BAD_INPUT(error, "a matrix cannot be %d by %d", rows, columns);
  TRY(starsolve_matrix_check_room(rows, columns, 1, error));
  /* Columns that are a multiple of 512 bytes apart would meet in a few sets of the cache. */
  const int stride = rows % 64 == 0 ? rows + 8 : rows;
  double *values = memory_map((size_t)stride * (size_t)columns * sizeof *values);
  if (!values) return OUT_OF_MEMORY(error);
  *matrix = (starsolve_matrix){rows, columns, stride, values};
  return STARSOLVE_OK;
}

void starsolve_matrix_free(starsolve_matrix *matrix) {
  memory_unmap(matrix->values);
  *matrix = (starsolve_matrix){0};
}
