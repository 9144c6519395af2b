#include "tests/runtime/harness.h"

#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/folders.h"

enum { SKIPPED = 77, HANG_SECONDS = 120 };

void fail_at(const char *file, int line, const char *message) {
  fprintf(stderr, "%s:%d: %s\n", file, line, message);
  _exit(EXIT_FAILURE);
}

void skip_case(const char *reason) {
  fprintf(stderr, "%s\n", reason);
  _exit(SKIPPED);
}

void set_variable(const char *name, const char *value) { REQUIRE(setenv(name, value, 1) == 0); }

void write_file(const char *folder, const char *name, const char *text) {
  char path[PATH_MAX];
  REQUIRE(folder_make(folder) && folder_join(path, sizeof path, folder, name));
  FILE *file = fopen(path, "w");
  REQUIRE(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

void acquire(RuntimeRequest request) {
  starsolve_error error;
  if (runtime_acquire(&request, &error)) fail_at(__FILE__, __LINE__, error.message);
}

void acquire_fails(RuntimeRequest request, starsolve_code code, const char *text) {
  starsolve_error error;
  REQUIRE(runtime_acquire(&request, &error) == code);
  if (!strstr(error.message, text)) fail_at(__FILE__, __LINE__, error.message);
}

void finish(void) {
  runtime_release();
  starsolve_error error;
  if (starsolve_shutdown(&error)) fail_at(__FILE__, __LINE__, error.message);
}

pid_t spawn(void (*function)(void)) {
  REQUIRE(fflush(NULL) == 0);
  pid_t child = fork();
  REQUIRE(child >= 0);
  if (child > 0) return child;
  alarm(HANG_SECONDS);
  function();
  exit(EXIT_SUCCESS);
}

static int exit_status(pid_t child) {
  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

bool succeeded(pid_t child) { return exit_status(child) == 0; }

static struct {
  const Case *test;
  char folder[32];
  FILE *output;
} current;

static void clear_starpu_variables(void) {
  for (char **entry = environ; *entry;) {
    char name[256];
    if (strncmp(*entry, "STARPU_", strlen("STARPU_")) == 0 && sscanf(*entry, "%255[^=]", name) == 1) {
      REQUIRE(unsetenv(name) == 0);
      entry = environ;
    } else {
      entry++;
    }
  }
}

static void run_current(void) {
  REQUIRE(dup2(fileno(current.output), STDOUT_FILENO) >= 0 && dup2(fileno(current.output), STDERR_FILENO) >= 0);
  REQUIRE(chdir(current.folder) == 0 && unsetenv("XDG_CACHE_HOME") == 0);
  clear_starpu_variables();
  set_variable("HOME", current.folder);
  set_variable("TMPDIR", current.folder);
  current.test->run();
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
  (void)status, (void)kind, (void)walk;
  return remove(path);
}

static bool run_case(const Case *test) {
  current.test = test;
  snprintf(current.folder, sizeof current.folder, "/tmp/starsolve-test-XXXXXX");
  current.output = tmpfile();
  REQUIRE(current.output && mkdtemp(current.folder));
  int status = exit_status(spawn(run_current));
  char output[16384] = "";
  REQUIRE(pread(fileno(current.output), output, sizeof output - 1, 0) >= 0 && fclose(current.output) == 0);
  REQUIRE(nftw(current.folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0);
  bool passed = status == 0 && !*output;
  if (passed || status == SKIPPED)
    printf("%s %s\n%s", passed ? "ok  " : "skip", test->name, output);
  else
    printf("FAIL %s, with status %d\n%s", test->name, status, output);
  return passed || status == SKIPPED;
}

int run_cases(const Case *cases, size_t count) {
  bool passed = true;
  for (size_t i = 0; i < count; i++) passed &= run_case(&cases[i]);
  return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
