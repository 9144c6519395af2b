/* The parts of a report that the commands share. */
#ifndef STARSOLVE_CLI_REPORT_H
#define STARSOLVE_CLI_REPORT_H

#include "cli/json.h"

__attribute__((format(printf, 2, 3))) void report_line(const char *label, const char *format, ...);

/* The names in `order`, or as they stand if that is NULL. */
void report_list(const char *label, const char *const *names, const int *order, int count, const char *separator);

/* Such as "12.3M". */
typedef struct {
  char text[32];
} ShortText;
ShortText abbreviate(double count);
/* (best - bound) / best */
double relative_gap(int64_t best, int64_t lower_bound);

typedef struct {
  starsolve_result result;
  starsolve_units units;
  const char *stop_cause; /* "time-limit", "gap" or "signal"; NULL unless the status is `stopped` */
  double seconds;
  bool counting; /* costs and bounds mean nothing */
} Outcome;

void report_status(const Outcome *o);
void report_search(const Outcome *o);
void record_status(Record *r, const Outcome *o);
void record_search(Record *r, const Outcome *o);

/* For the solvers other than the search. `seconds` is the whole run's. */
void report_usage(const starsolve_usage *usage, double seconds);
void record_usage(Record *r, const starsolve_usage *usage, double seconds);

#endif
