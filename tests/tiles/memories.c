/* The tiled solvers on GPUs with separate memories. The stand-in plays them, and they run the CPU's kernels. */
#include <math.h>
#include <starpu.h>
#include <string.h>

#include "kernels/dense/kernels.h"
#include "kernels/paths/semiring.h"
#include "starsolve/dense.h"
#include "tests/runtime/stand_in.h"
#include "tests/tiles/cases.h"

static atomic_int products[STAND_IN_MAX_GPUS], contexts;
static DenseKernels cpu_blas, gpu_blas;

/* The linker's --wrap puts these in place of CUDA's kernels. */
__typeof__(semiring_on_cuda) __wrap_semiring_on_cuda;
__typeof__(dense_load_cuda) __wrap_dense_load_cuda;

const SemiringKernels *__wrap_semiring_on_cuda(Semiring semiring) {
  Isa isa = ISA_PORTABLE;
  SUCCEEDS(isa_choose(&isa, &last_error));
  return semiring_on_cpu(semiring, isa);
}

static Fault open_context(void *stream, Factoring largest, void **context) {
  (void)largest;
  contexts++;
  *context = stream;
  return NULL;
}

static void close_context(void *context) { contexts -= context != NULL; }

static Fault gemm(void *context, ProductForm form, Block a, Block b, Block c) {
  const int gpu = starpu_worker_get_devid(starpu_worker_get_id());
  REQUIRE(stand_in_owner(a.data) == gpu && stand_in_owner(b.data) == gpu && stand_in_owner(c.data) == gpu);
  products[gpu]++;
  return cpu_blas.gemm(context, form, a, b, c);
}

starsolve_code __wrap_dense_load_cuda(bool factoring, const DenseKernels **kernels, starsolve_error *error) {
  (void)factoring;
  const starsolve_code code = dense_acquire_cpu(kernels, error);
  if (code) return code;
  gpu_blas = cpu_blas = **kernels;
  gpu_blas.open = open_context;
  gpu_blas.close = close_context;
  gpu_blas.gemm = gemm;
  *kernels = &gpu_blas;
  return STARSOLVE_OK;
}

/* StarPU moves a tile that is not contiguous with this. */
__attribute__((visibility("default"))) cudaError_t cudaMemcpy2DAsync(void *dst, size_t dpitch, const void *src,
                                                                     size_t spitch, size_t width, size_t height,
                                                                     enum cudaMemcpyKind kind, cudaStream_t stream) {
  for (size_t line = 0; line < height; line++)
    REQUIRE(cudaMemcpyAsync((char *)dst + line * dpitch, (const char *)src + line * spitch, width, kind, stream) ==
            cudaSuccess);
  return cudaSuccess;
}

static void install(int gpus, const char *cores) {
  stand_in_install(gpus);
  set_variable("STARPU_NCUDA", gpus == 1 ? "1" : "2");
  set_variable("STARPU_NCPU", cores);
  set_variable("OPENBLAS_NUM_THREADS", "1");
}

static void finish_on(int gpus) {
  for (int gpu = 0; gpu < gpus; gpu++) REQUIRE(products[gpu] > 0);
  REQUIRE(contexts == 0);
  SUCCEEDS(starsolve_shutdown(&last_error));
}

static void two_gpus_share_the_tiles(void) {
  install(2, "0");
  const starsolve_tile_options options = {.tile = 64};
  check_paths(150, 3, options);
  check_dense(200, options);
  check_dense_refusals(options);
  finish_on(2);
}

static void cores_work_beside_a_gpu(void) {
  install(1, "1");
  set_variable("STARPU_SCHED", "tree");
  set_variable("STARPU_NWORKER_PER_CUDA", "2");
  check_dense(150, (starsolve_tile_options){.tile = 50, .placement = STARSOLVE_ON_ALL});
  const int before = products[0];
  check_dense(100, (starsolve_tile_options){.tile = 50, .placement = STARSOLVE_ON_CPU});
  REQUIRE(products[0] == before);
  finish_on(1);
}

static void a_matrix_may_outgrow_the_gpu(void) {
  install(1, "0");
  set_variable("STARPU_LIMIT_CUDA_MEM", "42");
  check_long_paths((starsolve_tile_options){0});
  starsolve_matrix a;
  SUCCEEDS(starsolve_matrix_allocate(2200, 2200, &a, &last_error));
  SUCCEEDS(starsolve_matrix_randomise(&a, true, 1, &last_error));
  for (starsolve_factorisation method = STARSOLVE_CHOLESKY; method <= STARSOLVE_LU; method++) {
    starsolve_system system;
    SUCCEEDS(starsolve_system_solve(method, &a, NULL, NULL, &system, &last_error));
    REQUIRE(system.residual < 1e-14 && fabs(system.log_determinant / 2200 - log(2201)) < 1e-3);
    starsolve_system_free(&system);
  }
  REFUSED(starsolve_cholesky(&a, &(starsolve_tile_options){.tile = 1000}, NULL, &last_error), "choose a smaller tile");
  starsolve_matrix_free(&a);
  finish_on(1);
}

int main(void) {
  static const Case cases[] = {CASE(two_gpus_share_the_tiles), CASE(cores_work_beside_a_gpu),
                               CASE(a_matrix_may_outgrow_the_gpu)};
  return RUN_CASES(cases);
}
