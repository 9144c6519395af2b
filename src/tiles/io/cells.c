/* Numbers in a table's cells, as people write them. */
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tiles/io/numeral.h"
#include "tiles/io/table.h"

static const char MARKS[] = ".,", DIGITS[] = "0123456789", MINUS[] = "\u2212";

/* Whatever is not the mark may set thousands apart. */
static bool parse_with(const char *text, char mark, double *value) {
  if (mark == '.' && numeral_parse(text, value)) return true;
  char plain[128] = "";
  const bool typeset = strncmp(text, MINUS, strlen(MINUS)) == 0;
  size_t used = 0;
  if (strlen(text) >= sizeof plain) return false;
  if (typeset || *text == '-' || *text == '+') {
    plain[used++] = *text == '+' ? '+' : '-';
    text += typeset ? strlen(MINUS) : 1;
  }
  size_t digits = strspn(text, DIGITS);
  const char grouping = text[digits];
  if (digits && digits <= 3 && *text != '0' && grouping && grouping != mark && strchr(".,' ", grouping))
    for (; text[digits] == grouping && strspn(text + digits + 1, DIGITS) == 3; text += digits + 1, digits = 3) {
      memcpy(plain + used, text, digits);
      used += digits;
    }
  for (; *text; text++) {
    if (*text == '.' && mark != '.') return false;
    plain[used++] = (char)(*text == mark ? '.' : *text);
  }
  return numeral_parse(plain, value);
}

bool table_holds_number(const Table *table, int column) {
  double value = 0;
  return parse_with(table_cell(table, column), '.', &value) || parse_with(table_cell(table, column), ',', &value);
}

/* A sign that could set thousands apart counts as a decimal mark, unless an earlier cell has shown otherwise. */
static bool parse_either(Table *table, const char *text, double *value) {
  const char *sign = strpbrk(text, MARKS);
  if (!sign) return parse_with(text, '.', value);
  MarkDoubt *own = &table->doubts[*sign == ','], *other = &table->doubts[*sign != ','];
  double grouped = 0;
  const bool may_group = strspn(sign + 1, DIGITS) == 3 && parse_with(text, MARKS[*sign != ','], &grouped);
  if (!parse_with(text, *sign, value)) {
    *value = grouped;
    own->is_grouping = true;
    return may_group;
  }
  if (!may_group) return own->is_decimal = other->is_grouping = true;
  if (own->is_grouping) *value = grouped;
  *(own->is_grouping ? &own->as_grouping : &own->as_decimal) = true;
  if (!own->line) {
    own->line = table->place.number;
    append(own->text, sizeof own->text, "%s", text);
  }
  return true;
}

starsolve_code table_number(Table *table, int column, const char *what, double *value, starsolve_error *error) {
  const char *text = table_cell(table, column);
  if (!*text) return BAD_LINE(&table->place, error, "%s is missing", what);
  const bool parsed = table->mark ? parse_with(text, MARKS[table->mark == STARSOLVE_MARK_COMMA], value)
                                  : parse_either(table, text, value);
  if (parsed && !isnan(*value)) return STARSOLVE_OK;
  return BAD_LINE(&table->place, error, "%s is '%.100s', which is not a number", what, text);
}

starsolve_code table_check_marks(Table *table, starsolve_error *error) {
  for (int comma = 0; comma < 2; comma++) {
    const MarkDoubt *doubt = &table->doubts[comma];
    /* Semicolons separate cells where commas mark decimals. */
    const bool usual = !comma && table->separator != ';';
    const bool decimal = !doubt->is_grouping && (doubt->is_decimal || usual);
    if ((!doubt->as_decimal || decimal) && (!doubt->as_grouping || !doubt->is_decimal)) continue;
    table->place.number = doubt->line;
    return BAD_LINE(
        &table->place, error,
        "'%s' may have decimals or thousands; give the decimal mark with --decimal point or --decimal comma",
        doubt->text);
  }
  return STARSOLVE_OK;
}

starsolve_code table_whole(const Table *table, int column, const char *what, int64_t least, int64_t most,
                           int64_t *value, starsolve_error *error) {
  const char *text = table_cell(table, column);
  char *end = NULL;
  errno = 0;
  *value = strtoll(text, &end, 10);
  if (end > text && !*end && !errno && *value >= least && *value <= most) return STARSOLVE_OK;
  if (!*text) return BAD_LINE(&table->place, error, "%s is missing", what);
  return BAD_LINE(&table->place, error, "%s is '%.100s'; it must be a whole number from %" PRId64 " to %" PRId64, what,
                  text, least, most);
}
