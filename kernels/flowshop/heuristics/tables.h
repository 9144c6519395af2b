/* Processing times in the order in which each side meets the machines, so that one loop serves both sides. */
#ifndef STARSOLVE_HEURISTICS_TABLES_H
#define STARSOLVE_HEURISTICS_TABLES_H

#include <stddef.h>

#include "kernels/lanes/vector.h"

#include "kernels/flowshop/operators.h"
#include "kernels/flowshop/shop.h"

typedef struct {
  int jobs, machines;
  uint32_t *words; /* [job][side][machine], as splat words; job `jobs` takes no time, and pads orders */
} Tables;

static inline const uint32_t *job_times(const Tables *tables, int job, int side) {
  return tables->words + (ptrdiff_t)(2 * job + side) * tables->machines;
}

static inline bool tables_open(Tables *tables, const Shop *shop) {
  const int n = tables->jobs = shop->jobs, m = tables->machines = shop->machines;
  tables->words = calloc(2 * (size_t)(n + 1) * (size_t)m, sizeof *tables->words);
  if (!tables->words) return false;
  for (int job = 0; job < n; job++)
    for (int k = 0; k < m; k++)
      tables->words[2 * job * m + k] = tables->words[(2 * job + 2) * m - 1 - k] = splat_word(shop->times[job * m + k]);
  return true;
}

#endif
