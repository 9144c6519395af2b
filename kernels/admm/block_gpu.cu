#include "kernels/admm/block.h"
#include "kernels/admm/cuda_sweep.cuh"

namespace {

constexpr int MOST_ROWS = 8;

int blocks_for(int count, int width) { return max(1, min(count / width + 1, int(ADMM_MOST_BLOCKS))); }

__global__ void import_values(const AdmmLedger ledger, int begin, int end, const int *places, const double *exchange) {
  for (int64_t i = begin + blockIdx.x * blockDim.x + threadIdx.x; i < end; i += gridDim.x * blockDim.x)
    admm_import(&ledger, int(i), places, exchange);
}

/* A column of threads adds up a variable's copies, and the first row delivers. */
__global__ void settle_variables(const AdmmLedger ledger, const AdmmStep step, double *exports) {
  __shared__ double sums[ADMM_THREADS], seconds[ADMM_THREADS];
  double figures[ADMM_FIGURES] = {};
  for (int64_t base = blockIdx.x * blockDim.x; base < ledger.count; base += gridDim.x * blockDim.x) {
    const int64_t i = base + threadIdx.x;
    double sum = 0, second = 0;
    if (i < ledger.count) {
#pragma unroll 8
      for (int copy = threadIdx.y; copy < ledger.copies; copy += blockDim.y) {
        sum += ledger.sums[int64_t(copy) * ledger.count + i];
        if (admm_has_seconds(&step)) second += ledger.seconds[int64_t(copy) * ledger.count + i];
      }
      for (int copy = threadIdx.y; copy < ledger.copies; copy += blockDim.y) {
        ledger.sums[int64_t(copy) * ledger.count + i] = 0;
        if (admm_has_seconds(&step)) ledger.seconds[int64_t(copy) * ledger.count + i] = 0;
      }
    }
    sums[threadIdx.y * blockDim.x + threadIdx.x] = sum;
    seconds[threadIdx.y * blockDim.x + threadIdx.x] = second;
    __syncthreads();
    if (threadIdx.y == 0 && i < ledger.count) {
      for (int row = 1; row < blockDim.y; row++) {
        sum += sums[row * blockDim.x + threadIdx.x];
        second += seconds[row * blockDim.x + threadIdx.x];
      }
      admm_deliver(&ledger, &step, int(i), sum, second, exports, figures);
    }
    __syncthreads();
  }
  if (step.pass == ADMM_MEASURE && threadIdx.y == 0) admm_publish(ledger.figures, figures);
}

AdmmFault import(const AdmmLedger *ledger, int begin, int end, const int *places, const double *exchange,
                 void *stream) {
  import_values<<<blocks_for(end - begin, ADMM_THREADS), ADMM_THREADS, 0, static_cast<cudaStream_t>(stream)>>>(
      *ledger, begin, end, places, exchange);
  return admm_fault(cudaGetLastError());
}

AdmmFault settle(const AdmmLedger *ledger, const AdmmStep *step, double *exports, void *stream) {
  const int rows = ledger->copies < MOST_ROWS ? 1 : MOST_ROWS, width = ADMM_THREADS / rows;
  settle_variables<<<blocks_for(ledger->count, width), dim3(width, rows), 0, static_cast<cudaStream_t>(stream)>>>(
      *ledger, *step, exports);
  return admm_fault(cudaGetLastError());
}

AdmmFault finish(const AdmmLedger *ledger, double *figures, void *opaque) {
  const cudaStream_t stream = static_cast<cudaStream_t>(opaque);
  const size_t bytes = ADMM_FIGURES * sizeof *figures;
  cudaError_t status = cudaSuccess;
  if (figures) status = cudaMemcpyAsync(figures, ledger->figures, bytes, cudaMemcpyDeviceToHost, stream);
  if (figures && !status) status = cudaMemsetAsync(ledger->figures, 0, bytes, stream);
  return admm_fault(status ? status : cudaStreamSynchronize(stream));
}

AdmmFault free_bytes(size_t *bytes) {
  size_t total = 0;
  return admm_fault(cudaMemGetInfo(bytes, &total));
}

}  // namespace

const AdmmDevice admm_cuda_device = {import, settle, finish, free_bytes};
