#include "cli/options.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

#define X(group, field, name, kind, argument, fallback, help) \
  {GROUP_##group, KIND_##kind, name, argument, fallback, help, offsetof(Settings, field)},
const Option option_table[OPTION_COUNT] = {OPTIONS(X)};
#undef X

#define X(name, title) title,
const char *const group_titles[GROUP_COUNT] = {OPTION_GROUPS(X)};
#undef X

static bool parse_choice(const char *words, const char *text, int64_t *value) {
  for (*value = 0;; ++*value) {
    size_t length = strcspn(words, "|");
    if (strlen(text) == length && strncmp(words, text, length) == 0) return true;
    if (!words[length]) return false;
    words += length + 1;
  }
}

static bool parse_whole(const char *text, int64_t *value) {
  char *end = NULL;
  errno = 0;
  *value = strtoll(text, &end, 10);
  return end > text && !*end && !errno && *value >= 0;
}

static bool parse_real(const char *text, bool fraction, double *value) {
  char *end = NULL;
  *value = strtod(text, &end);
  if (end == text || !isfinite(*value) || *value < 0) return false;
  if (fraction && *end == '%') {
    *value /= 100;
    end++;
  }
  return !*end && (!fraction || *value < 1);
}

starsolve_code set_option(Settings *s, const Option *o, const char *text, starsolve_error *error) {
  void *field = (char *)s + o->offset;
  const char *expected = NULL;
  switch (o->kind) {
    case KIND_FLAG:
      *(bool *)field = true;
      break;
    case KIND_TEXT:
    case KIND_PATH:
      *(const char **)field = text;
      if (!*text) expected = o->argument;
      break;
    case KIND_CHOICE:
      if (!parse_choice(o->argument, text, field)) expected = o->argument;
      break;
    case KIND_WHOLE:
      if (!parse_whole(text, field)) expected = "a whole number from 0 to 2^63 - 1";
      break;
    case KIND_REAL:
      if (!parse_real(text, false, field)) expected = "a number, 0 or more";
      break;
    case KIND_SECONDS:
      if (!parse_real(text, false, field)) expected = "a number of seconds, 0 or more";
      break;
    case KIND_FRACTION:
      if (!parse_real(text, true, field)) expected = "a fraction under 1 or a percentage, such as 0.01 or 1%";
      break;
  }
  return expected ? BAD_INPUT(error, "--%s takes %s, not '%s'", o->name, expected, text) : STARSOLVE_OK;
}

starsolve_code set_defaults(Settings *s, starsolve_error *error) {
  *s = (Settings){0};
  for (const Option *o = option_table; o < option_table + OPTION_COUNT; o++) {
    void *field = (char *)s + o->offset;
    if (o->kind == KIND_CHOICE || o->kind == KIND_WHOLE) *(int64_t *)field = -1;
    if (o->kind == KIND_REAL || o->kind == KIND_SECONDS || o->kind == KIND_FRACTION) *(double *)field = -1;
    starsolve_code code = o->fallback ? set_option(s, o, o->fallback, error) : STARSOLVE_OK;
    if (code) return code;
  }
  return STARSOLVE_OK;
}
