#include "runtime/quota.h"

#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/folders.h"

static FILE *open_in(const char *folder, const char *name) {
  char path[PATH_MAX];
  return folder_join(path, sizeof path, folder, name) ? fopen(path, "re") : NULL;
}

/* The number in a given field of a one-line file; 0 if there is none, as for "max". */
static double read_field(const char *folder, const char *name, bool second) {
  FILE *file = open_in(folder, name);
  if (!file) return 0;
  char line[64];
  const char *field = fgets(line, sizeof line, file);
  (void)fclose(file);
  if (field && second) field = strchr(field, ' ');
  return field ? strtod(field, NULL) : 0;
}

static double group_cores(const char *folder, bool unified) {
  double time = read_field(folder, unified ? "cpu.max" : "cpu.cfs_quota_us", false);
  double period = read_field(folder, unified ? "cpu.max" : "cpu.cfs_period_us", unified);
  return time > 0 && period > 0 ? time / period : INFINITY;
}

static double group_bytes(const char *folder, bool unified) {
  double bytes = read_field(folder, unified ? "memory.max" : "memory.limit_in_bytes", false);
  return bytes > 0 ? bytes : INFINITY;
}

typedef struct {
  const char *controller;
  double (*of_group)(const char *folder, bool unified);
} Resource;

/* Every ancestor's quota applies. In a container the mount point is itself the group, and the walk ends there. */
static double tightest_quota(const char *root, Resource resource, char *group, bool unified) {
  double quota = INFINITY;
  for (;;) {
    char folder[PATH_MAX];
    int length =
        snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s%s", root, unified ? "" : resource.controller, group);
    if (length < (int)sizeof folder) quota = fmin(quota, resource.of_group(folder, unified));
    char *slash = strrchr(group, '/');
    if (!slash) return quota;
    *slash = '\0';
  }
}

static bool lists(char *controllers, const char *name) {
  while (controllers)
    if (strcmp(strsep(&controllers, ","), name) == 0) return true;
  return false;
}

static double find_quota(const char *root, Resource resource) {
  FILE *file = open_in(root, "proc/self/cgroup");
  if (!file) return INFINITY;
  double quota = INFINITY;
  char line[PATH_MAX];
  while (fgets(line, sizeof line, file)) { /* number:controllers:group */
    char *rest = line;
    (void)strsep(&rest, ":");
    char *controllers = strsep(&rest, ":");
    char *group = strsep(&rest, "\n");
    if (!controllers || !group) continue;
    bool unified = !*controllers;
    if (unified || lists(controllers, resource.controller))
      quota = fmin(quota, tightest_quota(root, resource, group, unified));
  }
  (void)fclose(file);
  return quota;
}

double quota_cores(const char *root) { return find_quota(root, (Resource){"cpu", group_cores}); }
double quota_bytes(const char *root) { return find_quota(root, (Resource){"memory", group_bytes}); }
