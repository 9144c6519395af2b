#include "cluster/events.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "runtime/trace.h"

/* These two return an errno, and keep in step with the other side even after a failure. */
static int send_events(const World *world, const char *folder, char *piece) {
  char path[PATH_MAX];
  FILE *file = trace_events_path(path, sizeof path, folder, world->rank) ? fopen(path, "rbe") : NULL;
  int cause = file ? 0 : errno;
  for (size_t size; file && (size = fread(piece, 1, WORLD_PIECE_BYTES, file));) world_send_piece(world, piece, size);
  if (file && (ferror(file) | fclose(file))) cause = EIO;
  world_send_piece(world, NULL, 0);
  return cause;
}

/* On a shared file system the rank is reading the very file that this replaces. */
static int receive_events(const World *world, const char *folder, int rank, char *piece) {
  char path[PATH_MAX] = "", draft[PATH_MAX + 16];
  const bool named = trace_events_path(path, sizeof path, folder, rank);
  (void)snprintf(draft, sizeof draft, "%s.writing", path);
  FILE *file = named ? fopen(draft, "wbe") : NULL;
  int cause = file ? 0 : errno;
  for (size_t size; (size = world_receive_piece(world, rank, piece));)
    if (!cause && fwrite(piece, 1, size, file) != size) cause = errno;
  if (file && fclose(file) && !cause) cause = errno;
  return !cause && rename(draft, path) ? errno : cause;
}

starsolve_code events_merge(const World *world, const char *folder, starsolve_error *error) {
  char *piece = world_allocate(world, WORLD_PIECE_BYTES);
  int cause = world->rank ? send_events(world, folder, piece) : 0;
  for (int rank = 1; world->rank == 0 && rank < world->size; rank++) {
    const int failure = receive_events(world, folder, rank, piece);
    if (!cause) cause = failure;
  }
  free(piece);
  starsolve_code code = STARSOLVE_OK;
  if (cause) code = FAILURE(error, "cannot collect the trace in %s: %s", folder, strerror(cause));
  code = world_agree(world, code, error);
  return code || world->rank ? code : trace_finish(folder, world->size, error);
}
