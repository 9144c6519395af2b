/* Cores and GPUs, by names that every process on a host agrees on, so that they can be shared out. */
#ifndef STARSOLVE_HARDWARE_H
#define STARSOLVE_HARDWARE_H

#include <starpu.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
  int count;
  uint64_t names[STARPU_NMAXWORKERS];
} Names;

typedef struct {
  Names cores, gpus;
} Hardware;

static inline bool names_include(const Names *set, uint64_t name) {
  for (int i = 0; i < set->count; i++)
    if (set->names[i] == name) return true;
  return false;
}

#endif
