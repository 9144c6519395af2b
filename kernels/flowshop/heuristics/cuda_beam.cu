/* Beam search on a GPU: its memory, and the queueing of levels. */
#include <algorithm>
#include <memory>
#include <new>

#include "kernels/flowshop/heuristics/cuda_children.cuh"

namespace {

/* No level may hold up a slice: a multiprocessor tries this many jobs on machines in about 10 ms. */
constexpr size_t CELLS_PER_PROCESSOR = 300000000;
constexpr size_t FIRST_WIDTH = 8192, MOST_NODES = size_t{1} << 26;

struct Beam {
  Store store;
  cudaStream_t stream;
  int device, processors, rank_blocks;
  size_t widest; /* lowered once memory has proved short */
  const Course *course;
  int depth;
};

/* Running out of memory is no fault, and must not linger as the thread's last error. */
template <class Item>
Fault try_allocate(Item **items, size_t bytes) {
  const cudaError_t status = cudaMalloc(items, bytes);
  if (status == cudaSuccess) return nullptr;
  *items = nullptr;
  return cudaGetLastError() == cudaErrorMemoryAllocation ? nullptr : cudaGetErrorString(status);
}

/* Makes the beam's device the calling thread's. Nothing can be done here about a failure. */
void close_beam(void *state) {
  const Beam *beam = static_cast<Beam *>(state);
  if (!beam) return;
  (void)cudaSetDevice(beam->device);
  (void)cudaFree(beam->store.rows);
  (void)cudaFree(beam->store.plan);
  delete beam;
}

/* The times follow the plan, in one allocation. */
Fault upload_shop(Beam *beam, const Shop *shop) {
  Store &store = beam->store;
  const size_t quads = static_cast<size_t>(store.jobs) * store.quads;
  const std::unique_ptr<Quad[]> times(new (std::nothrow) Quad[quads]());
  if (!times) return "out of memory";
  for (int job = 0; job < shop->jobs; job++)
    for (int k = 0; k < shop->machines; k++)
      times[job * store.quads + k / QUAD].at[k % QUAD] = static_cast<float>(shop->times[job * shop->machines + k]);
  const Fault fault = try_allocate(&store.plan, sizeof(Plan) + quads * sizeof(Quad));
  if (!store.plan) return fault;
  store.times = reinterpret_cast<Quad *>(store.plan + 1);
  CUDA_TRY(cudaMemsetAsync(store.plan, 0, sizeof(Plan), beam->stream));
  CUDA_TRY(cudaMemcpyAsync(store.plan + 1, times.get(), quads * sizeof(Quad), cudaMemcpyHostToDevice, beam->stream));
  CUDA_TRY(cudaStreamSynchronize(beam->stream));
  return nullptr;
}

Fault measure_device(Beam *beam) {
  int blocks = 0;
  CUDA_TRY(cudaGetDevice(&beam->device));
  CUDA_TRY(cudaDeviceGetAttribute(&beam->processors, cudaDevAttrMultiProcessorCount, beam->device));
  CUDA_TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, rank_children<false>, THREADS, 0));
  beam->rank_blocks = beam->processors * blocks;
  /* Making a node takes about as long as trying this many jobs. */
  constexpr size_t MAKING = 50;
  const size_t cells = (beam->store.jobs + MAKING) * beam->store.quads * QUAD;
  beam->widest = std::min(MOST_NODES, beam->processors * CELLS_PER_PROCESSOR / cells);
  return nullptr;
}

Fault open_beam(const Shop *shop, const void *stream, void **state) {
  std::unique_ptr<Beam, void (*)(void *)> beam(new (std::nothrow) Beam(), close_beam);
  *state = nullptr;
  if (!beam) return "out of memory";
  beam->stream = static_cast<cudaStream_t>(const_cast<void *>(stream));
  beam->store.jobs = shop->jobs;
  beam->store.machines = shop->machines;
  beam->store.quads = (shop->machines + QUAD - 1) / QUAD;
  beam->store.words = (shop->jobs + 31) / 32;
  Fault fault = measure_device(beam.get());
  if (!fault) fault = upload_shop(beam.get(), shop);
  if (!fault && beam->store.plan) *state = beam.release();
  return fault;
}

size_t node_bytes(const Store &store) {
  const size_t level = NODE_ROWS * store.quads * sizeof(Quad) + store.words * sizeof(uint32_t) + sizeof(float);
  return 2 * level + store.jobs * (sizeof(uint32_t) + sizeof(uint16_t));
}

