#include "schedulers/distance.h"

#include <hwloc.h>
#include <starpu.h>
#include <stdlib.h>

enum { OTHER_MEMORY = 1000 }; /* more than any topology's depth */

static int distance(int from, int to) {
  if (from == to) return -OTHER_MEMORY;
  hwloc_obj_t here = starpu_worker_get_hwloc_obj(from);
  hwloc_obj_t there = starpu_worker_get_hwloc_obj(to);
  int shared_depth = here && there ? hwloc_get_common_ancestor_obj(starpu_get_hwloc_topology(), here, there)->depth : 0;
  int apart = starpu_worker_get_memory_node((unsigned)from) != starpu_worker_get_memory_node((unsigned)to);
  return apart * OTHER_MEMORY - shared_depth;
}

static int compare(const void *first, const void *second, void *origin) {
  int from = *(const int *)origin;
  int a = *(const int *)first;
  int b = *(const int *)second;
  int difference = distance(from, a) - distance(from, b);
  if (difference) return difference;
  return (a < from) == (b < from) ? a - b : b - a;
}

void distance_sort(int from, int *workers, int count) {
  qsort_r(workers, (size_t)count, sizeof *workers, compare, &from);
}
