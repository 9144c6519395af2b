/* What mpirun or srun left in the environment. Needs no MPI. */
#ifndef STARSOLVE_LAUNCH_H
#define STARSOLVE_LAUNCH_H

#include <stdbool.h>

typedef struct {
  bool several; /* processes, as far as can be told without MPI */
  int size;     /* 0 if the launcher does not say */
  int rank;
} Launch;

Launch launch_find(void);

/* Open MPI binds each process to one core or socket unless told otherwise. This undoes that, and only that. */
void launch_widen_binding(void);

#endif
