#include <cblas.h>
#include <lapacke.h>
#include <pthread.h>

#include "base/support.h"
#include "config.h"
#include "kernels/dense/kernels.h"
#include "kernels/dense/library.h"

#define BLAS(X) X(cblas_dgemm) X(cblas_dsyrk) X(cblas_dtrsm) X(openblas_get_num_threads) X(openblas_set_num_threads)
#define LAPACK(X) X(LAPACKE_dpotrf_work) X(LAPACKE_dgetrf_work) X(LAPACKE_dlaswp_work)

static struct { BLAS(FUNCTION_MEMBER) LAPACK(FUNCTION_MEMBER) } api;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static int users, former_threads;

static CBLAS_TRANSPOSE transposed(bool transpose) { return transpose ? CblasTrans : CblasNoTrans; }

static Fault gemm(void *context, ProductForm form, Block a, Block b, Block c) {
  (void)context;
  api.cblas_dgemm(CblasColMajor, transposed(form.transpose_a), transposed(form.transpose_b), c.nx, c.ny,
                  form.transpose_a ? a.nx : a.ny, form.alpha, a.data, a.ld, b.data, b.ld, form.beta, c.data, c.ld);
  return NULL;
}

static Fault syrk(void *context, Block a, Block c) {
  (void)context;
  api.cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, c.nx, a.ny, -1, a.data, a.ld, 1, c.data, c.ld);
  return NULL;
}

static Fault trsm(void *context, TriangleForm form, Block triangle, Block b) {
  (void)context;
  api.cblas_dtrsm(CblasColMajor, form.right ? CblasRight : CblasLeft, form.upper ? CblasUpper : CblasLower,
                  transposed(form.transpose), form.unit ? CblasUnit : CblasNonUnit, b.nx, b.ny, 1, triangle.data,
                  triangle.ld, b.data, b.ld);
  return NULL;
}

static Fault fault_of(int info) { return info < 0 ? "LAPACK refused an argument" : NULL; }

static Fault potrf(void *context, Block a, int *failure) {
  (void)context;
  *failure = api.LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', a.nx, a.data, a.ld);
  return fault_of(*failure);
}

static Fault getrf(void *context, Block panel, int *pivots, int *failure) {
  (void)context;
  *failure = api.LAPACKE_dgetrf_work(LAPACK_COL_MAJOR, panel.nx, panel.ny, panel.data, panel.ld, pivots);
  return fault_of(*failure);
}

static Fault laswp(void *context, Block a, const int *pivots, int count) {
  (void)context;
  return fault_of(api.LAPACKE_dlaswp_work(LAPACK_COL_MAJOR, a.ny, a.data, a.ld, 1, count, pivots, 1));
}

starsolve_code dense_acquire_cpu(const DenseKernels **kernels, starsolve_error *error) {
  static const DenseKernels table = {NULL, NULL, gemm, syrk, trsm, potrf, getrf, laswp};
  TRY(library_load("libopenblas.so.0", (const Symbol[]){BLAS(FUNCTION_SYMBOL){0}}, error));
  TRY(library_load(LAPACKE_LIBRARY, (const Symbol[]){LAPACK(FUNCTION_SYMBOL){0}}, error));
  (void)pthread_mutex_lock(&mutex); /* a default mutex fails only when it is misused */
  if (users++ == 0) {
    former_threads = api.openblas_get_num_threads();
    api.openblas_set_num_threads(1);
  }
  (void)pthread_mutex_unlock(&mutex);
  *kernels = &table;
  return STARSOLVE_OK;
}

void dense_release_cpu(void) {
  (void)pthread_mutex_lock(&mutex);
  if (--users == 0) api.openblas_set_num_threads(former_threads);
  (void)pthread_mutex_unlock(&mutex);
}
