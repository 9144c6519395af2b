#include "runtime/calibration.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/error.h"
#include "runtime/folders.h"

enum {
  HOST_SIZE = 48,
  FOLDER_SIZE = 180, /* StarPU cuts its paths at 256 bytes, file name included */
  LEAST_FREE_BLOCKS = 64,
};

/* Follows StarPU's own order of precedence. */
static bool usual_folder(char *folder) {
  const char *given = getenv("STARPU_PERF_MODEL_DIR");
  if (given) return *given && folder_join(folder, FOLDER_SIZE, given, "");
  const char *homes[] = {getenv("XDG_CACHE_HOME"), getenv("STARPU_HOME"), getenv("HOME")};
  for (size_t i = 0; i < sizeof homes / sizeof *homes; i++)
    if (homes[i]) return *homes[i] && folder_join(folder, FOLDER_SIZE, homes[i], ".starpu/sampling");
  return false;
}

/* The name is predictable so that later runs reuse the measurements; hence the check of its owner. */
static bool private_folder(const char *parent, char *folder) {
  char name[32];
  (void)snprintf(name, sizeof name, "starsolve-%u", geteuid());
  struct stat status;
  return parent && *parent && folder_join(folder, FOLDER_SIZE, parent, name) &&
         (mkdir(folder, S_IRWXU) == 0 || errno == EEXIST) && lstat(folder, &status) == 0 && S_ISDIR(status.st_mode) &&
         status.st_uid == geteuid();
}

static bool has_room(const char *folder) {
  struct statvfs disk;
  return statvfs(folder, &disk) != 0 || disk.f_blocks == 0 || disk.f_bavail >= LEAST_FREE_BLOCKS;
}

/* A locked descriptor, or -1 if StarPU could not use the folder. */
static int lock_folder(const char *folder, const char *host) {
  char path[FOLDER_SIZE + HOST_SIZE + 32];
  if (!folder_join(path, sizeof path, folder, "codelets") || !folder_make(path)) return -1;
  if (!folder_join(path, sizeof path, folder, "bus") || !folder_make(path) || !has_room(path)) return -1;
  (void)snprintf(path, sizeof path, "%s/bus/%s.lock", folder, host);
  int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (lock < 0) return -1;
  while (flock(lock, LOCK_EX) != 0) {
    if (errno == EINTR) continue;
    (void)close(lock);
    return -1;
  }
  return lock;
}

starsolve_code calibration_prepare(int gpus, Overrides *overrides, int *lock, starsolve_error *error) {
  /* StarPU measures the bus again whenever the number of GPUs changes, so each number gets files of its own. */
  char machine[256] = "";
  const char *given = getenv("STARPU_HOSTNAME");
  if (!given && gethostname(machine, sizeof machine - 1) != 0) machine[0] = '\0';
  char host[HOST_SIZE];
  (void)snprintf(host, sizeof host, "%.30s-%dgpu", given ? given : machine, gpus);
  environment_override(overrides, "STARPU_HOSTNAME", host);

  char folder[FOLDER_SIZE];
  if (usual_folder(folder) && (*lock = lock_folder(folder, host)) >= 0) return STARSOLVE_OK;
  const char *parents[] = {getenv("TMPDIR"), "/tmp", "/dev/shm"};
  for (size_t i = 0; i < sizeof parents / sizeof *parents; i++) {
    if (!private_folder(parents[i], folder) || (*lock = lock_folder(folder, host)) < 0) continue;
    environment_override(overrides, "STARPU_PERF_MODEL_DIR", folder);
    /* StarPU also looks under the home, and writes back to what it finds there. */
    environment_override(overrides, "XDG_CACHE_HOME", folder);
    return STARSOLVE_OK;
  }
  return FAILURE(error, "StarPU needs a folder that it can write to: set STARPU_HOME or TMPDIR to one");
}
