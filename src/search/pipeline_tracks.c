#include "search/pipeline_tracks.h"

#include <math.h>

#include "runtime/runtime.h"

/* One batch is being filled or shelved, one moves each way, and one is on the card. */
enum { CHAINS_PER_STREAM = 4 };

/* Of each track: for its largest buffers together, and for the families that it keeps in stock. */
static const double BUFFER_BYTES = 256 << 20, STOCK_BYTES = 1 << 30;

/* Batches come from the deepest families, so each chain leaves about one batch of them at each depth. */
static uint32_t most_nodes(const Problem *problem, int chains, double ceiling) {
  const Staging *staging = problem->staging;
  const double family = (double)(problem_stride(problem) * sizeof(Move));
  const double node = fmax(family, (double)staging->most_state_bytes / TILE_NODES);
  const double most = fmin(BUFFER_BYTES / node, STOCK_BYTES / family / problem->depth) / chains;
  return (uint32_t)exp2(floor(log2(fmax(fmin(most, ceiling), 4))));
}

static Track make_track(const Problem *problem, DeviceKind kind, int chains, int32_t around, int32_t bound) {
  const bool large = kind == DEVICE_CUDA;
  const int32_t host = starpu_cpu_worker_get_count() ? STARPU_CPU : STARPU_CUDA;
  const uint32_t most = most_nodes(problem, chains, large ? 1 << 18 : 1 << 13);
  return (Track){chains, {host, around, bound, around, host}, large, tuner_start(large ? 4096 : 128, most, chains)};
}

const char *tracks_arrange(const Problem *problem, Track tracks[DEVICE_KINDS]) {
  const int cores = (int)starpu_cpu_worker_get_count();
  const int streams = problem->staging->kernels[DEVICE_CUDA] ? (int)starpu_cuda_worker_get_count() : 0;
  const Arrangement arrangement = problem->staging->arrangement;
  tracks[DEVICE_CPU] = tracks[DEVICE_CUDA] = (Track){0};
  if (!streams) {
    /* The cores begin every search, and the GPUs join only if it lasts. */
    if (!cores || (arrangement != ARRANGEMENT_FREE && !runtime_gpus_deferred())) return "a GPU";
    tracks[DEVICE_CPU] = make_track(problem, DEVICE_CPU, cores, STARPU_CPU, STARPU_CPU);
    return NULL;
  }
  if (!cores && (arrangement == ARRANGEMENT_GPU_BOUND || arrangement == ARRANGEMENT_BESIDE)) return "a CPU worker";

  const int gpu_chains = CHAINS_PER_STREAM * streams;
  int32_t cpu = STARPU_CPU, gpu = STARPU_CUDA;
  if (arrangement == ARRANGEMENT_FREE) cpu = gpu = STARPU_CPU | STARPU_CUDA;
  if (arrangement == ARRANGEMENT_GPU_BOUND)
    tracks[DEVICE_CUDA] = make_track(problem, DEVICE_CUDA, gpu_chains + cores, cpu, gpu);
  else
    tracks[DEVICE_CUDA] = make_track(problem, DEVICE_CUDA, gpu_chains, gpu, gpu);
  /* A core for each stream is left to fill and shelve. */
  if (cores && (arrangement == ARRANGEMENT_FREE || arrangement == ARRANGEMENT_BESIDE))
    tracks[DEVICE_CPU] = make_track(problem, DEVICE_CPU, cores > streams ? cores - streams : 1, cpu, cpu);
  return NULL;
}
