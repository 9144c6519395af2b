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

#ifdef STARSOLVE_TRACING

#define EVENTS_STEM "events"
#define EVENTS_FILE EVENTS_STEM "_0" /* StarPU adds the rank */
#define TRACE_FILE "paje.trace"

enum { EVENTS_PATH_SIZE = 1024 }; /* the size of StarPU's buffer for it */

/* StarPU aborts on a file that it cannot write. */
static bool can_write(const char *path) {
  int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  return file >= 0 && close(file) == 0;
}

starsolve_code trace_prepare(const char *folder, Overrides *overrides, starsolve_error *error) {
  char events[EVENTS_PATH_SIZE];
  char trace[PATH_MAX];
  if (!*folder) return BAD_INPUT(error, "the trace's folder has an empty name");
  if (!folder_join(events, sizeof events, folder, EVENTS_FILE) ||
      !folder_join(trace, sizeof trace, folder, TRACE_FILE) || !folder_make(folder) || !can_write(events) ||
      !can_write(trace))
    return BAD_INPUT(error, "cannot write a trace in %s: %s", folder, strerror(errno));
  environment_override(overrides, "STARPU_FXT_TRACE", "1");
  environment_override(overrides, "STARPU_FXT_PREFIX", folder);
  environment_override(overrides, "STARPU_FXT_SUFFIX", EVENTS_STEM);
  return STARSOLVE_OK;
}

/* Each of StarPU's other reports would be written to the working directory. */
static void keep_only_paje(struct starpu_fxt_options *options) {
  char **others[] = {&options->distrib_time_path, &options->activity_path, &options->sched_tasks_path,
                     &options->dag_path,          &options->tasks_path,    &options->data_path,
                     &options->papi_path,         &options->comms_path,    &options->number_events_path,
                     &options->anim_path,         &options->states_path};
  for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
    free(*others[i]);
    *others[i] = NULL;
  }
}

starsolve_code trace_finish(const char *folder, starsolve_error *error) {
  char events[PATH_MAX];
  char trace[PATH_MAX];
  if (!folder_join(events, sizeof events, folder, EVENTS_FILE) ||
      !folder_join(trace, sizeof trace, folder, TRACE_FILE) || access(events, R_OK) != 0 || !can_write(trace))
    return FAILURE(error, "cannot complete the trace in %s: %s", folder, strerror(errno));
  char *output = strdup(trace);
  if (!output) return OUT_OF_MEMORY(error);
  struct starpu_fxt_options options;
  starpu_fxt_options_init(&options);
  keep_only_paje(&options);
  free(options.out_paje_path);
  options.out_paje_path = output;
  options.ninputfiles = 1;
  options.filenames[0] = events;
  options.no_counter = options.no_flops = 1;
  starpu_fxt_generate_trace(&options);
  starpu_fxt_options_shutdown(&options);
  return STARSOLVE_OK;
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

starsolve_code trace_prepare(const char *folder, Overrides *overrides, starsolve_error *error) {
  (void)overrides;
  return BAD_INPUT(error, "cannot write a trace in %s: this build has no tracing", folder);
}

starsolve_code trace_finish(const char *folder, starsolve_error *error) { return trace_prepare(folder, NULL, error); }

void runtime_event(const char *format, ...) { (void)format; }

#endif
