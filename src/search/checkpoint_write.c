#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "base/error.h"
#include "search/checkpoint.h"
#include "search/checkpoint_format.h"

typedef struct {
  FILE *file;
  uLong checksum;
  size_t used;
  unsigned char buffer[1 << 16]; /* zlib's checksum is slow on a few bytes at a time */
} Writer;

/* The stream remembers a failure. */
static void flush(Writer *writer) {
  writer->checksum = crc32_z(writer->checksum, writer->buffer, writer->used);
  (void)fwrite(writer->buffer, 1, writer->used, writer->file);
  writer->used = 0;
}

static void put(Writer *writer, const void *bytes, size_t size) {
  if (writer->used + size > sizeof writer->buffer) flush(writer);
  memcpy(writer->buffer + writer->used, bytes, size);
  writer->used += size;
}

static void put_header(Writer *writer, const Proof *proof, uint64_t families) {
  const Problem *problem = proof->problem;
  CheckpointHeader header = {.version = CHECKPOINT_VERSION,
                             .depth = (uint32_t)problem->depth,
                             .fingerprint = problem->fingerprint,
                             .below = proof->options->below,
                             .all = proof->options->all,
                             .goal = (uint8_t)proof->goal,
                             .done = proof->done,
                             .splits = (uint8_t)proof->lineage.splits,
                             .best = proof->best,
                             .lower_bound = proof->lower_bound,
                             .rounds = {{proof->round.limit, proof->round.nodes},
                                        {proof->earlier[0].limit, proof->earlier[0].nodes},
                                        {proof->earlier[1].limit, proof->earlier[1].nodes}},
                             .nodes = proof->nodes,
                             .solutions = proof->solutions,
                             .families = families};
  memcpy(header.magic, CHECKPOINT_MAGIC, sizeof header.magic);
  (void)snprintf(header.problem, sizeof header.problem, "%s", problem->name);
  (void)snprintf(header.settings, sizeof header.settings, "%s", problem->settings);
  put(writer, &header, sizeof header);
  put(writer, proof->lineage.parts, header.splits * sizeof(Part));
  for (int i = 0; i < problem->depth; i++) put(writer, &(int32_t){proof->solution[i]}, sizeof(int32_t));
}

static void put_shelf(Writer *writer, const Shelf *shelf, size_t stride) {
  for (size_t i = 0; i < shelf->count; i++) {
    const Move *family = shelf->moves + i * stride, *path = family + FAMILY_PATH;
    FamilyHead head = {family[FAMILY_DEPTH], family[FAMILY_CHILDREN], 0};
    const int before = i ? (family - stride)[FAMILY_DEPTH] : 0, most = before < head.depth ? before : head.depth;
    while (head.shared < most && path[head.shared] == (path - stride)[head.shared]) head.shared++;
    put(writer, &head, sizeof head);
    put(writer, path + head.shared, (size_t)(head.depth + head.children - head.shared) * sizeof(Move));
  }
}

/* Closes `file`. Returns an errno. */
static int write_all(const Proof *proof, MoreFamilies *more, FILE *file) {
  Writer writer = {.file = file};
  put_header(&writer, proof, proof->reserve.count + (more ? more->count : 0));
  for (int depth = 0; depth < proof->reserve.depths; depth++)
    put_shelf(&writer, &proof->reserve.shelves[depth], proof->reserve.stride);
  for (Shelf shelf; more && (shelf = more->next(more)).count;) put_shelf(&writer, &shelf, proof->reserve.stride);
  flush(&writer);
  put(&writer, &(uint32_t){(uint32_t)writer.checksum}, sizeof(uint32_t));
  flush(&writer);
  const int cause = fflush(file) || ferror(file) || fsync(fileno(file)) ? (errno ? errno : EIO) : 0;
  return fclose(file) && !cause ? errno : cause;
}

typedef struct {
  char target[PATH_MAX], draft[PATH_MAX + 16];
} Paths;

/* A link is followed, so that the file behind it is the one replaced. The draft's name is always the same, so that
 * killed runs leave no litter, and the lock keeps two runs from writing it at once. */
static FILE *open_draft(const char *path, Paths *paths) {
  if (!realpath(path, paths->target) && snprintf(paths->target, PATH_MAX, "%s", path) >= PATH_MAX) {
    errno = ENAMETOOLONG;
    return NULL;
  }
  (void)snprintf(paths->draft, sizeof paths->draft, "%s.writing", paths->target);
  const int descriptor = open(paths->draft, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
  if (descriptor < 0) return NULL;
  const bool taken = lockf(descriptor, F_TLOCK, 0) && (errno == EAGAIN || errno == EACCES);
  FILE *file = taken || ftruncate(descriptor, 0) ? NULL : fdopen(descriptor, "wb");
  const int cause = errno;
  if (!file) (void)close(descriptor);
  errno = cause;
  return file;
}

/* Makes the new name last through a power cut. Where the folder cannot be synced, the older file is still whole. */
static void sync_folder(char *path) {
  const int folder = open(dirname(path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) return;
  (void)fsync(folder);
  (void)close(folder);
}

starsolve_code checkpoint_write(const Proof *proof, MoreFamilies *more, const char *path, starsolve_error *error) {
  Paths paths;
  FILE *file = open_draft(path, &paths);
  int cause = file ? write_all(proof, more, file) : errno;
  if (file && !cause && rename(paths.draft, paths.target)) cause = errno;
  if (!cause) {
    sync_folder(paths.target);
    return STARSOLVE_OK;
  }
  if (file) (void)unlink(paths.draft);
  return FAILURE(error, "%s: cannot write the checkpoint: %s%s", path, strerror(cause),
                 access(path, F_OK) ? "" : "; the last good one is kept");
}

starsolve_code checkpoint_probe(const char *path, starsolve_error *error) {
  Paths paths;
  FILE *file = open_draft(path, &paths);
  if (!file) return BAD_INPUT(error, "%s: cannot write the checkpoint: %s", path, strerror(errno));
  (void)unlink(paths.draft);
  (void)fclose(file);
  return STARSOLVE_OK;
}
