#include "runtime/folders.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool folder_join(char *path, size_t size, const char *folder, const char *name) {
  int length = snprintf(path, size, "%s/%s", folder, name);
  if (length >= 0 && (size_t)length < size) return true;
  errno = ENAMETOOLONG;
  return false;
}

bool folder_make(const char *folder) {
  char path[PATH_MAX];
  if (!folder_join(path, sizeof path, folder, ".")) return false;
  for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    if (access(path, F_OK) != 0 && mkdir(path, 0777) != 0 && errno != EEXIST) return false;
    *slash = '/';
  }
  return access(path, W_OK | X_OK) == 0;
}
