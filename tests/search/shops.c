#include "tests/search/shops.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "kernels/lanes/variants.h"

void require(bool condition, const char *format, ...) {
  if (condition) return;
  va_list arguments;
  va_start(arguments, format);
  (void)vfprintf(stderr, format, arguments);
  va_end(arguments);
  (void)fputc('\n', stderr);
  _Exit(1);
}

static int random_time(const starsolve_flowshop *shop, int job, int machine, TimesKind kind, uint64_t *seed) {
  const int n = shop->jobs, m = shop->machines;
  switch (kind) {
    case TIMES_TIED:
      return random_below(seed, 3);
    case TIMES_SPARSE:
      return random_below(seed, 2) * random_below(seed, 99);
    case TIMES_REPEATED:
      return job < 3 ? random_below(seed, 99) : (int)shop->times[job * 7 % 11 % 3 * m + machine];
    case TIMES_BY_JOB:
      return 1 + job * 37 % 60 + random_below(seed, 30);
    case TIMES_NEAR_16_BITS:
      return (32000 + random_below(seed, 48000)) / (n + m - 1);
    case TIMES_LONG_JOB:
      return job ? random_below(seed, 9000 / m) : (32765 + random_below(seed, 6) + machine) / m;
    case TIMES_HUGE:
      return random_below(seed, STARSOLVE_MAX_HORIZON / (n + m));
    default:
      return 1 + random_below(seed, 99);
  }
}

starsolve_flowshop random_shop(int jobs, int machines, TimesKind kind, uint64_t *seed) {
  uint32_t *times = calloc((size_t)jobs * (size_t)machines, sizeof *times);
  if (!times) abort();
  const starsolve_flowshop shop = {jobs, machines, times};
  for (int i = 0; i < jobs * machines; i++)
    times[i] = (uint32_t)random_time(&shop, i / machines, i % machines, kind, seed);
  return shop;
}

static void extend(const starsolve_flowshop *shop, unsigned left, const int64_t *ends, Optimum *optimum) {
  const int m = shop->machines;
  if (!left && ends[m - 1] < optimum->makespan) *optimum = (Optimum){ends[m - 1], 0};
  if (!left && ends[m - 1] == optimum->makespan) optimum->count++;
  for (int job = 0; job < shop->jobs; job++) {
    if (!(left >> job & 1)) continue;
    int64_t next[STARSOLVE_MAX_MACHINES], end = 0;
    for (int k = 0; k < m; k++) next[k] = end = (end > ends[k] ? end : ends[k]) + shop->times[job * m + k];
    extend(shop, left ^ 1U << job, next, optimum);
  }
}

Optimum brute_force(const starsolve_flowshop *shop) {
  const int64_t ends[STARSOLVE_MAX_MACHINES] = {0};
  Optimum optimum = {INT64_MAX, 0};
  extend(shop, (1U << shop->jobs) - 1, ends, &optimum);
  return optimum;
}

starsolve_result must_solve(const starsolve_flowshop *shop, starsolve_flowshop_method method,
                            starsolve_options options) {
  starsolve_result result;
  starsolve_error error = {""};
  const starsolve_code code = starsolve_flowshop_solve(shop, &method, &options, &result, &error);
  require(code == STARSOLVE_OK, "%dx%d: %s", shop->jobs, shop->machines, error.message);
  return result;
}

void choose_variant(int variant) {
  Isa best = ISA_PORTABLE;
  starsolve_error error;
  require(!unsetenv("STARSOLVE_ISA") && !isa_choose(&best, &error), "no instruction set");
  require(!setenv("STARSOLVE_ISA", isa_name((Isa)(variant / 2 % ((int)best + 1))), 1) &&
              !setenv("STARSOLVE_LANE_BITS", variant % 2 ? "32" : "", 1),
          "setenv failed");
}

void require_variant(const starsolve_result *result) {
  const char *isa = getenv("STARSOLVE_ISA"), *bits = getenv("STARSOLVE_LANE_BITS");
  require(isa && bits && strstr(result->kernel, isa) && strstr(result->kernel, bits), "the kernel was %s",
          result->kernel);
}
