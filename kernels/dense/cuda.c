#include <cublas_v2.h>
#include <cusolverDn.h>
#include <stdlib.h>

#include "base/support.h"
#include "kernels/dense/exchange.h"
#include "kernels/dense/kernels.h"
#include "kernels/dense/library.h"

/* clang-format off */
#define BLAS(X) \
  X(cublasCreate) X(cublasDestroy) X(cublasSetStream) X(cublasGetStatusString) X(cublasDgemm) X(cublasDsyrk) X(cublasDtrsm)
#define SOLVER(X) \
  X(cusolverDnCreate) X(cusolverDnDestroy) X(cusolverDnSetStream) X(cusolverDnDpotrf_bufferSize) X(cusolverDnDpotrf) \
  X(cusolverDnDgetrf_bufferSize) X(cusolverDnDgetrf)
/* clang-format on */

static struct { BLAS(FUNCTION_MEMBER) SOLVER(FUNCTION_MEMBER) } api;

typedef struct {
  cudaStream_t stream;
  cudaStream_t urgent; /* for cuSOLVER, whose many short kernels must not wait for another worker's product */
  cudaEvent_t turn;
  cublasHandle_t blas;
  cusolverDnHandle_t solver;
  double *workspace;
  size_t capacity;
} Context;

#define CHECK(call)             \
  do {                          \
    const Fault fault = (call); \
    if (fault) return fault;    \
  } while (0)

static Fault blas_fault(cublasStatus_t status) { return status ? api.cublasGetStatusString(status) : NULL; }

static Fault solver_fault(cusolverStatus_t status) {
  if (status == CUSOLVER_STATUS_ALLOC_FAILED) return "cuSOLVER is out of memory";
  return status ? "cuSOLVER failed" : NULL;
}

static Fault cuda_fault(cudaError_t status) { return status ? cudaGetErrorString(status) : NULL; }

static Fault hand_over(const Context *c, cudaStream_t from, cudaStream_t to) {
  CHECK(cuda_fault(cudaEventRecord(c->turn, from)));
  return cuda_fault(cudaStreamWaitEvent(to, c->turn, 0));
}

/* Freeing waits for the kernels that use the old workspace. */
static Fault reserve(Context *c, size_t count) {
  if (count <= c->capacity) return NULL;
  cudaError_t status = cudaFree(c->workspace);
  c->workspace = NULL;
  if (!status) status = cudaMalloc((void **)&c->workspace, count * sizeof(double));
  c->capacity = status ? 0 : count;
  if (status) (void)cudaGetLastError(); /* or StarPU would meet it */
  return cuda_fault(status);
}

static Fault reserve_for_potrf(Context *c, Block a, int *count) {
  CHECK(solver_fault(api.cusolverDnDpotrf_bufferSize(c->solver, CUBLAS_FILL_MODE_LOWER, a.nx, a.data, a.ld, count)));
  return reserve(c, (size_t)*count);
}

static Fault reserve_for_getrf(Context *c, Block a) {
  int count = 0;
  CHECK(solver_fault(api.cusolverDnDgetrf_bufferSize(c->solver, a.nx, a.ny, a.data, a.ld, &count)));
  return reserve(c, (size_t)count);
}

/* Takes its workspace now, before tiles fill the GPU. */
static Fault open_context(void *stream, Factoring largest, void **context) {
  Context *c = *context = calloc(1, sizeof *c);
  if (!c) return "out of memory";
  c->stream = stream;
  CHECK(blas_fault(api.cublasCreate(&c->blas)));
  CHECK(blas_fault(api.cublasSetStream(c->blas, c->stream)));
  const int side = largest.cholesky_side, rows = largest.panel_rows;
  if (!side && !rows) return NULL;
  CHECK(solver_fault(api.cusolverDnCreate(&c->solver)));
  int least = 0, greatest = 0;
  CHECK(cuda_fault(cudaDeviceGetStreamPriorityRange(&least, &greatest)));
  CHECK(cuda_fault(cudaStreamCreateWithPriority(&c->urgent, cudaStreamNonBlocking, greatest)));
  CHECK(cuda_fault(cudaEventCreateWithFlags(&c->turn, cudaEventDisableTiming)));
  CHECK(solver_fault(api.cusolverDnSetStream(c->solver, c->urgent)));
  if (side) return reserve_for_potrf(c, (Block){.nx = side, .ny = side, .ld = side}, &(int){0});
  CHECK(reserve_for_getrf(c, (Block){.nx = rows, .ny = largest.panel_columns, .ld = rows}));
  return reserve(c, exchange_workspace(largest.panel_columns));
}

