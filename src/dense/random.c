#include "base/random.h"

#include "base/support.h"
#include "dense/graphs.h"

typedef struct {
  const starsolve_matrix *matrix;
  bool definite;
  uint64_t seed;
} Recipe;

static Fault fill_columns(void *context, int first, int end) {
  const Recipe *recipe = context;
  const int rows = recipe->matrix->rows;
  for (int j = first; j < end; j++) {
    double *column = column_of(recipe->matrix, j);
    for (int i = 0; i < rows; i++) {
      const bool mirrored = recipe->definite && i < j;
      uint64_t state = recipe->seed + ((uint64_t)(mirrored ? i : j) << 32) + (uint64_t)(mirrored ? j : i);
      column[i] = 2 * random_fraction(&state) - 1;
    }
    if (recipe->definite) column[j] += rows + 1;
  }
  return NULL;
}

starsolve_code starsolve_matrix_randomise(const starsolve_matrix *matrix, bool definite, uint64_t seed,
                                          starsolve_error *error) {
  TRY(definite ? check_square(matrix, error) : check_matrix(matrix, "the matrix", error));
  TileRun run;
  TRY(tiles_open(&run, NULL, (Workload){0}, error));
  tiles_for_ranges(&run, "generate", matrix->columns, matrix->rows, fill_columns,
                   &(Recipe){matrix, definite, random_next(&seed)});
  return tiles_close(&run, STARSOLVE_OK, NULL, error);
}
