/* What the names in a table say about its rows and columns. */
#ifndef STARSOLVE_IO_VOCABULARY_H
#define STARSOLVE_IO_VOCABULARY_H

#include <stdbool.h>

typedef enum {
  TERM_JOB = 1 << 0,
  TERM_MACHINE = 1 << 1,
  TERM_STEP = 1 << 2,
  TERM_TIME = 1 << 3,
  TERM_TOTAL = 1 << 4,
  TERM_DETAIL = 1 << 5, /* a fact about a job that is no processing time */
  TERM_ID = 1 << 6,
  TERM_UNIT = 1 << 7,
  TERM_FILLER = 1 << 8,
  TERM_DIGITS = 1 << 9,
  TERM_UNKNOWN = 1 << 10
} Term;

/* Each function takes NULL as a name without words. */
unsigned terms_in(const char *name);
unsigned first_term(const char *name);
/* Whether `name` has a word of `wanted` and nothing else of substance: "Job ID" is a heading for TERM_JOB. */
bool is_heading(const char *name, unsigned wanted);
/* Whether `name` is like "J7" or "Order 7" for TERM_JOB, or "M2_Weld" or "Station B" for TERM_MACHINE. */
bool is_numbered(const char *name, Term kind);
/* The unit of time that a name like "Cut (min)" gives, in one spelling; or NULL. */
const char *unit_in(const char *name);
/* Whether a text stands where a time should: "n/a", "#REF!", "5 min". */
bool stands_for_time(const char *text);

#endif
