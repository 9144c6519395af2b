#include "tests/tiles/peers.h"

#include <cblas.h>

#include "base/clock.h"
#include "base/support.h"
#include "config.h"
#include "kernels/dense/kernels.h"
#include "kernels/dense/library.h"
#include "kernels/paths/semiring.h"
#include "starsolve/devices.h"

static Block block_of(const starsolve_matrix *m) {
  return (Block){m->values, m->rows, m->columns, m->stride, sizeof(double)};
}

starsolve_code peer_on_cores(const Problem *p, double *seconds, starsolve_error *error) {
  static struct { FUNCTION_MEMBER(openblas_set_num_threads) } api;
  starsolve_devices devices;
  const DenseKernels *blas = NULL;
  TRY(starsolve_find_devices(&devices, error));
  TRY(library_load("libopenblas.so.0", (const Symbol[]){FUNCTION_SYMBOL(openblas_set_num_threads){0}}, error));
  TRY(dense_acquire_cpu(&blas, error));
  api.openblas_set_num_threads(devices.cpu_workers);
  int failure = 0;
  Fault fault = NULL;
  const double began = clock_seconds();
  if (p->routine == CHOLESKY) fault = blas->potrf(NULL, block_of(&p->a), &failure);
  if (p->routine == LU) fault = blas->getrf(NULL, block_of(&p->a), p->pivots, &failure);
  if (p->routine == PRODUCT)
    fault = blas->gemm(NULL, (ProductForm){.alpha = 1}, block_of(&p->a), block_of(&p->b), block_of(&p->c));
  *seconds = clock_seconds() - began;
  dense_release_cpu();
  return fault || failure ? FAILURE(error, "OpenBLAS failed") : STARSOLVE_OK;
}

#ifdef STARSOLVE_CUDA
#include <cublas_v2.h>
#include <cusolverDn.h>
#include <stdlib.h>

/* The program ends after a failure, so nothing is freed then. */
#define CALL(call) TRY((call) ? FAILURE(error, "%s failed", #call) : STARSOLVE_OK)

static size_t bytes_of(const starsolve_matrix *m) { return (size_t)m->stride * (size_t)m->columns * sizeof(double); }

starsolve_code peer_pin(const Problem *p, starsolve_error *error) {
  const starsolve_matrix *matrices[] = {&p->a, &p->b, &p->c};
  for (int i = 0; i < 3 && matrices[i]->values; i++)
    CALL(cudaHostRegister(matrices[i]->values, bytes_of(matrices[i]), cudaHostRegisterPortable));
  return STARSOLVE_OK;
}

static cudaError_t copy(double *to, int to_stride, const double *from, int from_stride, int size) {
  return cudaMemcpy2D(to, (size_t)to_stride * sizeof *to, from, (size_t)from_stride * sizeof *from,
                      (size_t)size * sizeof *to, (size_t)size, cudaMemcpyDefault);
}

static starsolve_code multiply(const Problem *p, double *a, double *seconds, starsolve_error *error) {
  const int n = p->a.rows;
  double *b = a + (size_t)n * (size_t)n, *c = b + (size_t)n * (size_t)n;
  cublasHandle_t blas = NULL;
  CALL(cublasCreate(&blas));
  const double began = clock_seconds();
  CALL(copy(a, n, p->a.values, p->a.stride, n));
  CALL(copy(b, n, p->b.values, p->b.stride, n));
  CALL(cublasDgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &(double){1}, a, n, b, n, &(double){0}, c, n));
  CALL(copy(p->c.values, p->c.stride, c, n, n));
  *seconds = clock_seconds() - began;
  CALL(cublasDestroy(blas));
  return STARSOLVE_OK;
}

