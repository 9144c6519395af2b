#include "paths/values.h"

#include <math.h>

#include "kernels/paths/semiring.h"
#include "tiles/io/numeral.h"

static long double with_infinities(int64_t value, int64_t most) {
  if (value == most) return INFINITY;
  return value == -most - 1 ? -(long double)INFINITY : (long double)value;
}

long double stored_value(const starsolve_paths *paths, int from, int to) {
  const size_t row = (size_t)from * paths->stride, index = row + (size_t)to;
  switch (paths->element) {
    case STARSOLVE_INT32:
      return with_infinities(((const int32_t *)paths->values)[index], INT32_MAX);
    case STARSOLVE_INT64:
      return with_infinities(((const int64_t *)paths->values)[index], INT64_MAX);
    case STARSOLVE_FLOAT32:
      return ((const float *)paths->values)[index];
    case STARSOLVE_FLOAT64:
      return ((const double *)paths->values)[index];
    default:
      return ((const uint32_t *)paths->values)[row + (size_t)to / WORD_BITS] >> to % WORD_BITS & 1;
  }
}

double ticks_in_unit(const starsolve_paths *paths) {
  double scale = 1;
  for (int i = 0; i < paths->decimals; i++) scale *= 10;
  return scale;
}

double starsolve_paths_value(const starsolve_paths *paths, int from, int to) {
  if (!paths->values || from < 0 || from >= paths->vertices || to < 0 || to >= paths->vertices) return NAN;
  return (double)stored_value(paths, from, to) / ticks_in_unit(paths);
}

starsolve_numeral numeral_of_pair(const starsolve_paths *paths, int from, int to) {
  const long double value = stored_value(paths, from, to);
  if (isinf(value)) return value > 0 ? (starsolve_numeral){"inf"} : (starsolve_numeral){"-inf"};
  if (paths->element == STARSOLVE_FLOAT32) return numeral_of_float((float)starsolve_paths_value(paths, from, to));
  if (paths->element == STARSOLVE_FLOAT64) return numeral_of_real(starsolve_paths_value(paths, from, to));
  return numeral_of_ticks((int64_t)value, paths->decimals);
}
