#include "cli/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A file is known by its inode, so that links do not hide it; one that is yet to be made, by its resolved path. */
struct claim {
  const char *option; /* NULL for an input */
  dev_t device;
  ino_t inode;
  const char *new_path;
};

static starsolve_code add_claim(PathSet *set, struct claim claim, starsolve_error *error) {
  struct claim *claims = grow(set->claims, set->count, &set->capacity, sizeof *claims);
  if (!claims) return OUT_OF_MEMORY(error);
  set->claims = claims;
  claims[set->count++] = claim;
  return STARSOLVE_OK;
}

starsolve_code expand_path(PathSet *set, const char *pattern, const char *name, const char **path,
                           starsolve_error *error) {
  *path = pattern;
  const char *slot = pattern ? strstr(pattern, "{}") : NULL;
  if (!slot) return STARSOLVE_OK;
  char *text = arena_print(&set->memory, "%.*s%s%s", (int)(slot - pattern), pattern, name, slot + 2);
  if (!text) return OUT_OF_MEMORY(error);
  /* A name comes from a file's content, and must not lead to another folder. */
  char *inserted = text + (slot - pattern);
  for (size_t i = 0; name[i]; i++)
    if (name[i] == '/' || (i == 0 && name[i] == '.')) inserted[i] = '_';
  *path = text;
  return STARSOLVE_OK;
}

starsolve_code claim_input(PathSet *set, const char *path, starsolve_error *error) {
  struct stat status;
  if (!path || (is_piped(path) ? fstat(STDIN_FILENO, &status) : stat(path, &status)) != 0) return STARSOLVE_OK;
  return add_claim(set, (struct claim){.device = status.st_dev, .inode = status.st_ino}, error);
}

/* Creates the file and removes it again, since only trying tells. Returns an errno value. */
static int probe_new_file(PathSet *set, const char *path, struct claim *claim) {
  int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (descriptor < 0) return errno;
  char *resolved = realpath(path, NULL);
  int problem = resolved ? 0 : errno;
  if (close(descriptor) != 0 || unlink(path) != 0) problem = errno;
  if (!problem) claim->new_path = arena_print(&set->memory, "%s", resolved);
  free(resolved);
  return problem || claim->new_path ? problem : ENOMEM;
}

static bool same_file(const struct claim *a, const struct claim *b) {
  if (a->new_path || b->new_path) return a->new_path && b->new_path && strcmp(a->new_path, b->new_path) == 0;
  return a->device == b->device && a->inode == b->inode;
}

starsolve_code claim_output(PathSet *set, const char *option, const char *pattern, const char *name, const char **path,
                            starsolve_error *error) {
  TRY(expand_path(set, pattern, name, path, error));
  if (!*path) return STARSOLVE_OK;
  struct claim claim = {.option = option};
  struct stat status;
  int problem = 0;
  if (is_piped(*path)) {
    claim.new_path = *path;
  } else if (stat(*path, &status) == 0) {
    claim = (struct claim){option, status.st_dev, status.st_ino, NULL};
    if (access(*path, W_OK) != 0) problem = errno;
    if (S_ISDIR(status.st_mode)) problem = EISDIR;
    if (!problem && S_ISCHR(status.st_mode)) return STARSOLVE_OK; /* a device has nothing to overwrite */
  } else {
    problem = probe_new_file(set, *path, &claim);
  }
  for (int i = 0; i < set->count; i++) {
    const struct claim *other = &set->claims[i];
    if (!same_file(&claim, other)) continue;
    if (!other->option) return BAD_INPUT(error, "--%s %s would overwrite an input", option, *path);
    if (strcmp(other->option, option) != 0)
      return BAD_INPUT(error, "--%s and --%s both name %s", other->option, option, *path);
    if (*path != pattern)
      return BAD_INPUT(error, "--%s %s: two instances have the name '%s'; solve them separately", option, pattern,
                       name);
    return BAD_INPUT(
        error,
        "--%s %s cannot serve several instances; put {} in the path for each one's name, or pick one with --instance",
        option, pattern);
  }
  if (problem) return BAD_INPUT(error, "--%s: cannot write %s: %s", option, *path, strerror(problem));
  return add_claim(set, claim, error);
}

starsolve_code claim_result(PathSet *set, const char *option, const char *path, bool json, starsolve_error *error) {
  if (is_piped(path) && json) return BAD_INPUT(error, "--%s - and --json both need standard output", option);
  return claim_output(set, option, path, "{}", &(const char *){NULL}, error);
}

void path_set_free(PathSet *set) {
  free(set->claims);
  arena_free(&set->memory);
}

starsolve_code open_output(const char *path, FILE **file, starsolve_error *error) {
  *file = is_piped(path) ? stdout : fopen(path, "we");
  return *file ? STARSOLVE_OK : FAILURE(error, "%s: cannot write: %s", path, strerror(errno));
}

starsolve_code close_output(const char *path, FILE *file, starsolve_code code, starsolve_error *error) {
  if (!code) code = finish_writing(file, error);
  if (file != stdout && fclose(file) != 0 && !code) code = FAILURE(error, "cannot write: %s", strerror(errno));
  if (code) {
    starsolve_error cause = *error;
    error_format(error, "%s: %s", path, cause.message);
  }
  return code;
}
