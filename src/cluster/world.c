#include "cluster/world.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/clock.h"
#include "base/error.h"

enum { TAG_PING, TAG_PIECE };

static MPI_Comm duplicate_world(void) {
  MPI_Comm copy = MPI_COMM_NULL;
  if (MPI_Comm_dup(MPI_COMM_WORLD, &copy) != MPI_SUCCESS ||
      MPI_Comm_set_errhandler(copy, MPI_ERRORS_ARE_FATAL) != MPI_SUCCESS)
    world_abort(&(World){0}, "MPI gives no communicator");
  return copy;
}

/* Sends to the rank `step` ahead on the ring, and hears from the one as far behind. */
static void pass_on(const World *world, int step) {
  MPI_Request sent = MPI_REQUEST_NULL, heard = MPI_REQUEST_NULL;
  MPI_Irecv(NULL, 0, MPI_BYTE, (world->rank + world->size - step) % world->size, TAG_PING, world->steps, &heard);
  MPI_Isend(NULL, 0, MPI_BYTE, (world->rank + world->size + step) % world->size, TAG_PING, world->steps, &sent);
  world_await(world, &heard);
  world_await(world, &sent);
}

/* The first trip makes the connections. */
static double measure_round_trip(const World *world) {
  double least = INFINITY;
  for (int trip = 0; trip < 3; trip++) {
    const double start = clock_seconds();
    pass_on(world, 1);
    pass_on(world, -1);
    if (trip) least = fmin(least, clock_seconds() - start);
  }
  int64_t microseconds = (int64_t)(1e6 * least);
  world_reduce(world, &microseconds, 1, MPI_MAX);
  return 1e-6 * (double)microseconds;
}

void world_open(World *world) {
  *world = (World){0};
  world->steps = duplicate_world();
  world->letters = duplicate_world();
  world->parcels = duplicate_world();
  MPI_Comm_rank(world->steps, &world->rank);
  MPI_Comm_size(world->steps, &world->size);
  world->round_trip = measure_round_trip(world);
}

void world_close(World *world) {
  MPI_Comm_free(&world->parcels);
  MPI_Comm_free(&world->letters);
  MPI_Comm_free(&world->steps);
  *world = (World){0};
}

void world_abort(const World *world, const char *format, ...) {
  char reason[256];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(reason, sizeof reason, format, arguments);
  va_end(arguments);
  (void)fprintf(stderr, "starsolve: rank %d: %s\n", world->rank, reason);
  MPI_Abort(MPI_COMM_WORLD, STARSOLVE_FAILED);
  _Exit(STARSOLVE_FAILED);
}

void *world_allocate(const World *world, size_t size) {
  void *memory = calloc(1, size ? size : 1);
  if (!memory) world_abort(world, "out of memory");
  return memory;
}

void world_bear(const World *world, Silence *silence) {
  const double now = clock_seconds();
  if (silence->looked > 0) silence->seconds += fmin(now - silence->looked, 0.1);
  silence->looked = now;
  if (silence->seconds > world->patience)
    world_abort(world, "another rank has not answered for %g s (STARSOLVE_RANK_TIMEOUT)", world->patience);
}

static void await_status(const World *world, MPI_Request *request, MPI_Status *status) {
  Silence silence = {0};
  for (long looks = 0;; looks++) {
    int done = 0;
    MPI_Test(request, &done, status);
    if (done) return;
    if (world->watchful) world_bear(world, &silence);
    /* Waking early is harmless. */
    if (looks >= 8) (void)nanosleep(&(struct timespec){0, looks < 200 ? 20000 : 500000}, NULL);
  }
}

void world_await(const World *world, MPI_Request *request) { await_status(world, request, MPI_STATUS_IGNORE); }

static void broadcast_from(const World *world, int rank, void *bytes, size_t size) {
  for (size_t at = 0; at < size; at += WORLD_PIECE_BYTES) {
    MPI_Request request = MPI_REQUEST_NULL;
    const int piece = size - at < WORLD_PIECE_BYTES ? (int)(size - at) : WORLD_PIECE_BYTES;
    MPI_Ibcast((char *)bytes + at, piece, MPI_BYTE, rank, world->steps, &request);
    world_await(world, &request);
  }
}

void world_broadcast(const World *world, void *bytes, size_t size) { broadcast_from(world, 0, bytes, size); }

void world_reduce(const World *world, int64_t *values, int count, MPI_Op operation) {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Iallreduce(MPI_IN_PLACE, values, count, MPI_INT64_T, operation, world->steps, &request);
  world_await(world, &request);
}

starsolve_code world_agree(const World *world, starsolve_code code, starsolve_error *error) {
  int64_t first = code ? world->rank : world->size;
  world_reduce(world, &first, 1, MPI_MIN);
  if (first == world->size) return STARSOLVE_OK;
  struct {
    starsolve_code code;
    starsolve_error error;
  } failure = {0};
  if (first == world->rank) {
    failure.code = code;
    if (first) error_format(&failure.error, "rank %d: %.2000s", world->rank, error->message);
    if (!first) error_format(&failure.error, "%s", error->message);
  }
  broadcast_from(world, (int)first, &failure, sizeof failure);
  *error = failure.error;
  return failure.code;
}

void *world_gather(const World *world, MPI_Comm ranks, const void *mine, size_t size) {
  int count = 0;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Comm_size(ranks, &count);
  void *all = world_allocate(world, (size_t)count * size);
  MPI_Iallgather(mine, (int)size, MPI_BYTE, all, (int)size, MPI_BYTE, ranks, &request);
  world_await(world, &request);
  return all;
}

void world_send_piece(const World *world, const void *bytes, size_t size) {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Isend(bytes, (int)size, MPI_BYTE, 0, TAG_PIECE, world->steps, &request);
  world_await(world, &request);
}

size_t world_receive_piece(const World *world, int rank, void *bytes) {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Status status;
  int size = 0;
  MPI_Irecv(bytes, WORLD_PIECE_BYTES, MPI_BYTE, rank, TAG_PIECE, world->steps, &request);
  await_status(world, &request, &status);
  MPI_Get_count(&status, MPI_BYTE, &size);
  return (size_t)size;
}
