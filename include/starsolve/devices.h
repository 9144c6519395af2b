/* The hardware that was found, and what a solve would use of it under the present environment. */
#ifndef STARSOLVE_DEVICES_H
#define STARSOLVE_DEVICES_H

#include <stdbool.h>
#include <stdint.h>

#include "starsolve/base.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { STARSOLVE_MAX_GPUS = 32 };

/* Of a GPU that the environment leaves out, only `name`, `capability` and `total_bytes` are looked up. */
typedef struct {
  char name[256];
  int capability; /* 90 for sm_90 */
  uint64_t total_bytes, free_bytes;
  int workers;      /* 0 if it will not be used */
  char reason[128]; /* why not, or "" */
  uint32_t peers;   /* a bit for each used GPU that it can copy to directly */
} starsolve_gpu;

typedef struct {
  char cpu[128];     /* the model's name */
  int cores;         /* in the machine */
  int allowed_cores; /* in the process's affinity mask */
  double cpu_quota;  /* in cores; INFINITY for none */
  int cpu_workers;

  int gpu_count;
  starsolve_gpu gpus[STARSOLVE_MAX_GPUS]; /* by CUDA's device number */
  char no_gpu_reason[128];                /* why `gpu_count` is 0, or "" */

  char scheduler[64];
  char starpu_version[32];
  bool cuda, mpi, tracing; /* what this build has */
} starsolve_devices;

/* Starts the GPUs' driver, but not StarPU. */
STARSOLVE_API starsolve_code starsolve_find_devices(starsolve_devices *devices, starsolve_error *error);

#ifdef __cplusplus
}
#endif
#endif
