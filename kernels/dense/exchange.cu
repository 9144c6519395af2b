/* Exchanges made in turn would each wait for memory. So we first find where each row that moves comes from, and then
 * move them all at once. */
#include "kernels/dense/exchange.h"
#include "kernels/tiles/launch.cuh"

namespace {

constexpr int THREADS = 256;

struct Move {
  int to, from;
};
static_assert(sizeof(Move) == sizeof(double));

/* A panel that holds NaN may leave any pivots. */
__device__ int partner(const int *pivots, int i, int rows) { return min(max(pivots[i] - 1, 0), rows - 1); }

__global__ void trace_back(const int *__restrict__ pivots, int count, int rows, Move *moves) {
  const int id = blockIdx.x * THREADS + threadIdx.x;
  if (id >= 2 * count) return;
  const int to = id < count ? id : partner(pivots, id - count, rows);
  int from = to;
  for (int i = count - 1; i >= 0; i--) {
    const int other = partner(pivots, i, rows);
    from = from == i ? other : (from == other ? i : from);
  }
  moves[id] = {to, from};
}

/* A block for each column. */
__global__ void move_rows(Block a, Move *moves, int count, double *workspace) {
  double *column = static_cast<double *>(a.data) + static_cast<size_t>(blockIdx.x) * a.ld;
  double *held = workspace + static_cast<size_t>(blockIdx.x) * count;
  for (int i = threadIdx.x; i < count; i += THREADS) held[i] = column[moves[i].from];
  __syncthreads();
  for (int i = threadIdx.x; i < count; i += THREADS) column[moves[i].to] = held[i];
}

}  // namespace

Fault exchange_rows(void *stream, Block a, const int *pivots, int count, double *workspace) {
  Move *moves = reinterpret_cast<Move *>(workspace);
  const Fault fault =
      launch(trace_back, (2 * count + THREADS - 1) / THREADS, THREADS, stream, pivots, count, a.nx, moves);
  return fault ? fault : launch(move_rows, a.ny, THREADS, stream, a, moves, 2 * count, workspace + 2 * count);
}
