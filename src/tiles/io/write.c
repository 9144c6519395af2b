#include "tiles/io/npy.h"
#include "tiles/io/numeral.h"

static void put_entry(FILE *file, const starsolve_matrix *matrix, size_t row, size_t column, char end) {
  put(file, "%s%c", numeral_of_real(matrix->values[column * (size_t)matrix->stride + row]).text, end);
}

starsolve_code starsolve_matrix_write(FILE *file, starsolve_matrix_format format, const starsolve_matrix *matrix,
                                      starsolve_error *error) {
  if (!matrix->values) return BAD_INPUT(error, "there is no matrix to write");
  const size_t rows = (size_t)matrix->rows, columns = (size_t)matrix->columns;
  if (format == STARSOLVE_AS_NPY) {
    npy_write_header(file, (Npy){'f', sizeof(double), false, true, matrix->rows, matrix->columns});
    for (size_t j = 0; j < columns; j++)
      if (fwrite(matrix->values + j * (size_t)matrix->stride, sizeof(double), rows, file) != rows) break;
  } else if (format == STARSOLVE_AS_MARKET) {
    put(file, "%%%%MatrixMarket matrix array real general\n%zu %zu\n", rows, columns);
    for (size_t j = 0; j < columns && !ferror(file); j++)
      for (size_t i = 0; i < rows; i++) put_entry(file, matrix, i, j, '\n');
  } else {
    for (size_t i = 0; i < rows && !ferror(file); i++)
      for (size_t j = 0; j < columns; j++) put_entry(file, matrix, i, j, j + 1 < columns ? ',' : '\n');
  }
  return finish_writing(file, error);
}