/* Allocations are slow, so each is several times the last. */
Fault grow(Beam *beam, size_t width) {
  Store &store = beam->store;
  CUDA_TRY(cudaFree(store.rows));
  store.rows = nullptr;
  size_t free_bytes = 0, all_bytes = 0;
  CUDA_TRY(cudaMemGetInfo(&free_bytes, &all_bytes));
  beam->widest = std::min(beam->widest, free_bytes / 4 / node_bytes(store));
  for (;; beam->widest = store.capacity / 2) {
    store.capacity = std::min(beam->widest, 6 * width) / WARP * WARP;
    if (!store.capacity) return nullptr;
    const Fault fault = try_allocate(&store.rows, store.capacity * node_bytes(store));
    if (fault) store.capacity = 0;
    if (fault) return fault;
    if (store.rows) break;
  }
  store.sets = reinterpret_cast<uint32_t *>(store.rows + 2 * NODE_ROWS * store.quads * store.capacity);
  store.prices = reinterpret_cast<float *>(store.sets + 2 * store.words * store.capacity);
  store.parents = reinterpret_cast<uint32_t *>(store.prices + 2 * store.capacity);
  store.placed = reinterpret_cast<uint16_t *>(store.parents + store.jobs * store.capacity);
  return nullptr;
}

/* An eighth of the capacity is kept for the error of the sample. */
uint32_t room_of(const Store &store) { return static_cast<uint32_t>(store.capacity - store.capacity / 8); }

Fault reserve(void *state, uint32_t width, uint32_t *room) {
  Beam *beam = static_cast<Beam *>(state);
  const bool grows = width > room_of(beam->store) && beam->store.capacity + WARP <= beam->widest;
  const Fault fault = grows ? grow(beam, width) : nullptr;
  *room = room_of(beam->store);
  return fault;
}

Fault begin(void *state, const Course *course) {
  Beam *beam = static_cast<Beam *>(state);
  beam->course = course;
  beam->depth = 0;
  CUDA_TRY(cudaMemcpyAsync(&beam->store.plan->course, course, sizeof *course, cudaMemcpyHostToDevice, beam->stream));
  make_root<<<1, THREADS, 0, beam->stream>>>(beam->store);
  plan_level<<<1, PLAN_THREADS, 0, beam->stream>>>(beam->store);
  CUDA_TRY(cudaGetLastError());
  return nullptr;
}

template <class Item>
Fault download(const Beam *beam, Item *to, const Item *from) {
  CUDA_TRY(cudaGetLastError());
  CUDA_TRY(cudaMemcpyAsync(to, from, sizeof *to, cudaMemcpyDeviceToHost, beam->stream));
  CUDA_TRY(cudaStreamSynchronize(beam->stream));
  return nullptr;
}

Fault advance(void *state, Outcome *outcome, bool *ended) {
  constexpr size_t MOST_LEVELS = 16, MAKE_BLOCKS = 12;
  Beam *beam = static_cast<Beam *>(state);
  const Store &store = beam->store;
  const size_t cells = size_t{beam->course->width} * store.jobs * store.machines / beam->processors + 1;
  const size_t in_a_millisecond = std::clamp<size_t>(CELLS_PER_PROCESSOR / 10 / cells, 1, MOST_LEVELS);
  const size_t levels = std::min<size_t>(in_a_millisecond, beam->course->levels - beam->depth);
  for (size_t level = 0; level < levels; level++) {
    rank_children<true><<<beam->rank_blocks, THREADS, 0, beam->stream>>>(store);
    cut_level<<<1, PLAN_THREADS, 0, beam->stream>>>(store);
    rank_children<false><<<beam->rank_blocks, THREADS, 0, beam->stream>>>(store);
    make_children<<<beam->processors * MAKE_BLOCKS, THREADS, 0, beam->stream>>>(store);
    plan_level<<<1, PLAN_THREADS, 0, beam->stream>>>(store);
  }
  const Fault fault = download(beam, &beam->depth, &store.plan->progress.depth);
  *ended = !fault && beam->depth == beam->course->levels;
  if (!*ended) return fault;
  trace_shortest<<<1, 1, 0, beam->stream>>>(store);
  return download(beam, outcome, &store.plan->outcome);
}

}  // namespace

const BeamKernel flowshop_cuda_beam = {FIRST_WIDTH, open_beam, reserve, begin, advance, close_beam};
