/* A sweep on a GPU, tile by tile. Threads take an edge each to read and write, so that memory moves in whole lines
 * whatever the arity, and a factor each for the operator, which works in shared memory. */
#ifndef STARSOLVE_ADMM_CUDA_SWEEP_CUH
#define STARSOLVE_ADMM_CUDA_SWEEP_CUH

#include "kernels/admm/step.h"

enum { ADMM_THREADS = 256, ADMM_FEW_THREADS = 64, ADMM_MOST_BLOCKS = 8192, ADMM_UNROLL = 3 };

inline AdmmFault admm_fault(cudaError_t status) { return status ? cudaGetErrorString(status) : nullptr; }

/* Every thread of a warp must call it. The maxima are not negative, so their bits order as they do. */
static __device__ inline void admm_publish(double *total, const double *figures) {
#pragma unroll
  for (int i = 0; i < ADMM_FIGURES; i++) {
    double figure = figures[i];
    for (int distance = 16; distance; distance /= 2) {
      const double other = __shfl_xor_sync(~0U, figure, distance);
      figure = i < ADMM_MAXIMA ? admm_larger(figure, other) : figure + other;
    }
    if (threadIdx.x % 32 || figure == 0) continue;
    if (i < ADMM_MAXIMA)
      atomicMax(reinterpret_cast<long long *>(total + i), __double_as_longlong(figure));
    else
      atomicAdd(total + i, figure);
  }
}

/* Calls `use` for each of the tile's edges, after reading several, as stores would keep the loads from overlapping. */
template <AdmmPass PASS, class Use>
static __device__ inline void admm_for_edges(const AdmmSweep &s, int arity, int first, int count, Use use) {
  const int threads = blockDim.x;
  for (int base = threadIdx.x; base < count; base += ADMM_UNROLL * threads) {
    AdmmEdge edges[ADMM_UNROLL];
#pragma unroll
    for (int k = 0; k < ADMM_UNROLL; k++) {
      const int i = min(base + k * threads, count - 1);
      edges[k] = admm_read(&s, PASS, first + i, s.same_weights ? i % arity : 0);
    }
#pragma unroll
    for (int k = 0; k < ADMM_UNROLL; k++)
      if (base + k * threads < count) use(base + k * threads, edges[k]);
  }
}

template <class Operator, AdmmPass PASS>
static __global__ void __launch_bounds__(ADMM_THREADS) admm_sweep_tiles(const AdmmSweep s) {
  extern __shared__ double admm_tile[];
  const int arity = Operator::ARITY ? Operator::ARITY : s.arity;
  const int copy = blockIdx.x % s.copies * s.stride;
  const bool wide = (!Operator::ARITY || Operator::ARITY > ADMM_WIDEST_TILE) && s.widest_tile > ADMM_WIDEST_TILE;
  double figures[ADMM_FIGURES] = {};
  for (int tile = blockIdx.x; tile < s.tile_count; tile += gridDim.x) {
    const int begin = s.tiles[tile], end = s.tiles[tile + 1];
    const int first = admm_first_edge(&s, arity, begin), count = admm_first_edge(&s, arity, end) - first;
    double *const x = wide ? s.scratch + ADMM_SCRATCH * size_t(first) : admm_tile, *const rho = x + count;
    unsigned char *const opinions = reinterpret_cast<unsigned char *>(rho + count);
    admm_for_edges<PASS>(s, arity, first, count, [&](int i, AdmmEdge e) {
      x[i] = e.z - e.u;
      rho[i] = s.step.rho * e.weight;
      if (PASS == ADMM_THREE_WEIGHT) opinions[i] = STARSOLVE_ADMM_STANDARD;
    });
    __syncthreads();
    for (int factor = begin + threadIdx.x; factor < end; factor += blockDim.x) {
      const int i = admm_first_edge(&s, arity, factor) - first;
      const starsolve_admm_factor f =
          admm_factor(&s, arity, factor, x + i, rho + i, PASS == ADMM_THREE_WEIGHT ? opinions + i : nullptr);
      Operator::prox(&f);
    }
    __syncthreads();
    admm_for_edges<PASS>(s, arity, first, count, [&](int i, AdmmEdge e) {
      admm_write(&s, PASS, first + i, e, x[i], PASS == ADMM_THREE_WEIGHT ? opinions[i] : 0, copy, figures);
    });
    __syncthreads();
  }
  if (PASS == ADMM_MEASURE) admm_publish(s.figures, figures);
}

template <class Operator>
static AdmmFault admm_cuda_sweep(const AdmmSweep *sweep, void *stream) {
  void (*const kernels[])(AdmmSweep) = {
      admm_sweep_tiles<Operator, ADMM_PLAIN>, admm_sweep_tiles<Operator, ADMM_ANCHORED>,
      admm_sweep_tiles<Operator, ADMM_THREE_WEIGHT>, admm_sweep_tiles<Operator, ADMM_MEASURE>};
  const size_t bytes = sweep->widest_tile > ADMM_WIDEST_TILE ? 0 : sweep->widest_tile * (2 * sizeof(double) + 1);
  const int blocks = sweep->tile_count < ADMM_MOST_BLOCKS ? sweep->tile_count : ADMM_MOST_BLOCKS;
  /* With a few wide factors in a tile, most threads would only keep other tiles off the multiprocessor. */
  const int threads = sweep->count / sweep->tile_count < 16 ? ADMM_FEW_THREADS : ADMM_THREADS;
  kernels[sweep->step.pass]<<<blocks, threads, bytes, static_cast<cudaStream_t>(stream)>>>(*sweep);
  return admm_fault(cudaGetLastError());
}

#define STARSOLVE_ADMM_KERNELS(name, arity)                                         \
  struct name##_operator {                                                          \
    static constexpr int ARITY = arity;                                             \
    static __device__ void prox(const starsolve_admm_factor *f) { name##_prox(f); } \
  };                                                                                \
  STARSOLVE_ADMM_DECLARE_KERNELS(name);                                             \
  const starsolve_admm_kernels name##_cuda = {ADMM_LAYOUT, true, arity, admm_cuda_sweep<name##_operator>}

#endif
