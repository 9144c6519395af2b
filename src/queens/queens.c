#include "queens/queens.h"

#include <stdlib.h>

#include "config.h"

STARSOLVE_DECLARE_KERNELS(queens);

static int64_t check(const void *model, const int *columns) {
  const int size = ((const queens_model *)model)->size;
  for (int row = 0; row < size; row++) {
    if (columns[row] < 0 || columns[row] >= size) return STARSOLVE_NONE;
    for (int above = 0; above < row; above++)
      if (columns[above] == columns[row] || abs(columns[above] - columns[row]) == row - above) return STARSOLVE_NONE;
  }
  return 0;
}

const starsolve_problem queens_problem = {.name = "queens",
                                          .cpu = &queens_cpu,
#ifdef STARSOLVE_CUDA
                                          .cuda = &queens_cuda,
#endif
                                          .check = check};

starsolve_task queens_task(int size, bool listing, queens_model *model) {
  const bool tail = !listing && size >= QUEENS_TAIL + 2;
  *model = (queens_model){size, tail ? size - QUEENS_TAIL : size, !listing && size > 1};
  return (starsolve_task){.model = model, .depth = model->last_row, .ceiling = 1, .count = true};
}