static starsolve_code factor(const Problem *p, double *a, double *seconds, starsolve_error *error) {
  const int n = p->a.rows;
  const cudaDataType real = CUDA_R_64F;
  const cublasFillMode_t lower = CUBLAS_FILL_MODE_LOWER;
  cusolverDnHandle_t solver = NULL;
  size_t bytes = 0, host_bytes = 0;
  void *work = NULL, *host_work = NULL;
  int64_t *pivots = NULL; /* and the outcome after them */
  CALL(cusolverDnCreate(&solver));
  CALL(p->routine == LU ? cusolverDnXgetrf_bufferSize(solver, NULL, n, n, real, a, n, real, &bytes, &host_bytes)
                        : cusolverDnXpotrf_bufferSize(solver, NULL, lower, n, real, a, n, real, &bytes, &host_bytes));
  CALL(cudaMalloc(&work, bytes));
  CALL(cudaMallocHost(&host_work, host_bytes + 1));
  CALL(cudaMalloc((void **)&pivots, ((size_t)n + 1) * sizeof *pivots));
  int *outcome = (int *)(pivots + n);
  const double began = clock_seconds();
  CALL(copy(a, n, p->a.values, p->a.stride, n));
  CALL(p->routine == LU
           ? cusolverDnXgetrf(solver, NULL, n, n, real, a, n, pivots, real, work, bytes, host_work, host_bytes, outcome)
           : cusolverDnXpotrf(solver, NULL, lower, n, real, a, n, real, work, bytes, host_work, host_bytes, outcome));
  CALL(copy(p->a.values, p->a.stride, a, n, n));
  *seconds = clock_seconds() - began;
  CALL(cudaFree(work) || cudaFreeHost(host_work) || cudaFree(pivots) || cusolverDnDestroy(solver));
  return STARSOLVE_OK;
}

starsolve_code peer_on_gpu(const Problem *p, double *seconds, starsolve_error *error) {
  double *memory = NULL;
  CALL(cudaMalloc((void **)&memory, (p->routine == PRODUCT ? 3 : 1) * bytes_of(&p->a)));
  TRY((p->routine == PRODUCT ? multiply : factor)(p, memory, seconds, error));
  CALL(cudaFree(memory));
  return STARSOLVE_OK;
}

starsolve_code time_semirings(int size, starsolve_error *error) {
#define X(name, Element, ...) {#name, sizeof(Element)},
  static const struct {
    const char *name;
    int size;
  } semirings[] = {SEMIRINGS(X)};
#undef X
  starsolve_matrix values; /* as any bits that are positive numbers in every type */
  TRY(starsolve_matrix_allocate(size, 3 * size, &values, error));
  for (size_t i = 0; i < bytes_of(&values) / sizeof(uint32_t); i++)
    ((uint32_t *)values.values)[i] = (uint32_t)(i * 2654435761U) >> 3;
  char *memory = NULL;
  CALL(cudaMalloc((void **)&memory, bytes_of(&values)));
  CALL(cudaMemcpy(memory, values.values, bytes_of(&values), cudaMemcpyHostToDevice));
  for (Semiring s = 0; s < SEMIRING_COUNT; s++) {
    const int width = size / semiring_packing(s);
    const Block all = {memory, width, 3 * size, width, semirings[s].size};
    double seconds = 0;
    for (int run = 0; run < 2; run++) {
      const double began = clock_seconds();
      CALL(semiring_on_cuda(s)->multiply(NULL, block_part(all, 0, 0, width, size),
                                         block_part(all, 0, size, width, size),
                                         block_part(all, 0, 2 * size, width, size)));
      CALL(cudaDeviceSynchronize());
      seconds = clock_seconds() - began;
    }
    put(stdout, "%s %.4g\n", semirings[s].name, 2.0 * size * size * size / seconds);
  }
  starsolve_matrix_free(&values);
  CALL(cudaFree(memory));
  return STARSOLVE_OK;
}

#else

starsolve_code peer_pin(const Problem *p, starsolve_error *error) { return peer_on_gpu(p, &(double){0}, error); }

starsolve_code peer_on_gpu(const Problem *p, double *seconds, starsolve_error *error) {
  *seconds = 0;
  return time_semirings(p->a.rows, error);
}

starsolve_code time_semirings(int size, starsolve_error *error) {
  return FAILURE(error, "a size of %d cannot run on a GPU, as this build has no CUDA", size);
}

#endif
