#include "tiles/io/numeral.h"

#include <errno.h>
#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* glibc has this one built in, so asking for it neither fails nor allocates. */
static locale_t plain_locale(void) { return newlocale(LC_ALL_MASK, "C", (locale_t)0); }

static starsolve_numeral shortest(double value, bool single) {
  if (fabs(value) < (single ? 1e7 : 1e15) && value == trunc(value) && (value != 0 || !signbit(value)))
    return numeral_of_ticks((int64_t)value, 0);
  starsolve_numeral numeral;
  const locale_t former = uselocale(plain_locale());
  for (int digits = single ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
    (void)snprintf(numeral.text, sizeof numeral.text, "%.*g", digits, value);
    if (digits == DBL_DECIMAL_DIG || (single ? strtof(numeral.text, NULL) : strtod(numeral.text, NULL)) == value) break;
  }
  (void)uselocale(former);
  return numeral;
}

starsolve_numeral numeral_of_real(double value) { return shortest(value, false); }
starsolve_numeral numeral_of_float(float value) { return shortest(value, true); }

starsolve_numeral numeral_of_ticks(Wide ticks, int decimals) {
  starsolve_numeral numeral;
  char digits[sizeof numeral.text], *next = numeral.text;
  int count = 0, skipped = 0;
  if (ticks < 0) *next++ = '-';
  for (ticks = ticks < 0 ? -ticks : ticks; ticks > INT64_MAX; ticks /= 10) digits[count++] = (char)('0' + ticks % 10);
  for (int64_t rest = (int64_t)ticks; rest || count <= decimals; rest /= 10) digits[count++] = (char)('0' + rest % 10);
  while (skipped < decimals && digits[skipped] == '0') skipped++;
  while (count > skipped) {
    if (count == decimals) *next++ = '.';
    *next++ = digits[--count];
  }
  *next = '\0';
  return numeral;
}

bool numeral_parse(const char *text, double *value) {
  char *end = NULL;
  errno = 0;
  *value = strtod_l(text, &end, plain_locale());
  return end > text && !*end && !(errno == ERANGE && isinf(*value)) && !strpbrk(text, "xX");
}
