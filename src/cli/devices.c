/* starsolve devices */
#include "starsolve/devices.h"

#include <math.h>

#include "base/support.h"
#include "cli/commands.h"
#include "cli/json.h"
#include "cli/report.h"

static json_t *describe_gpu(const starsolve_devices *found, int index) {
  const starsolve_gpu *gpu = &found->gpus[index];
  json_t *peers = json_array();
  for (int peer = 0; peer < found->gpu_count; peer++)
    if (gpu->peers >> peer & 1) peers = json_push(peers, json_integer(peer));
  return json_pack("{ss si sI sI si ss? so}", "name", gpu->name, "capability", gpu->capability, "total_bytes",
                   (json_int_t)gpu->total_bytes, "free_bytes", (json_int_t)gpu->free_bytes, "workers", gpu->workers,
                   "reason", *gpu->reason ? gpu->reason : NULL, "peers", peers);
}

static starsolve_code print_json(const starsolve_devices *found, starsolve_error *error) {
  json_t *gpus = json_array();
  for (int i = 0; i < found->gpu_count; i++) gpus = json_push(gpus, describe_gpu(found, i));
  Record r = {0};
  record_merge(
      &r, json_pack("{ss si si so si}", "cpu", found->cpu, "cores", found->cores, "allowed_cores", found->allowed_cores,
                    "cpu_quota", isfinite(found->cpu_quota) ? json_real(found->cpu_quota) : json_null(), "cpu_workers",
                    found->cpu_workers));
  record_set(&r, "gpus", gpus);
  record_merge(&r, json_pack("{ss? ss ss sb sb sb}", "no_gpu_reason", found->gpu_count ? NULL : found->no_gpu_reason,
                             "scheduler", found->scheduler, "starpu_version", found->starpu_version, "cuda",
                             found->cuda, "mpi", found->mpi, "tracing", found->tracing));
  return record_print(&r, error);
}

static void print_text(const starsolve_devices *found) {
  const double gibibyte = 1 << 30;
  report_line("CPU", "%s", found->cpu);
  char quota[64] = "";
  if (isfinite(found->cpu_quota)) append(quota, sizeof quota, ", quota %g", found->cpu_quota);
  report_line("", "%d of %d cores allowed%s; workers: %d", found->allowed_cores, found->cores, quota,
              found->cpu_workers);
  if (!found->gpu_count) report_line("GPU", "none: %s", found->no_gpu_reason);
  for (int i = 0; i < found->gpu_count; i++) {
    const starsolve_gpu *gpu = &found->gpus[i];
    report_line("GPU", "%d: %s, sm_%d, %.1f GiB", i, gpu->name, gpu->capability, (double)gpu->total_bytes / gibibyte);
    if (gpu->workers)
      report_line("", "%.1f GiB free; workers: %d", (double)gpu->free_bytes / gibibyte, gpu->workers);
    else
      report_line("", "not used: %s", gpu->reason);
  }
  report_line("Scheduler", "%s", found->scheduler);
  report_line("Build", "StarPU %s; CUDA %s, MPI %s, tracing %s", found->starpu_version, found->cuda ? "yes" : "no",
              found->mpi ? "yes" : "no", found->tracing ? "yes" : "no");
}

static starsolve_code show_devices(const Settings *s, starsolve_error *error) {
  starsolve_devices found;
  TRY(starsolve_find_devices(&found, error));
  if (s->json) return print_json(&found, error);
  print_text(&found);
  return STARSOLVE_OK;
}

const Command devices_command = {
    .name = "devices",
    .groups = IN_GROUP(REPORT),
    .summary = "Show the cores and GPUs that a solve would use",
    .details =
        "It follows STARPU_NCPU, STARPU_NCUDA, the affinity mask and any CPU quota, and says why a GPU is left out.",
    .examples = {{"--json", "Describe this machine to a script"}},
    .run = show_devices,
};
