/* Solves on every rank of an MPI job. Rank 0 runs the program, and the others serve it:
 *
 *   starsolve_cluster_join(&rank, &error);
 *   if (rank == 0)
 *     starsolve_flowshop_solve(...);   any number of times, one at a time
 *   else
 *     starsolve_cluster_serve(NULL, &error);
 *   starsolve_cluster_leave(&error);
 *
 * A failure on any rank is reported by rank 0's call. A failure of MPI itself aborts the job. */
#ifndef STARSOLVE_CLUSTER_H
#define STARSOLVE_CLUSTER_H

#include <signal.h>

#include "starsolve/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Every process of MPI_COMM_WORLD must call this. It uses the MPI that the program has initialised, which must be
 * with MPI_THREAD_MULTIPLE, or else initialises it if mpirun or srun started several processes. With neither, `*rank`
 * is 0 and solves stay on this machine. `*rank` is set even on failure. */
STARSOLVE_API starsolve_code starsolve_cluster_join(int *rank, starsolve_error *error);

/* For every rank but 0: takes part in its solves until it leaves. `cancel` is as in starsolve_options, or NULL. */
STARSOLVE_API starsolve_code starsolve_cluster_serve(const volatile sig_atomic_t *cancel, starsolve_error *error);

/* Ends StarPU, completes any trace, and finalises MPI if starsolve_cluster_join initialised it. Outside a cluster it
 * does nothing. */
STARSOLVE_API starsolve_code starsolve_cluster_leave(starsolve_error *error);

#ifdef __cplusplus
}
#endif
#endif
