#include "runtime/trace.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <starpu.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "config.h"
#include "runtime/folders.h"
#include "runtime/runtime.h"

#define EVENTS_STEM "events"
#define TRACE_FILE "paje.trace"

bool trace_events_path(char *path, size_t size, const char *folder, int rank) {
  char name[32];
  (void)snprintf(name, sizeof name, EVENTS_STEM "_%d", rank);
  return folder_join(path, size, folder, name);
}

void trace_direct(const char *folder, Overrides *overrides) {
  environment_override(overrides, "STARPU_FXT_TRACE", "1");
  environment_override(overrides, "STARPU_FXT_PREFIX", folder);
  environment_override(overrides, "STARPU_FXT_SUFFIX", EVENTS_STEM);
}

#ifdef STARSOLVE_TRACING

enum { EVENTS_PATH_SIZE = 1024 }; /* the size of StarPU's buffer for it */

/* StarPU aborts on a file that it cannot write. */
static bool can_write(const char *path) {
  int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  return file >= 0 && close(file) == 0;
}

starsolve_code trace_prepare(const char *folder, int rank, Overrides *overrides, starsolve_error *error) {
  char events[EVENTS_PATH_SIZE];
  char trace[PATH_MAX];
  if (!*folder) return BAD_INPUT(error, "the trace's folder has an empty name");
  if (rank >= STARPU_FXT_MAX_FILES) return BAD_INPUT(error, "a trace holds at most %d ranks", STARPU_FXT_MAX_FILES);
  if (!trace_events_path(events, sizeof events, folder, rank) ||
      !folder_join(trace, sizeof trace, folder, TRACE_FILE) || !folder_make(folder) || !can_write(events) ||
      (rank == 0 && !can_write(trace)))
    return BAD_INPUT(error, "cannot write a trace in %s: %s", folder, strerror(errno));
  trace_direct(folder, overrides);
  return STARSOLVE_OK;
}

/* By default each of StarPU's reports goes to the working directory. */
static void clear_paths(struct starpu_fxt_options *options) {
  char **paths[] = {&options->out_paje_path,      &options->distrib_time_path, &options->activity_path,
                    &options->sched_tasks_path,   &options->dag_path,          &options->tasks_path,
                    &options->data_path,          &options->papi_path,         &options->comms_path,
                    &options->number_events_path, &options->anim_path,         &options->states_path};
  for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
    free(*paths[i]);
    *paths[i] = NULL;
  }
}

starsolve_code trace_finish(const char *folder, int ranks, starsolve_error *error) {
  char events[STARPU_FXT_MAX_FILES][EVENTS_PATH_SIZE];
  char trace[PATH_MAX];
  bool found = true;
  for (int rank = 0; found && rank < ranks; rank++)
    found = trace_events_path(events[rank], sizeof *events, folder, rank) && access(events[rank], R_OK) == 0;
  if (!found || !folder_join(trace, sizeof trace, folder, TRACE_FILE) || !can_write(trace))
    return FAILURE(error, "cannot complete the trace in %s: %s", folder, strerror(errno));
  struct starpu_fxt_options options;
  starpu_fxt_options_init(&options);
  clear_paths(&options);
  options.out_paje_path = strdup(trace);
  options.anim_path = strdup("/dev/null"); /* under a modular policy StarPU writes to it, open or not */
  options.ninputfiles = (unsigned)ranks;
  for (int rank = 0; rank < ranks; rank++) options.filenames[rank] = events[rank];
  options.no_counter = options.no_flops = 1;
  bool ready = options.out_paje_path && options.anim_path;
  if (ready) starpu_fxt_generate_trace(&options);
  starpu_fxt_options_shutdown(&options);
  return ready ? STARSOLVE_OK : OUT_OF_MEMORY(error);
}

void runtime_event(const char *format, ...) {
  char text[256];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  /* The Paje format has no escapes. */
  for (char *bad = text; (bad = strpbrk(bad, "\"\n")); bad++) *bad = ' ';
  starpu_fxt_trace_user_event_string(text);
}

#else

starsolve_code trace_prepare(const char *folder, int rank, Overrides *overrides, starsolve_error *error) {
  (void)rank;
  (void)overrides;
  return BAD_INPUT(error, "cannot write a trace in %s: this build has no tracing", folder);
}

starsolve_code trace_finish(const char *folder, int ranks, starsolve_error *error) {
  return trace_prepare(folder, ranks, NULL, error);
}

void runtime_event(const char *format, ...) { (void)format; }

#endif
