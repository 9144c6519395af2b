#include <math.h>

#include "base/support.h"
#include "dense/graphs.h"
#include "kernels/lanes/variants.h"
#include "runtime/environment.h"

/* OpenBLAS reads these as it loads. It would start a pool of threads that we never use, and a release that is older
 * than the CPU takes kernels that are half as fast, or worse. */
static starsolve_code acquire_cpu(const DenseKernels **kernels, starsolve_error *error) {
  static atomic_bool loaded;
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  if (loaded) return dense_acquire_cpu(kernels, error);
  Isa isa = ISA_PORTABLE;
  TRY(isa_choose(&isa, error));
  (void)pthread_mutex_lock(&mutex); /* a default mutex fails only when it is misused */
  Overrides overrides = {0};
  environment_override(&overrides, "OPENBLAS_NUM_THREADS", "1");
  if (isa != ISA_PORTABLE)
    environment_default(&overrides, "OPENBLAS_CORETYPE", isa == ISA_AVX512 ? "SkylakeX" : "Haswell");
  const starsolve_code code = dense_acquire_cpu(kernels, error);
  environment_restore(&overrides); /* had either failed, only speed would suffer */
  loaded = !code;
  (void)pthread_mutex_unlock(&mutex);
  return code;
}

typedef struct {
  TileControl *control;
  Factoring largest;
} Opening;

static void open_context(void *argument) {
  const Opening *opening = argument;
  TileControl *control = opening->control;
  const DenseKernels *kernels = control->kernels[ON_GPU];
  tile_fail(control, kernels->open(tile_stream(), opening->largest, &control->contexts[starpu_worker_get_id()]));
}

static void close_context(void *argument) {
  TileControl *control = argument;
  void **context = &control->contexts[starpu_worker_get_id()];
  ((const DenseKernels *)control->kernels[ON_GPU])->close(*context);
  *context = NULL;
}

starsolve_code graph_open(TileRun *run, Grid *grids, int count, Factoring largest, starsolve_error *error) {
  const DenseKernels *cpu = NULL, *gpu = NULL;
#ifdef STARSOLVE_CUDA
  if (run->uses[ON_GPU]) TRY(dense_load_cuda(largest.cholesky_side || largest.panel_rows, &gpu, error));
#endif
  if (run->uses[ON_CORE]) TRY(acquire_cpu(&cpu, error));
  run->control.kernels[ON_CORE] = cpu;
  run->control.kernels[ON_GPU] = gpu;
  const starsolve_code code = grids_open(run, grids, count, error);
  if (code && cpu) dense_release_cpu();
  if (!code && gpu)
    starpu_execute_on_each_worker_ex(open_context, &(Opening){&run->control, largest}, STARPU_CUDA, "open_cublas");
  return code;
}

void graph_close(TileRun *run, Grid *grids, int count) {
  grids_close(run, grids, count);
  if (run->uses[ON_GPU]) starpu_execute_on_each_worker_ex(close_context, &run->control, STARPU_CUDA, "close_cublas");
  if (run->uses[ON_CORE]) dense_release_cpu();
}

static int band_width(const TileRun *run, const Grid *grid) {
  if (!run->uses[ON_GPU]) return grid->count_y;
  const double column_bytes = 8.0 * grid->whole.nx * grid->tile_ny;
  const bool fits = column_bytes * grid->count_y <= run->gpu_bytes;
  return fits ? 2 : (int)fmax(1, run->gpu_bytes / 2 / column_bytes);
}

void submit_in_bands(TileRun *run, const Grid grids[2], void (*factor)(const Bands *, int k),
                     void (*update)(const Bands *, int j, int k)) {
  const Bands bands = {run, &grids[0], &grids[1], band_width(run, &grids[0])};
  for (int first = 0; first < bands.a->count_y; first += bands.band) {
    const int end = STARPU_MIN(first + bands.band, bands.a->count_y);
    for (int k = 0; k < end && !tiles_halted(run); k++) {
      if (k >= first) factor(&bands, k);
      for (int j = STARPU_MAX(first, k + 1); j < end; j++) update(&bands, j, k);
    }
  }
}

starsolve_code check_matrix(const starsolve_matrix *matrix, const char *name, starsolve_error *error) {
  if (!matrix->values) return BAD_INPUT(error, "%s has no values", name);
  if (matrix->rows < 1 || matrix->columns < 1 || matrix->stride < matrix->rows)
    return BAD_INPUT(error, "%s cannot be %d by %d with a stride of %d", name, matrix->rows, matrix->columns,
                     matrix->stride);
  return STARSOLVE_OK;
}

starsolve_code check_square(const starsolve_matrix *matrix, starsolve_error *error) {
  TRY(check_matrix(matrix, "the matrix", error));
  if (matrix->rows == matrix->columns) return STARSOLVE_OK;
  return BAD_INPUT(error, "the matrix is %d by %d; it must be square", matrix->rows, matrix->columns);
}

starsolve_code check_right_side(const starsolve_matrix *a, const starsolve_matrix *b, starsolve_error *error) {
  TRY(check_matrix(b, "the right-hand side", error));
  if (b->rows == a->rows) return STARSOLVE_OK;
  return BAD_INPUT(error, "the right-hand side is %d by %d; it must have %d rows, as the matrix has", b->rows,
                   b->columns, a->rows);
}
