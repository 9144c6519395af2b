#include "tiles/io/npy.h"
#include "tiles/io/numeral.h"
#include "tiles/matrix.h"

static void put_entry(FILE *file, const starsolve_matrix *matrix, int row, int column, char end) {
  put(file, "%s%c", numeral_of_real(column_of(matrix, column)[row]).text, end);
}

starsolve_code starsolve_matrix_write(FILE *file, starsolve_matrix_format format, const starsolve_matrix *matrix,
                                      starsolve_error *error) {
  if (!matrix->values) return BAD_INPUT(error, "there is no matrix to write");
  const int rows = matrix->rows, columns = matrix->columns;
  if (format == STARSOLVE_AS_NPY) {
    npy_write_header(file, (Npy){'f', sizeof(double), false, true, rows, columns});
    for (int j = 0; j < columns; j++)
      if (fwrite(column_of(matrix, j), sizeof(double), (size_t)rows, file) != (size_t)rows) break;
  } else if (format == STARSOLVE_AS_MARKET) {
    put(file, "%%%%MatrixMarket matrix array real general\n%d %d\n", rows, columns);
    for (int j = 0; j < columns && !ferror(file); j++)
      for (int i = 0; i < rows; i++) put_entry(file, matrix, i, j, '\n');
  } else {
    for (int i = 0; i < rows && !ferror(file); i++)
      for (int j = 0; j < columns; j++) put_entry(file, matrix, i, j, j + 1 < columns ? ',' : '\n');
  }
  return finish_writing(file, error);
}
