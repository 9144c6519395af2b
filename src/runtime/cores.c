#include "runtime/cores.h"

#include <errno.h>
#include <fcntl.h>
#include <hwloc.h>
#include <math.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/error.h"
#include "runtime/environment.h"
#include "runtime/quota.h"

static void list_threads(hwloc_topology_t topology, hwloc_const_cpuset_t mask, Cores *cores) {
  int depth = hwloc_get_type_or_below_depth(topology, HWLOC_OBJ_CORE);
  int per_core = environment_number("STARPU_NTHREADS_PER_CORE", 1);
  for (hwloc_obj_t core = hwloc_get_obj_by_depth(topology, depth, 0); core; core = core->next_cousin) {
    int taken = 0;
    hwloc_obj_t thread = NULL;
    while ((thread = hwloc_get_next_obj_inside_cpuset_by_type(topology, core->cpuset, HWLOC_OBJ_PU, thread))) {
      if (!hwloc_bitmap_isset(mask, thread->os_index) || taken++ >= per_core || cores->count == STARPU_MAXCPUS)
        continue;
      cores->threads[cores->count].logical = thread->logical_index;
      cores->threads[cores->count++].system = thread->os_index;
    }
    cores->found++;
    cores->allowed += taken > 0;
  }
}

static void name_model(hwloc_topology_t topology, Cores *cores) {
  hwloc_obj_t package = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PACKAGE, 0);
  const char *model = hwloc_obj_get_info_by_name(package ? package : hwloc_get_root_obj(topology), "CPUModel");
  (void)snprintf(cores->model, sizeof cores->model, "%s", model ? model : "unknown");
}

starsolve_code cores_find(Cores *cores, starsolve_error *error) {
  *cores = (Cores){.quota = quota_cores("")};
  hwloc_topology_t topology = NULL;
  if (hwloc_topology_init(&topology) != 0) return OUT_OF_MEMORY(error);
  hwloc_cpuset_t mask = hwloc_bitmap_alloc();
  if (mask && hwloc_topology_load(topology) == 0) {
    if (hwloc_get_cpubind(topology, mask, HWLOC_CPUBIND_THREAD) != 0) hwloc_bitmap_fill(mask);
    list_threads(topology, mask, cores);
    name_model(topology, cores);
  }
  int cause = errno;
  hwloc_bitmap_free(mask);
  hwloc_topology_destroy(topology);
  return cores->count ? STARSOLVE_OK : FAILURE(error, "hwloc finds no core: %s", strerror(cause));
}

void cores_keep(Cores *cores, const Names *share) {
  int kept = 0;
  for (int i = 0; i < cores->count; i++)
    if (names_include(share, cores->threads[i].system)) cores->threads[kept++] = cores->threads[i];
  if (!kept) kept = 1;
  cores->quota *= (double)kept / cores->count;
  cores->count = kept;
}

int cores_capacity(const Cores *cores) { return (int)fmin(cores->count, fmax(1, round(cores->quota))); }

/* A lock on the kernel's own entry for the CPU needs no writable folder, is seen by every user, and ends with us. */
static int lock_thread(unsigned system) {
  char path[64];
  (void)snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu%u", system);
  int lock = open(path, O_RDONLY | O_CLOEXEC);
  if (lock < 0 || flock(lock, LOCK_EX | LOCK_NB) == 0) return lock;
  (void)close(lock);
  return -1;
}

bool cores_claim(const Cores *cores, int wanted, Claims *claims, unsigned *logical) {
  /* Under a quota the cores are shared with containers whose claims we cannot see. */
  if (cores_capacity(cores) < cores->count) return false;
  for (int i = 0; i < cores->count && claims->count < wanted; i++) {
    int lock = lock_thread(cores->threads[i].system);
    if (lock < 0) continue;
    logical[claims->count] = cores->threads[i].logical;
    claims->locks[claims->count++] = lock;
  }
  if (claims->count == wanted) return true;
  cores_release(claims);
  return false;
}

void cores_release(Claims *claims) {
  while (claims->count > 0) (void)close(claims->locks[--claims->count]);
}
