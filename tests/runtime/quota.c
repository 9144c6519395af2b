/* CPU quotas, read from copies of the kernel's files. */
#include "runtime/quota.h"

#include <math.h>

#include "runtime/cores.h"
#include "tests/runtime/harness.h"

static void none(void) {
  REQUIRE(isinf(quota_cores(".")));
  write_file("proc/self", "cgroup", "nonsense\n1:cpu:/\n0::/\n");
  write_file("sys/fs/cgroup", "cpu.max", "max 100000\n");
  write_file("sys/fs/cgroup/cpu", "cpu.cfs_quota_us", "-1\n");
  write_file("sys/fs/cgroup/cpu", "cpu.cfs_period_us", "100000\n");
  REQUIRE(isinf(quota_cores(".")));
}

static void the_tightest_ancestor_counts(void) {
  write_file("proc/self", "cgroup", "0::/a/b/c\n");
  write_file("sys/fs/cgroup/a", "cpu.max", "800000 100000\n");
  write_file("sys/fs/cgroup/a/b", "cpu.max", "125000 50000\n");
  write_file("sys/fs/cgroup/a/b/c", "cpu.max", "max 100000\n");
  REQUIRE(quota_cores(".") == 2.5);
}

static void version_one_in_a_container(void) {
  write_file("proc/self", "cgroup", "3:cpuset:/other\n2:cpu,cpuacct:/docker/hidden\n");
  write_file("sys/fs/cgroup/cpu", "cpu.cfs_quota_us", "300000\n");
  write_file("sys/fs/cgroup/cpu", "cpu.cfs_period_us", "100000\n");
  write_file("sys/fs/cgroup/cpu/other", "cpu.cfs_quota_us", "100000\n");
  write_file("sys/fs/cgroup/cpu/other", "cpu.cfs_period_us", "100000\n");
  REQUIRE(quota_cores(".") == 3);
}

static void limits_the_workers_and_stops_pinning(void) {
  REQUIRE(cores_capacity(&(Cores){.count = 8, .quota = INFINITY}) == 8);
  REQUIRE(cores_capacity(&(Cores){.count = 8, .quota = 0.1}) == 1);
  Cores cores = {.count = 8, .quota = 2.6};
  REQUIRE(cores_capacity(&cores) == 3);
  Claims claims = {0};
  unsigned logical = 0;
  REQUIRE(!cores_claim(&cores, 1, &claims, &logical));
}

int main(void) {
  const Case cases[] = {CASE(none), CASE(the_tightest_ancestor_counts), CASE(version_one_in_a_container),
                        CASE(limits_the_workers_and_stops_pinning)};
  return RUN_CASES(cases);
}
