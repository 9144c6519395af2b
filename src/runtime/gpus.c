#include "runtime/gpus.h"

#include "base/error.h"
#include "config.h"

#define EXPLAIN(text, ...) (void)snprintf(text, sizeof(text), __VA_ARGS__)

#ifdef STARSOLVE_CUDA
#include <cuda_runtime_api.h>
#include <limits.h>
#include <pthread.h>
#include <starpu.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/environment.h"

/* StarPU's measurement of the bus, its allocation chunks and our kernels' code need this much. */
enum { LEAST_FREE_MIB = 256 };

typedef struct {
  starsolve_devices *devices;
  int candidates[STARSOLVE_MAX_GPUS];
  int candidate_count;
  const Names *share;
} Survey;

bool gpus_likely(void) {
  int wanted = environment_number("STARPU_NCUDA", -1);
  return wanted >= 0 ? wanted > 0 : access("/dev/nvidiactl", F_OK) == 0 || access("/dev/dxg", F_OK) == 0;
}

/* A GPU's number differs from process to process where a batch system hides some. */
static uint64_t name_of(int id) {
  struct cudaDeviceProp properties;
  uint64_t halves[2] = {0};
  if (cudaGetDeviceProperties(&properties, id) != cudaSuccess) return 0;
  memcpy(halves, &properties.uuid, sizeof halves);
  return (halves[0] ^ halves[1]) + (uint64_t)properties.pciBusID;
}

void gpus_list(Names *names) {
  int count = 0;
  if (getenv("STARPU_WORKERS_CUDAID") || environment_number("STARPU_NCUDA", -1) == 0 ||
      cudaGetDeviceCount(&count) != cudaSuccess)
    return;
  for (int id = 0; id < STARPU_MIN(count, STARSOLVE_MAX_GPUS); id++) names->names[names->count++] = name_of(id);
}

static starsolve_code list_candidates(Survey *survey, starsolve_error *error) {
  const char *list = getenv("STARPU_WORKERS_CUDAID");
  if (!list) {
    for (int id = 0; id < STARSOLVE_MAX_GPUS; id++) survey->candidates[survey->candidate_count++] = id;
    return STARSOLVE_OK;
  }
  const char *next = list;
  do {
    char *end = NULL;
    long id = strtol(next, &end, 10);
    if (end == next || id < 0 || id >= STARSOLVE_MAX_GPUS || survey->candidate_count == STARSOLVE_MAX_GPUS)
      return BAD_INPUT(error, "STARPU_WORKERS_CUDAID is '%s'; it must list GPUs' numbers, such as '0 2'", list);
    survey->candidates[survey->candidate_count++] = (int)id;
    next = end + strspn(end, " ,");
  } while (*next);
  return STARSOLVE_OK;
}

static void describe(int id, starsolve_gpu *gpu) {
  struct cudaDeviceProp properties;
  if (cudaGetDeviceProperties(&properties, id) != cudaSuccess) return; /* try_out finds the reason */
  EXPLAIN(gpu->name, "%s", properties.name);
  gpu->capability = 10 * properties.major + properties.minor;
  gpu->total_bytes = properties.totalGlobalMem;
}

static void try_out(int id, starsolve_gpu *gpu) {
  size_t free_bytes = 0;
  size_t total_bytes = 0;
  cudaError_t status = cudaSetDevice(id);
  if (status == cudaSuccess) status = cudaMemGetInfo(&free_bytes, &total_bytes); /* creates the context */
  gpu->free_bytes = free_bytes;
  gpu->reason[0] = '\0';
  if (status != cudaSuccess)
    EXPLAIN(gpu->reason, "%s", cudaGetErrorString(status));
  else if (id >= STARPU_MAXCUDADEVS)
    EXPLAIN(gpu->reason, "StarPU was built for %d GPUs", STARPU_MAXCUDADEVS);
  else if (gpu->capability < STARSOLVE_OLDEST_CUDA_ARCH)
    EXPLAIN(gpu->reason, "this build needs sm_%d or newer", STARSOLVE_OLDEST_CUDA_ARCH);
  else if (free_bytes >> 20 < LEAST_FREE_MIB)
    EXPLAIN(gpu->reason, "under %d MiB of its memory is free", LEAST_FREE_MIB);
  else
    gpu->workers = environment_number("STARPU_NWORKER_PER_CUDA", 1);
}

static void find_peers(starsolve_devices *devices) {
  for (int from = 0; from < devices->gpu_count; from++)
    for (int to = 0; to < devices->gpu_count; to++) {
      int direct = 0;
      if (from != to && devices->gpus[from].workers && devices->gpus[to].workers &&
          cudaDeviceCanAccessPeer(&direct, from, to) == cudaSuccess && direct)
        devices->gpus[from].peers |= 1U << to;
    }
}

static void *run_survey(void *argument) {
  const Survey *survey = argument;
  starsolve_devices *devices = survey->devices;
  int count = 0;
  cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess || count == 0) {
    EXPLAIN(devices->no_gpu_reason, "%s",
            status == cudaErrorInsufficientDriver ? "the NVIDIA driver is missing, or too old for this build's CUDA"
                                                  : cudaGetErrorString(status ? status : cudaErrorNoDevice));
    return NULL;
  }
  devices->gpu_count = STARPU_MIN(count, STARSOLVE_MAX_GPUS);
  for (int id = 0; id < devices->gpu_count; id++) {
    describe(id, &devices->gpus[id]);
    EXPLAIN(devices->gpus[id].reason, "left out by STARPU_NCUDA or STARPU_WORKERS_CUDAID");
  }
  int wanted = environment_number("STARPU_NCUDA", INT_MAX);
  for (int i = 0; i < survey->candidate_count && wanted > 0; i++) {
    int id = survey->candidates[i];
    if (id >= devices->gpu_count || devices->gpus[id].workers) continue;
    if (survey->share && !names_include(survey->share, name_of(id))) {
      EXPLAIN(devices->gpus[id].reason, "it is another rank's");
      continue;
    }
    try_out(id, &devices->gpus[id]);
    wanted -= devices->gpus[id].workers > 0;
  }
  find_peers(devices);
  return NULL;
}

starsolve_code gpus_find(starsolve_devices *devices, const Names *share, starsolve_error *error) {
  if (environment_number("STARPU_NCUDA", -1) == 0) {
    EXPLAIN(devices->no_gpu_reason, "STARPU_NCUDA is 0");
    return STARSOLVE_OK;
  }
  Survey survey = {.devices = devices, .share = getenv("STARPU_WORKERS_CUDAID") ? NULL : share};
  starsolve_code code = list_candidates(&survey, error);
  if (code) return code;
  /* CUDA's current device and last error belong to a thread, and the caller's must not change. */
  pthread_t thread;
  int failure = pthread_create(&thread, NULL, run_survey, &survey);
  if (!failure) failure = pthread_join(thread, NULL);
  return failure ? FAILURE(error, "cannot start a thread: %s", strerror(failure)) : STARSOLVE_OK;
}

#else

bool gpus_likely(void) { return false; }

void gpus_list(Names *names) { (void)names; }

starsolve_code gpus_find(starsolve_devices *devices, const Names *share, starsolve_error *error) {
  (void)share;
  (void)error;
  EXPLAIN(devices->no_gpu_reason, "this build has no CUDA");
  return STARSOLVE_OK;
}

#endif
