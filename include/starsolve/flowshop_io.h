/* Reading, generating and writing flow shops. docs/input.md and docs/output.md describe the formats. */
#ifndef STARSOLVE_FLOWSHOP_IO_H
#define STARSOLVE_FLOWSHOP_IO_H

#include <stdio.h>

#include "starsolve/flowshop.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
  STARSOLVE_MAX_FILE_BYTES = 32 << 20,
  STARSOLVE_MAX_UNZIPPED_BYTES = 128 << 20, /* of all the parts of a workbook that are read */
  STARSOLVE_MAX_CELLS = 4000000,
  STARSOLVE_MAX_COLUMNS = 16384, /* of a table, as in Excel */
  STARSOLVE_MAX_INSTANCES = 10000,
  STARSOLVE_MAX_DECIMALS = 9,
  STARSOLVE_MAX_SEED = 2147483646 /* of Taillard's generator; the least is 1 */
};

/* The solver counts in whole ticks. A tick is step / 10^decimals of the user's unit. */
typedef struct {
  int64_t step;
  int decimals;
  int clock_fields; /* 3 for h:mm:ss, 2 for h:mm or m:ss, else 0. A clock's unit is its last field */
} starsolve_units;

typedef struct {
  char text[48];
} starsolve_time_text;

/* Exact, and in the form that the input had. */
STARSOLVE_API starsolve_time_text starsolve_format_time(starsolve_units units, int64_t ticks);
STARSOLVE_API double starsolve_time_value(starsolve_units units, int64_t ticks);
/* Rounds up, so that "under `text`" and "under `ticks`" hold for the same schedules. */
STARSOLVE_API starsolve_code starsolve_parse_time(starsolve_units units, const char *text, int64_t *ticks,
                                                  starsolve_error *error);

/* All text is UTF-8 without control characters. */
typedef struct {
  starsolve_flowshop shop;
  starsolve_units units;
  const char *name;
  const char *layout;                      /* how the file was read, in words */
  const char **job_names, **machine_names; /* numbers from 1 where the file has no names */
  bool named_jobs, named_machines;
} starsolve_instance;

typedef struct {
  int count;
  starsolve_instance *instances;
  struct starsolve_arena *memory;
} starsolve_instances;

typedef enum { STARSOLVE_ROWS_AUTO, STARSOLVE_ROWS_JOBS, STARSOLVE_ROWS_MACHINES } starsolve_rows;
typedef enum { STARSOLVE_DECIMAL_AUTO, STARSOLVE_DECIMAL_POINT, STARSOLVE_DECIMAL_COMMA } starsolve_decimal;

/* What settles an ambiguous file. All zeros gives the defaults. */
typedef struct {
  starsolve_rows rows;
  starsolve_decimal decimal;
  const char *instance;        /* a name, or a number from 1 */
  const char *jobs, *machines; /* names, positions and ranges, separated by commas */
  const char *encoding;        /* as iconv names it; the default is UTF-8 */
  const char *round_to;        /* a time such as "0.01": round each time to a multiple of it */
} starsolve_read_options;

/* `source` is ta001 to ta120, a path, or "-" for standard input. On success the caller frees `list`. */
STARSOLVE_API starsolve_code starsolve_flowshop_read(const char *source, const starsolve_read_options *options,
                                                     starsolve_instances *list, starsolve_error *error);
/* The same for a file's bytes. `name` stands for its path in messages. */
STARSOLVE_API starsolve_code starsolve_flowshop_parse(const char *name, const void *bytes, size_t size,
                                                      const starsolve_read_options *options, starsolve_instances *list,
                                                      starsolve_error *error);
STARSOLVE_API void starsolve_instances_free(starsolve_instances *list);

/* Fills `order` from a list of every job's name or number. `source` is the list itself, a path, or "-". */
STARSOLVE_API starsolve_code starsolve_flowshop_read_order(const starsolve_instance *instance, const char *source,
                                                           int *order, starsolve_error *error);

/* The input of Taillard's generator (1993), which draws times from 1 to max_time. */
typedef struct {
  int jobs, machines;
  int64_t seed, max_time;
} starsolve_recipe;

/* False unless `name` is one of ta001 to ta120. */
STARSOLVE_API bool starsolve_taillard_recipe(const char *name, starsolve_recipe *recipe);
/* Fills times[job * machines + machine]. */
STARSOLVE_API starsolve_code starsolve_flowshop_generate(const starsolve_recipe *recipe, uint32_t *times,
                                                         starsolve_error *error);

typedef enum {
  STARSOLVE_FORMAT_TAILLARD,
  STARSOLVE_FORMAT_MATRIX,
  STARSOLVE_FORMAT_PAIRS,
  STARSOLVE_FORMAT_CSV
} starsolve_format;

/* The writers flush `file`, and fail if it did not take everything. */
STARSOLVE_API starsolve_code starsolve_flowshop_write_generated(FILE *file, const starsolve_recipe *recipe,
                                                                starsolve_format format, starsolve_error *error);
STARSOLVE_API starsolve_code starsolve_flowshop_write_schedule(FILE *file, const starsolve_instance *instance,
                                                               const int *order, starsolve_error *error);
/* `remark`, unless NULL, follows the makespan under the title. */
STARSOLVE_API starsolve_code starsolve_flowshop_write_gantt(FILE *file, const starsolve_instance *instance,
                                                            const int *order, const char *remark,
                                                            starsolve_error *error);

#ifdef __cplusplus
}
#endif
#endif
