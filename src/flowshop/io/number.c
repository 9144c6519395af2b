#include "flowshop/io/number.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Digits past the fifteenth are the noise of binary floating point, as in 0.30000000000000004. */
#define FULL_PRECISION INT64_C(100000000000000)
enum { MAX_EXPONENT = 9999 };

typedef struct {
  const char *next;
  Number value;
  int dropped;
  bool round_up;
} Scanner;

static int scan_digits(Scanner *s, bool fraction) {
  int count = 0;
  for (; isdigit((unsigned char)*s->next); s->next++, count++) {
    if (s->value.digits < FULL_PRECISION) {
      s->value.digits = 10 * s->value.digits + (*s->next - '0');
      s->value.exponent -= fraction;
    } else {
      if (!s->dropped++) s->round_up = *s->next >= '5';
      s->value.exponent += !fraction;
    }
  }
  return count;
}

static bool scan_thousands(Scanner *s, char separator) {
  while (*s->next == separator) {
    s->next++;
    if (scan_digits(s, false) != 3) return false;
  }
  return true;
}

static bool scan_clock(Scanner *s) {
  for (s->value.clock_fields = 1; *s->next == ':'; s->next += 3) {
    const char *field = s->next + 1;
    if (++s->value.clock_fields > 3 || field[0] < '0' || field[0] > '5' || !isdigit((unsigned char)field[1]))
      return false;
    s->value.digits = 60 * s->value.digits + (10 * (field[0] - '0') + field[1] - '0');
  }
  return true;
}

static bool scan_exponent(Scanner *s) {
  const char *first = s->next + 1 + (s->next[1] == '+' || s->next[1] == '-');
  if (!isdigit((unsigned char)*first)) return false;
  char *end = NULL;
  long exponent = strtol(s->next + 1, &end, 10);
  if (exponent > MAX_EXPONENT || exponent < -MAX_EXPONENT) return false;
  s->value.exponent += (int)exponent;
  s->next = end;
  return true;
}

bool number_parse(const char *text, char mark, Number *value) {
  Scanner s = {.next = text + (*text == '-' || *text == '+')};
  bool leading_zero = *s.next == '0';
  int digits = scan_digits(&s, false);
  if (digits && *s.next == ':') {
    if (!scan_clock(&s)) return false;
  } else if (digits && digits <= 3 && !leading_zero && *s.next && *s.next != mark && strchr(".,' ", *s.next)) {
    if (!scan_thousands(&s, *s.next)) return false;
  }
  if (*s.next == mark) {
    s.next++;
    int decimals = scan_digits(&s, true);
    if (!decimals && mark == ',') return false;
    digits += decimals;
  }
  if (!digits) return false;
  if ((*s.next == 'e' || *s.next == 'E') && !s.value.clock_fields && !scan_exponent(&s)) return false;
  if (*s.next) return false;

  *value = s.value;
  value->digits += s.round_up;
  value->negative = *text == '-' && value->digits;
  if (!value->digits) value->exponent = 0;
  for (; value->digits && value->digits % 10 == 0; value->digits /= 10) value->exponent++;
  return true;
}

bool number_parse_any(const char *text, Number *value) {
  return number_parse(text, '.', value) || number_parse(text, ',', value);
}

double number_value(Number value) { return (value.negative ? -1 : 1) * (double)value.digits * pow(10, value.exponent); }

int64_t number_ticks(Number value, int decimals, int64_t step, Rounding direction) {
  int64_t top = value.digits;
  int64_t bottom = step;
  int shift = value.exponent + decimals;
  for (; shift > 0 && top <= NUMBER_MAX_SCALED; shift--) top *= 10;
  if (top > NUMBER_MAX_SCALED) return INT64_MAX;
  /* Once the quotient is under a half, further division changes neither rounding. */
  for (; shift < 0 && bottom <= 2 * top; shift++) bottom *= 10;
  return direction == ROUND_UP ? (top + bottom - 1) / bottom : (top + bottom / 2) / bottom;
}
