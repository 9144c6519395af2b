/* What the tiled solvers' commands share. */
#ifndef STARSOLVE_CLI_TILED_H
#define STARSOLVE_CLI_TILED_H

#include "cli/commands.h"
#include "cli/files.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "starsolve/tiles.h"

#define TILED_COMMON_GROUPS (IN_GROUP(TILED) | IN_GROUP(RUN) | IN_GROUP(REPORT))

typedef struct {
  const Settings *settings;
  double since;
  PathSet paths;
  bool silent; /* a file takes standard output */
  starsolve_tile_options options;
  LiveTable progress;
  double fraction;
  Record record;
} TiledJob;

typedef starsolve_code TiledCommand(TiledJob *job, starsolve_error *error);

/* Checks that there are either `files` operands or --random, and claims them. */
starsolve_code tiled_run(const Settings *s, int files, TiledCommand *command, starsolve_error *error);
/* A NULL path is none. */
starsolve_code tiled_claim(TiledJob *job, const char *option, const char *path, starsolve_error *error);
starsolve_matrix_format format_of_path(const char *path);
starsolve_code write_matrix_file(const char *path, const starsolve_matrix *matrix, starsolve_error *error);

/* Around the solve. The first fills `options`; the second returns `code`. */
starsolve_code tiled_begin(TiledJob *job, starsolve_error *error);
starsolve_code tiled_end(TiledJob *job, starsolve_code code);

/* A report goes to the terminal or into the JSON record. The status of a stopped run is "stopped". */
static inline bool in_words(const TiledJob *job) { return !job->settings->json && !job->silent; }
void tell_status(TiledJob *job, const char *status, const starsolve_tile_report *report);
/* NULL is null in JSON, and leaves out the line, as a NULL label does. */
void tell_numeral(TiledJob *job, const char *key, const char *label, const char *numeral);
void tell_whole(TiledJob *job, const char *key, const char *label, int64_t value);
/* NaN is null. */
void tell_real(TiledJob *job, const char *key, const char *label, int digits, double value);
starsolve_code tell_work(TiledJob *job, const starsolve_tile_report *report, starsolve_error *error);

#endif
