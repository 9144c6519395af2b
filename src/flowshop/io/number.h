/* Numbers and clock times as people write them, held exactly. */
#ifndef STARSOLVE_IO_NUMBER_H
#define STARSOLVE_IO_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

/* digits * 10^exponent, where `digits` ends in no zero. A clock is counted in its last field. */
typedef struct {
  int64_t digits;
  int exponent;
  int clock_fields;
  bool negative;
} Number;

/* `mark` is the decimal mark, '.' or ','. The other one, a space or an apostrophe may separate thousands. */
bool number_parse(const char *text, char mark, Number *value);
/* Takes a point as the decimal mark if it can, else a comma. */
bool number_parse_any(const char *text, Number *value);
double number_value(Number value);

typedef enum { ROUND_UP, ROUND_NEAREST } Rounding;
/* The value in ticks of step / 10^decimals; INT64_MAX if that is past NUMBER_MAX_SCALED. */
int64_t number_ticks(Number value, int decimals, int64_t step, Rounding direction);
#define NUMBER_MAX_SCALED INT64_C(100000000000000000)

#endif
