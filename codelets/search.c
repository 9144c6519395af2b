#include "codelets/search.h"

#include "base/clock.h"
#include "codelets/parcel.h"
#include "config.h"

static void close_frontier(Station *station) {
  if (station->frontier) station->kernel->close(station->frontier);
  station->frontier = NULL;
}

static Fault open_frontier(const Errand *errand, void *stream) {
  Station *station = errand->station;
  if (station->frontier && station->version == errand->version) return NULL;
  close_frontier(station);
  station->kernel = errand->kernel;
  station->version = errand->version;
  return station->kernel ? station->kernel->open(errand->model, stream, &station->frontier) : NULL;
}

static Fault open_station(const Errand *errand, void *stream) {
  Station *station = errand->station;
  const Fault fault = open_frontier(errand, stream);
  if (fault || !station->heuristic_kernel) return fault;
  return station->heuristic_kernel->open(errand->model, stream, &station->team, &station->heuristic);
}

static void close_station(Station *station) {
  close_frontier(station);
  if (station->heuristic) station->heuristic_kernel->close(station->heuristic);
  station->heuristic = NULL;
}

static Fault absorb(Errand *errand, const Families *families, void *stream) {
  Station *station = errand->station = errand->claim(errand, errand->worker);
  if (!station) return NULL;
  const Fault fault = open_frontier(errand, stream);
  if (fault || !station->frontier) return fault;
  const Families left = {families->moves, errand->unabsorbed, families->capacity};
  return station->kernel->absorb(station->frontier, &left, &errand->families);
}

static Fault cut(Errand *errand, Families *families) {
  const Station *station = errand->station;
  const Fault fault = station->kernel->cut(station->frontier, errand->share, families, &errand->empty);
  errand->families = families->count;
  return fault;
}

static Fault perform(Errand *errand, void **buffers, void *stream) {
  Station *station = errand->station;
  switch (errand->kind) {
    case ERRAND_OPEN:
      return open_station(errand, stream);
    case ERRAND_ABSORB:
      return absorb(errand, parcel_families(buffers[0]), stream);
    case ERRAND_EXPLORE:
      return station->kernel->explore(station->frontier, &errand->slice);
    case ERRAND_CUT:
      return cut(errand, parcel_families(buffers[0]));
    case ERRAND_HEURISTIC:
      return station->heuristic_kernel->improve(station->heuristic, &errand->attempt);
    case ERRAND_LOAD:
    case ERRAND_STASH:
      errand->on_host(errand, parcel_families(buffers[0]));
      break;
    case ERRAND_SAMPLE:
      errand->on_host(errand, NULL);
      break;
    default:
      close_station(station);
      break;
  }
  return NULL;
}

static void run(void **buffers, Errand *errand, void *stream) {
  const double start = clock_seconds();
  errand->worker = starpu_worker_get_id();
  errand->families = 0;
  errand->fault = perform(errand, buffers, stream);
  errand->seconds = clock_seconds() - start;
}

static void run_on_cpu(void **buffers, void *errand) { run(buffers, errand, NULL); }

#ifdef STARSOLVE_CUDA
static void run_on_cuda(void **buffers, void *errand) { run(buffers, errand, starpu_cuda_get_local_stream()); }
#else
#define run_on_cuda NULL
#endif

/* A slice lasts as long as it is told to, on any device, so there is nothing to calibrate. In microseconds. */
static double expected_length(struct starpu_task *task, struct starpu_perfmodel_arch *arch, unsigned implementation) {
  (void)implementation;
  const Errand *errand = task->cl_arg;
  if (errand->kind == ERRAND_EXPLORE) return 1e6 * errand->slice.seconds;
  if (errand->kind == ERRAND_HEURISTIC) return 1e6 * errand->attempt.seconds;
  return arch->devices[0].type == STARPU_CUDA_WORKER ? 50 : 5;
}

static struct starpu_perfmodel model = {.type = STARPU_PER_ARCH, .arch_cost_function = expected_length};

#define CODELET(label, rgb) \
  .cpu_funcs = {run_on_cpu}, .cuda_funcs = {run_on_cuda}, .model = &model, .name = (label), .color = (rgb)
#define PARCEL(mode) .nbuffers = 1, .modes = {mode}
#define ON_HOST .specific_nodes = 1, .nodes = {STARPU_SPECIFIC_NODE_CPU}

struct starpu_codelet search_codelets[ERRAND_KINDS] = {
    [ERRAND_OPEN] = {CODELET("open", 0x999999), PARCEL(STARPU_W)},
    [ERRAND_ABSORB] = {CODELET("absorb", 0x56b4e9), PARCEL(STARPU_R)},
    [ERRAND_EXPLORE] = {CODELET("explore", 0x009e73)},
    [ERRAND_CUT] = {CODELET("cut", 0xcc79a7), PARCEL(STARPU_W)},
    [ERRAND_LOAD] = {CODELET("load", 0x0072b2), PARCEL(STARPU_W), ON_HOST},
    [ERRAND_STASH] = {CODELET("stash", 0x332288), PARCEL(STARPU_R), ON_HOST},
    [ERRAND_HEURISTIC] = {CODELET("heuristic", 0xe69f00)},
    [ERRAND_SAMPLE] = {CODELET("sample", 0xf0e442)},
    [ERRAND_CLOSE] = {CODELET("close", 0x999999)},
};
