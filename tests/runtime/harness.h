/* StarPU is one to a process and reads the environment, so each case runs in a child of its own: in an empty folder,
 * which is also its home, and with none of StarPU's variables. A case fails if it prints anything. */
#ifndef STARSOLVE_TESTS_HARNESS_H
#define STARSOLVE_TESTS_HARNESS_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#include "runtime/runtime.h"

typedef struct {
  const char *name;
  void (*run)(void);
} Case;

#define CASE(function) \
  { #function, function }
#define RUN_CASES(cases) run_cases(cases, sizeof(cases) / sizeof *(cases))
#define REQUIRE(condition) ((condition) ? (void)0 : fail_at(__FILE__, __LINE__, #condition))

/* Returns the program's exit status. */
int run_cases(const Case *cases, size_t count);
_Noreturn void fail_at(const char *file, int line, const char *message);
_Noreturn void skip_case(const char *reason);

void set_variable(const char *name, const char *value);
void write_file(const char *folder, const char *name, const char *text);

/* Must succeed. */
void acquire(RuntimeRequest request);
/* Must fail with this code and a message that holds `text`. */
void acquire_fails(RuntimeRequest request, starsolve_code code, const char *text);
/* Releases the runtime and shuts it down. */
void finish(void);

pid_t spawn(void (*function)(void));
bool succeeded(pid_t child);

#endif
