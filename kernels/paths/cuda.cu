/* A block of threads holds 128 by 128 entries of C in registers, 8 by 8 to a thread. */
#include <type_traits>

#include "kernels/paths/semiring.h"
#include "kernels/tiles/launch.cuh"

namespace {

constexpr int SIDE = 128, HALF = SIDE / 2, DEPTH = 8, THREADS = 256, CLOSING_THREADS = 1024;

/* No value is NaN, and for doubles min and max would pay for handling it. */
template <class T>
__device__ T LESSER(T a, T b) {
  if constexpr (std::is_same_v<T, double>)
    return b < a ? b : a;
  else
    return min(a, b);
}

template <class T>
__device__ T GREATER(T a, T b) {
  if constexpr (std::is_same_v<T, double>)
    return b > a ? b : a;
  else
    return max(a, b);
}

template <Semiring>
struct Ring;
#define X(name, Type, SUM, PRODUCT)                                                             \
  template <>                                                                                   \
  struct Ring<name> {                                                                           \
    using Element = Type;                                                                       \
    static constexpr int PACKING = name == OR_AND_BITS ? WORD_BITS : 1;                         \
    static __device__ Type accumulate(Type c, Type a, Type b) { return SUM(c, PRODUCT(a, b)); } \
  };
SEMIRINGS(X)
#undef X

template <class T>
struct alignas(16) Quad {
  T at[4];
};

template <class T>
__device__ T *row_of(Block block, int y) {
  return static_cast<T *>(block.data) + static_cast<size_t>(y) * block.ld;
}

template <class T>
__device__ Quad<T> &quad(T *place) {
  return *reinterpret_cast<Quad<T> *>(place);
}

/* A row's entry for vertex k. A bit becomes a mask. */
template <class R, class T>
__device__ T entry(const T *row, int k) {
  if constexpr (R::PACKING == 1)
    return row[k];
  else
    return 0 - (row[k / WORD_BITS] >> k % WORD_BITS & 1);
}

template <class R, class T>
__device__ Quad<T> entries(T *row, int k) {
  if constexpr (R::PACKING == 1)
    return quad(row + k);
  else
    return {{entry<R>(row, k), entry<R>(row, k + 1), entry<R>(row, k + 2), entry<R>(row, k + 3)}};
}

/* A thread's 8 rows or columns are two runs of 4, half a block apart, so that a warp's reads meet no bank twice. */
__device__ int place(int thread, int i) { return 4 * thread + i % 4 + i / 4 * HALF; }

/* Threads past the edge of C read the last rows and columns again, and store nothing. */
template <class R>
__global__ void __launch_bounds__(THREADS, sizeof(typename R::Element) == 4 ? 2 : 1)
    product(Block a, Block b, Block c) {
  using T = typename R::Element;
  __shared__ alignas(16) T left[2][DEPTH][SIDE + 4], right[2][DEPTH][SIDE];
  const int id = threadIdx.x, x = id % 16, y = id / 16, x0 = blockIdx.x * SIDE, y0 = blockIdx.y * SIDE;
  const int a_row = id / 2, a_k = id % 2 * 4, b_k = id / 32, b_column = id % 32 * 4;
  T *const from_a = row_of<T>(a, min(y0 + a_row, c.ny - 1));
  T *from_b = row_of<T>(b, b_k) + min(x0 + b_column, c.nx - 4);
  Quad<T> next_a = entries<R>(from_a, a_k), next_b = quad(from_b), sums[8][2];
#pragma unroll
  for (int i = 0; i < 16; i++)
    sums[i / 2][i % 2] =
        quad(row_of<T>(c, min(y0 + place(y, i / 2), c.ny - 1)) + min(x0 + place(x, i % 2 * 4), c.nx - 4));
#pragma unroll 1
  for (int done = DEPTH, stage = 0; done <= b.ny; done += DEPTH, stage ^= 1) {
#pragma unroll
    for (int i = 0; i < 4; i++) left[stage][a_k + i][a_row] = next_a.at[i];
    quad(&right[stage][b_k][b_column]) = next_b;
    __syncthreads();
    if (done < b.ny) {
      from_b += static_cast<size_t>(DEPTH) * b.ld;
      next_a = entries<R>(from_a, done + a_k);
      next_b = quad(from_b);
    }
#pragma unroll(sizeof(T) == 4 ? DEPTH : 1)
    for (int k = 0; k < DEPTH; k++) {
      const Quad<T> rows[2] = {quad(&left[stage][k][place(y, 0)]), quad(&left[stage][k][place(y, 4)])};
      const Quad<T> columns[2] = {quad(&right[stage][k][place(x, 0)]), quad(&right[stage][k][place(x, 4)])};
#pragma unroll
      for (int n = 0; n < 64; n++) {
        const int i = n / 8, j = n % 8;
        T &sum = sums[i][j / 4].at[j % 4];
        sum = R::accumulate(sum, rows[i / 4].at[i % 4], columns[j / 4].at[j % 4]);
      }
    }
  }
#pragma unroll
  for (int i = 0; i < 16; i++) {
    const int row = y0 + place(y, i / 2), column = x0 + place(x, i % 2 * 4);
    if (row < c.ny && column < c.nx) quad(row_of<T>(c, row) + column) = sums[i / 2][i % 2];
  }
}

/* Floyd-Warshall on STRIP vertices. */
template <class R>
__global__ void __launch_bounds__(CLOSING_THREADS) closure(Block corner) {
  using T = typename R::Element;
  constexpr int WIDTH = STRIP / R::PACKING, EACH = R::PACKING == 1 ? STRIP * STRIP / CLOSING_THREADS : 1;
  __shared__ T paths[STRIP][WIDTH];
  const int x = threadIdx.x % WIDTH, y = threadIdx.x / WIDTH * EACH;
  T own[EACH];
  for (int i = 0; i < EACH; i++) own[i] = row_of<T>(corner, y + i)[x];
#pragma unroll 1
  for (int k = 0; k < STRIP; k++) {
    for (int i = 0; i < EACH; i++) paths[y + i][x] = own[i];
    __syncthreads();
    for (int i = 0; i < EACH; i++) own[i] = R::accumulate(own[i], entry<R>(paths[y + i], k), paths[k][x]);
    __syncthreads();
  }
  for (int i = 0; i < EACH; i++) row_of<T>(corner, y + i)[x] = own[i];
}

template <class R>
Fault multiply(void *stream, Block a, Block b, Block c) {
  const dim3 blocks((c.nx + SIDE - 1) / SIDE, (c.ny + SIDE - 1) / SIDE);
  return launch(product<R>, blocks, THREADS, stream, a, b, c);
}

template <class R>
Fault close_strip(void *stream, Block rows, int first) {
  const Block corner = block_part(rows, first / R::PACKING, 0, STRIP / R::PACKING, STRIP);
  const Fault fault = launch(closure<R>, 1, min(CLOSING_THREADS, corner.nx * STRIP), stream, corner);
  return fault ? fault : multiply<R>(stream, corner, rows, rows);
}

}  // namespace

const SemiringKernels *semiring_on_cuda(Semiring semiring) {
#define X(name, ...) {multiply<Ring<name>>, close_strip<Ring<name>>},
  static const SemiringKernels table[SEMIRING_COUNT] = {SEMIRINGS(X)};
#undef X
  return &table[semiring];
}
