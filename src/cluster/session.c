/* From joining to leaving. Rank 0 broadcasts an order for each solve, and an empty one to end. */
#include <math.h>
#include <starpu_mpi.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/error.h"
#include "cluster/cluster.h"
#include "cluster/events.h"
#include "cluster/host.h"
#include "cluster/launch.h"
#include "cluster/search.h"
#include "config.h"
#include "runtime/environment.h"
#include "runtime/runtime.h"
#include "runtime/trace.h"
#include "search/search.h"
#include "starsolve/cluster.h"

/* The recipe's two parts and the trace's folder follow. */
typedef struct {
  char problem[16];
  uint64_t fingerprint, seed;
  int64_t below;
  double time_limit;
  uint64_t head_size, body_size, trace_size;
} Order;

/* MPI is one to a process, and so is this. */
static struct {
  World world; /* of size 0 outside a cluster */
  bool owns_mpi;
  Hardware share;
  bool running; /* StarPU and StarPU-MPI, on every rank */
  char *trace;  /* that they record */
  bool solving;
  const Order *order; /* that a follower has yet to answer in cluster_solve */
} session;

static starsolve_code start_mpi(Launch launch, bool *found, starsolve_error *error) {
  int initialised = 0, finalised = 0, level = MPI_THREAD_SINGLE;
  if (MPI_Initialized(&initialised) != MPI_SUCCESS || MPI_Finalized(&finalised) != MPI_SUCCESS || finalised)
    return FAILURE(error, "MPI has ended, and cannot start again");
  if (!initialised) launch_widen_binding();
  *found = initialised || launch.several;
  if (!*found) return STARSOLVE_OK;
  if ((initialised ? MPI_Query_thread(&level) : MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &level)) !=
      MPI_SUCCESS)
    return FAILURE(error, "MPI does not start");
  session.owns_mpi = !initialised;
  return level == MPI_THREAD_MULTIPLE ? STARSOLVE_OK : FAILURE(error, "a cluster run needs MPI_THREAD_MULTIPLE");
}

static starsolve_code check_version(const World *world, starsolve_error *error) {
  char version[64] = PACKAGE_VERSION;
  world_broadcast(world, version, sizeof version);
  if (strcmp(version, PACKAGE_VERSION) == 0) return STARSOLVE_OK;
  return FAILURE(error, "this is version %s, and rank 0 is %s", PACKAGE_VERSION, version);
}

static starsolve_code read_patience(World *world, starsolve_error *error) {
  const char *text = getenv("STARSOLVE_RANK_TIMEOUT");
  char *end = NULL;
  world->patience = text ? strtod(text, &end) : 120;
  if (!text || (!*end && world->patience >= 1)) return STARSOLVE_OK;
  return BAD_INPUT(error, "STARSOLVE_RANK_TIMEOUT is '%s'; it must be a number of seconds, 1 or more", text);
}

static void share_host(const World *world, const Hardware *seen) {
  MPI_Comm host = MPI_COMM_NULL;
  int rank = 0, ranks = 0;
  MPI_Comm_split_type(world->steps, MPI_COMM_TYPE_SHARED, world->rank, MPI_INFO_NULL, &host);
  MPI_Comm_rank(host, &rank);
  MPI_Comm_size(host, &ranks);
  Hardware *all = world_gather(world, host, seen, sizeof *seen);
  session.share = host_share(all, ranks, rank);
  free(all);
  MPI_Comm_free(&host);
}

static starsolve_code enter(World *world, starsolve_error *error) {
  Hardware seen = {0};
  starsolve_code code = check_version(world, error);
  if (!code) code = read_patience(world, error);
  if (!code) code = runtime_find_hardware(&seen, error);
  share_host(world, &seen);
  if (!code) code = runtime_restart_as(world->rank, &session.share, error);
  return world_agree(world, code, error);
}

/* Keeps the first failure. */
static starsolve_code dissolve(starsolve_code code, starsolve_error *error) {
  starsolve_error later;
  if (session.world.size) {
    const starsolve_code ended = runtime_restart_as(0, NULL, code ? &later : error);
    if (!code) code = ended;
    world_close(&session.world);
  }
  if (session.owns_mpi && MPI_Finalize() != MPI_SUCCESS && !code) code = FAILURE(error, "MPI does not end");
  session.owns_mpi = false;
  return code;
}

starsolve_code starsolve_cluster_join(int *rank, starsolve_error *error) {
  *rank = session.world.rank;
  if (session.world.size) return STARSOLVE_OK;
  const Launch launch = launch_find();
  bool found = false;
  int size = 1;
  *rank = launch.rank;
  starsolve_code code = start_mpi(launch, &found, error);
  if (!code && found && MPI_Comm_size(MPI_COMM_WORLD, &size) != MPI_SUCCESS) code = FAILURE(error, "MPI has no ranks");
  if (!code && size < launch.size)
    code = BAD_INPUT(error,
                     "%d processes were started, but MPI does not connect them; give srun --mpi=pmix, or set "
                     "STARSOLVE_CLUSTER=0 to let each run alone",
                     launch.size);
  if (code || size == 1) return dissolve(code, error);
  world_open(&session.world);
  *rank = session.world.rank;
  code = enter(&session.world, error);
  return code ? dissolve(code, error) : STARSOLVE_OK;
}

static starsolve_code stop_starpu(starsolve_error *error) {
  const World *world = &session.world;
  starsolve_code code = STARSOLVE_OK;
  if (session.running && starpu_mpi_shutdown_comm(world->parcels) != 0) world_abort(world, "StarPU-MPI does not end");
  code = runtime_restart_as(world->rank, &session.share, error);
  if (session.trace) code = world_agree(world, code, error);
  if (session.trace && !code) code = events_merge(world, session.trace, error);
  free(session.trace);
  session.trace = NULL;
  session.running = false;
  return code;
}

