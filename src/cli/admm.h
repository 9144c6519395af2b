/* What the commands that solve by ADMM share: their options, progress and reports. */
#ifndef STARSOLVE_CLI_ADMM_H
#define STARSOLVE_CLI_ADMM_H

#include "cli/commands.h"
#include "cli/files.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "starsolve/admm.h"

#define ADMM_COMMAND_GROUPS (IN_GROUP(ADMM) | IN_GROUP(RUN) | IN_GROUP(REPORT))

/* One run of a command. */
typedef struct {
  const Settings *settings;
  double since;
  PathSet paths;
  starsolve_admm_options options;
  starsolve_admm_result result;
  LiveTable table;
  starsolve_admm_progress latest;
} AdmmSession;

/* Runs `command` in a new session, and frees what that then holds. */
starsolve_code session_run(const Settings *s, starsolve_code (*command)(AdmmSession *, starsolve_error *),
                           starsolve_error *error);
/* As claim_output. It also keeps standard output for --json. */
starsolve_code session_claim(AdmmSession *session, const char *option, const char *path, starsolve_error *error);
/* Just before the solve: makes the options from the command's defaults `o` and the settings, and catches signals. With
 * restarts, the progress shows minus the score. */
starsolve_code session_begin(AdmmSession *session, starsolve_admm_options o, starsolve_error *error);
/* Just after it. Passes `code` on. */
starsolve_code session_end(AdmmSession *session, starsolve_code code);

const char *session_status(const AdmmSession *session);
void session_report_status(const AdmmSession *session);
void session_report_work(const AdmmSession *session);
void session_record_status(Record *r, const AdmmSession *session);
/* Adds the work, and prints the record. */
starsolve_code session_print_record(Record *r, const AdmmSession *session, starsolve_error *error);

/* Null unless it is finite. */
json_t *json_finite(double number);

#endif
