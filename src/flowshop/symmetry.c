#include "flowshop/symmetry.h"

#include <stdlib.h>
#include <string.h>

bool symmetry_multiply(const Shop *shop, char **count) {
  _Static_assert(MAX_JOBS < 10000, "a factor adds at most four digits");
  const size_t given = strlen(*count), size = given + 4 * (size_t)shop->jobs;
  char *digits = malloc(size + 1);
  if (!digits) return false;
  memset(digits, '0', size);
  memcpy(digits + size - given, *count, given + 1);
  /* The k-th job of a kind contributes the factor k. */
  int place[MAX_JOBS];
  for (int job = 0; job < shop->jobs; job++) {
    place[job] = shop->twin[job] < 0 ? 1 : place[shop->twin[job]] + 1;
    int carry = 0;
    for (size_t at = size; place[job] > 1 && at-- > 0; carry /= 10) {
      carry += (digits[at] - '0') * place[job];
      digits[at] = (char)('0' + carry % 10);
    }
  }
  size_t zeros = strspn(digits, "0");
  zeros -= zeros == size;
  free(*count);
  *count = memmove(digits, digits + zeros, size - zeros + 1);
  return true;
}
