/* The files that a run writes, checked before it starts. */
#ifndef STARSOLVE_CLI_FILES_H
#define STARSOLVE_CLI_FILES_H

#include "base/support.h"

/* The files that have a role in the run. All zeros is an empty set. */
typedef struct {
  struct claim *claims;
  int count, capacity;
  Arena *memory;
} PathSet;

/* Puts `name` in place of the pattern's "{}". No pattern gives NULL. */
starsolve_code expand_path(PathSet *set, const char *pattern, const char *name, const char **path,
                           starsolve_error *error);
/* "-" is standard input. A path that does not exist is passed over. Claim every input before any output. */
starsolve_code claim_input(PathSet *set, const char *path, starsolve_error *error);
/* Expands `pattern`, and refuses a file that cannot be written or that already has a role. */
starsolve_code claim_output(PathSet *set, const char *option, const char *pattern, const char *name, const char **path,
                            starsolve_error *error);
/* For a command with one instance. It also keeps standard output for `json`. */
starsolve_code claim_result(PathSet *set, const char *option, const char *path, bool json, starsolve_error *error);
void path_set_free(PathSet *set);

/* Whether the path, which may be NULL, names standard input or output. */
static inline bool is_piped(const char *path) { return path && path[0] == '-' && !path[1]; }

/* "-" is standard output. close_output adds the path to the message of `code`, and returns the first failure. */
starsolve_code open_output(const char *path, FILE **file, starsolve_error *error);
starsolve_code close_output(const char *path, FILE *file, starsolve_code code, starsolve_error *error);

#endif
