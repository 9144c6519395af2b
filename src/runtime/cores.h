/* The cores that this process may use, and claims on them that other runs respect. */
#ifndef STARSOLVE_CORES_H
#define STARSOLVE_CORES_H

#include <starpu.h>
#include <stdbool.h>

#include "runtime/hardware.h"
#include "starsolve/base.h"

typedef struct {
  char model[128];
  int found;    /* cores in the machine */
  int allowed;  /* of those, in the affinity mask */
  double quota; /* in cores, or INFINITY */
  int count;    /* hardware threads that may take a worker: STARPU_NTHREADS_PER_CORE of each allowed core */
  struct {
    unsigned logical, system; /* hwloc's number, which StarPU takes, and the kernel's */
  } threads[STARPU_NMAXWORKERS];
} Cores;

typedef struct {
  int count;
  int locks[STARPU_NMAXWORKERS];
} Claims;

starsolve_code cores_find(Cores *cores, starsolve_error *error);

/* Drops all but the threads whose system numbers are in `share`, and their part of the quota. Keeps one at least. */
void cores_keep(Cores *cores, const Names *share);

/* How many threads can be busy at once. */
int cores_capacity(const Cores *cores);

/* Claims `wanted` hardware threads and writes their logical numbers, or claims none and returns false. */
bool cores_claim(const Cores *cores, int wanted, Claims *claims, unsigned *logical);

void cores_release(Claims *claims);

#endif
