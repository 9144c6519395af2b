/* Takes the place of libcudart in a test program, so that StarPU's real CUDA driver moves data between GPUs whose
 * memories are separate blocks of the host's. Codelets give it host functions. Copies and frees of memory that belongs
 * to the wrong device end the program. */
#ifndef STARSOLVE_TESTS_STAND_IN_H
#define STARSOLVE_TESTS_STAND_IN_H

#include <stdatomic.h>
#include <stddef.h>

enum { STAND_IN_HOST = -1, STAND_IN_MAX_GPUS = 4, STAND_IN_ROOMY_MIB = 2048 };

typedef struct {
  /* A test sets these before the first call. */
  int gpus;                           /* 0 acts as a missing driver */
  size_t free_mib[STAND_IN_MAX_GPUS]; /* 0 is too little for a context */
  /* It may read these. */
  atomic_int driver_calls, peer_copies;
} StandIn;

extern StandIn stand_in;

/* Gives it that many GPUs with room to spare. */
void stand_in_install(int gpus);

/* The GPU whose memory holds the address, or STAND_IN_HOST. */
int stand_in_owner(const void *address);

#endif