/* Its thread works only while a parcel moves, so it gets no core of its own. */
static void start_starpu_mpi(const char *trace) {
  const World *world = &session.world;
  Overrides overrides = {0};
  environment_default(&overrides, "STARPU_MPI_NOBIND", "1");
  environment_default(&overrides, "STARPU_SILENT", "1");
  if (trace) trace_direct(trace, &overrides);
  session.trace = trace ? strdup(trace) : NULL;
  if (overrides.failed || (trace && !session.trace) || starpu_mpi_init_comm(NULL, NULL, 0, world->parcels) != 0)
    world_abort(world, "StarPU-MPI does not start");
  environment_restore(&overrides);
  session.running = true;
}

/* Every rank comes here once for each order, with the outcome of making its problem, which is NULL if that failed. */
static starsolve_code carry_out(starsolve_code code, Problem *problem, starsolve_options options,
                                starsolve_result *result, starsolve_error *error) {
  World *world = &session.world;
  const double start = clock_seconds();
  starsolve_error later;
  if (session.running && options.trace && (!session.trace || strcmp(options.trace, session.trace) != 0)) {
    const starsolve_code stopped = stop_starpu(code ? &later : error);
    if (!code) code = stopped;
  }
  if (!code) code = runtime_acquire(&(RuntimeRequest){false, options.trace}, error);
  const bool acquired = !code;
  code = world_agree(world, code, error);
  if (!code && !session.running) start_starpu_mpi(options.trace);
  if (options.time_limit > 0) options.time_limit = fmax(0, options.time_limit - (clock_seconds() - start));
  if (!code) code = cluster_search(world, problem, &options, result, error);
  if (acquired) runtime_release();
  if (!session.running) (void)stop_starpu(&later); /* some rank failed to start it, which `error` says */
  return code;
}

static void send_order(const Problem *problem, const Recipe *recipe, const starsolve_options *options) {
  Order order = {.fingerprint = problem->fingerprint,
                 .seed = options->seed,
                 .below = options->below,
                 .time_limit = options->time_limit,
                 .head_size = recipe->head_size,
                 .body_size = recipe->body_size,
                 .trace_size = options->trace ? strlen(options->trace) + 1 : 0};
  (void)snprintf(order.problem, sizeof order.problem, "%s", problem->name);
  const World *world = &session.world;
  world_broadcast(world, &order, sizeof order);
  /* The sender's bytes are only read. */
  world_broadcast(world, (void *)recipe->head, order.head_size);
  world_broadcast(world, (void *)recipe->body, order.body_size);
  world_broadcast(world, (void *)options->trace, order.trace_size);
}

starsolve_code cluster_solve(Problem *problem, const Recipe *recipe, const starsolve_options *options,
                             starsolve_result *result, starsolve_error *error) {
  if (!session.world.size || search_only_rearranges(options)) return search_solve(problem, options, result, error);
  if (session.world.rank && !session.order) return FAILURE(error, "only rank 0 of a cluster may begin a solve");
  if (__atomic_exchange_n(&session.solving, true, __ATOMIC_ACQUIRE))
    return FAILURE(error, "a cluster takes one solve at a time");
  starsolve_code code = STARSOLVE_OK;
  *result = (starsolve_result){0};
  if (!session.order)
    send_order(problem, recipe, options);
  else if (session.order->fingerprint != problem->fingerprint)
    code = FAILURE(error, "internal error: the instance differs from rank 0's");
  session.order = NULL;
  code = carry_out(code, problem, *options, result, error);
  __atomic_store_n(&session.solving, false, __ATOMIC_RELEASE);
  return code;
}

static void *receive_bytes(size_t size) {
  void *bytes = size ? world_allocate(&session.world, size) : NULL;
  world_broadcast(&session.world, bytes, size);
  return bytes;
}

/* Rank 0 reports any failure. */
static void obey(const Order *order, const Servant *servant, const volatile sig_atomic_t *cancel) {
  void *head = receive_bytes(order->head_size);
  void *body = receive_bytes(order->body_size);
  char *trace = receive_bytes(order->trace_size);
  starsolve_options options = starsolve_default_options();
  options.below = order->below;
  options.time_limit = order->time_limit;
  options.seed = order->seed;
  options.trace = trace;
  options.cancel = cancel;
  starsolve_result result = {0};
  starsolve_error error;
  while (servant->name && strcmp(servant->name, order->problem) != 0) servant++;
  session.order = order;
  const Recipe recipe = {head, body, order->head_size, order->body_size};
  starsolve_code code = FAILURE(&error, "this rank does not know the problem '%s'", order->problem);
  if (servant->name) code = servant->solve(servant, &recipe, &options, &result, &error);
  if (session.order) (void)carry_out(code, NULL, options, &result, &error);
  session.order = NULL;
  starsolve_result_free(&result);
  free(head);
  free(body);
  free(trace);
}

starsolve_code cluster_serve(const Servant *servants, const volatile sig_atomic_t *cancel, starsolve_error *error) {
  if (!session.world.rank) return FAILURE(error, "only a rank other than 0 of a cluster can serve");
  for (;;) {
    Order order;
    world_broadcast(&session.world, &order, sizeof order);
    if (!*order.problem) return STARSOLVE_OK;
    obey(&order, servants, cancel);
  }
}

starsolve_code starsolve_cluster_leave(starsolve_error *error) {
  if (!session.world.size) return STARSOLVE_OK;
  if (session.solving) return FAILURE(error, "cannot leave the cluster while a solve is running");
  if (!session.world.rank) world_broadcast(&session.world, &(Order){0}, sizeof(Order));
  return dissolve(stop_starpu(error), error);
}