/* These fail only after an earlier fault, which has been reported. */
static void close_context(void *context) {
  Context *c = context;
  if (!c) return;
  if (c->solver) (void)api.cusolverDnDestroy(c->solver);
  if (c->blas) (void)api.cublasDestroy(c->blas);
  if (c->turn) (void)cudaEventDestroy(c->turn);
  if (c->urgent) (void)cudaStreamDestroy(c->urgent);
  (void)cudaFree(c->workspace);
  free(c);
}

static cublasOperation_t transposed(bool transpose) { return transpose ? CUBLAS_OP_T : CUBLAS_OP_N; }

static Fault gemm(void *context, ProductForm form, Block a, Block b, Block c) {
  return blas_fault(api.cublasDgemm(((Context *)context)->blas, transposed(form.transpose_a),
                                    transposed(form.transpose_b), c.nx, c.ny, form.transpose_a ? a.nx : a.ny,
                                    &form.alpha, a.data, a.ld, b.data, b.ld, &form.beta, c.data, c.ld));
}

static Fault syrk(void *context, Block a, Block c) {
  return blas_fault(api.cublasDsyrk(((Context *)context)->blas, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, c.nx, a.ny,
                                    &(double){-1}, a.data, a.ld, &(double){1}, c.data, c.ld));
}

static Fault trsm(void *context, TriangleForm form, Block triangle, Block b) {
  return blas_fault(api.cublasDtrsm(((Context *)context)->blas, form.right ? CUBLAS_SIDE_RIGHT : CUBLAS_SIDE_LEFT,
                                    form.upper ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER,
                                    transposed(form.transpose), form.unit ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT,
                                    b.nx, b.ny, &(double){1}, triangle.data, triangle.ld, b.data, b.ld));
}

static Fault potrf(void *context, Block a, int *failure) {
  Context *c = context;
  int count = 0;
  CHECK(reserve_for_potrf(c, a, &count));
  CHECK(hand_over(c, c->stream, c->urgent));
  CHECK(solver_fault(
      api.cusolverDnDpotrf(c->solver, CUBLAS_FILL_MODE_LOWER, a.nx, a.data, a.ld, c->workspace, count, failure)));
  return hand_over(c, c->urgent, c->stream);
}

static Fault getrf(void *context, Block panel, int *pivots, int *failure) {
  Context *c = context;
  CHECK(reserve_for_getrf(c, panel));
  CHECK(hand_over(c, c->stream, c->urgent));
  CHECK(solver_fault(
      api.cusolverDnDgetrf(c->solver, panel.nx, panel.ny, panel.data, panel.ld, c->workspace, pivots, failure)));
  return hand_over(c, c->urgent, c->stream);
}

static Fault laswp(void *context, Block a, const int *pivots, int count) {
  Context *c = context;
  CHECK(reserve(c, exchange_workspace(count > a.ny ? count : a.ny)));
  return exchange_rows(c->stream, a, pivots, count, c->workspace);
}

starsolve_code dense_load_cuda(bool factoring, const DenseKernels **kernels, starsolve_error *error) {
  static const DenseKernels table = {open_context, close_context, gemm, syrk, trsm, potrf, getrf, laswp};
  *kernels = &table;
  TRY(library_load("libcublas.so." QUOTED(CUBLAS_VER_MAJOR), (const Symbol[]){BLAS(FUNCTION_SYMBOL){0}}, error));
  if (!factoring) return STARSOLVE_OK;
  return library_load("libcusolver.so." QUOTED(CUSOLVER_VER_MAJOR), (const Symbol[]){SOLVER(FUNCTION_SYMBOL){0}},
                      error);
}
