/* The ranks, and what they do in step. Every wait sleeps, where MPI's own would take a core from the workers.
 *
 * Our communicators have MPI_ERRORS_ARE_FATAL, so a call on one returns only if it succeeded. Ranks exchange
 * structures as bytes, so they must run the same version on the same byte order. */
#ifndef STARSOLVE_WORLD_H
#define STARSOLVE_WORLD_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "starsolve/base.h"

typedef struct {
  int rank, size;
  MPI_Comm steps, letters, parcels; /* of this file, of the link, and of StarPU-MPI */
  double round_trip;                /* seconds, between the two neighbours that are farthest apart */
  double patience;                  /* seconds of silence after which a rank counts as lost */
  bool watchful;                    /* whether the waits here are limited by it */
} World;

/* MPI must be initialised. */
void world_open(World *world);
void world_close(World *world);

/* Prints the reason and ends every rank. For what leaves the ranks unable to agree on a failure. */
__attribute__((noreturn, format(printf, 2, 3))) void world_abort(const World *world, const char *format, ...);
/* Zeroed. Aborts without memory. */
__attribute__((returns_nonnull)) void *world_allocate(const World *world, size_t size);

/* Time without a sign of life. A long gap between two looks means that we were stalled ourselves, and counts little. */
typedef struct {
  double seconds, looked;
} Silence;
/* Aborts once it passes the patience. */
void world_bear(const World *world, Silence *silence);

void world_await(const World *world, MPI_Request *request);

/* The failure of the first rank that has one, on every rank. */
starsolve_code world_agree(const World *world, starsolve_code code, starsolve_error *error);
/* From rank 0. */
void world_broadcast(const World *world, void *bytes, size_t size);
/* Both leave the result on every rank. */
void world_reduce(const World *world, int64_t *values, int count, MPI_Op operation);
void *world_gather(const World *world, MPI_Comm ranks, const void *mine, size_t size);

/* Any number of bytes to rank 0, in pieces of at most WORLD_PIECE_BYTES. An empty piece marks the end. */
enum { WORLD_PIECE_BYTES = 4 << 20 };
void world_send_piece(const World *world, const void *bytes, size_t size);
size_t world_receive_piece(const World *world, int rank, void *bytes);

#endif
