/* Between the solver's ticks and the user's units. */
#include <inttypes.h>
#include <string.h>

#include "base/support.h"
#include "flowshop/io/number.h"
#include "starsolve/flowshop_io.h"

static int64_t power_of_ten(int exponent) {
  int64_t power = 1;
  while (exponent--) power *= 10;
  return power;
}

starsolve_time_text starsolve_format_time(starsolve_units units, int64_t ticks) {
  starsolve_time_text time = {""};
  int64_t whole = ticks * units.step / power_of_ten(units.decimals);
  int64_t fraction = ticks * units.step % power_of_ten(units.decimals);
  if (units.clock_fields == 3)
    append(time.text, sizeof time.text, "%" PRId64 ":%02d:%02d", whole / 3600, (int)(whole / 60 % 60),
           (int)(whole % 60));
  else if (units.clock_fields == 2)
    append(time.text, sizeof time.text, "%" PRId64 ":%02d", whole / 60, (int)(whole % 60));
  else
    append(time.text, sizeof time.text, "%" PRId64, whole);
  int decimals = units.decimals;
  for (; fraction && fraction % 10 == 0; fraction /= 10) decimals--;
  if (fraction) append(time.text, sizeof time.text, ".%0*" PRId64, decimals, fraction);
  return time;
}

double starsolve_time_value(starsolve_units units, int64_t ticks) {
  return (double)ticks * (double)units.step / (double)power_of_ten(units.decimals);
}

starsolve_code starsolve_parse_time(starsolve_units units, const char *text, int64_t *ticks, starsolve_error *error) {
  Number value;
  /* A comma could be a decimal mark or separate thousands. */
  if (strchr(text, ',') || !number_parse(text, '.', &value) || value.negative)
    return BAD_INPUT(error, "'%s' is not a time such as 1278, 12.5 or 1:30:00", text);
  if (value.clock_fields && value.clock_fields != units.clock_fields)
    return BAD_INPUT(error, "'%s' is not written like the instance's times, such as %s", text,
                     starsolve_format_time(units, 90).text);
  *ticks = number_ticks(value, units.decimals, units.step, ROUND_UP);
  if (*ticks == INT64_MAX) return BAD_INPUT(error, "'%s' is too large", text);
  return STARSOLVE_OK;
}
