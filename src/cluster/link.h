/* Letters between ranks during a search. Those from one rank to another arrive in the order that they were sent.
 *
 * A letter's text goes by plain MPI, because StarPU-MPI cannot receive from an unknown rank. Its parcel, if it has one,
 * goes by StarPU-MPI. Only link_exchange and link_close call either, so the rest may run under the crew's lock. */
#ifndef STARSOLVE_LINK_H
#define STARSOLVE_LINK_H

#include <starpu.h>
#include <stdatomic.h>

#include "cluster/world.h"
#include "kernels/frontier.h"
#include "starsolve/search.h"

typedef struct Letter Letter;

typedef struct {
  uint32_t families;
  int64_t tag; /* of the parcel */
  char text[];
} Envelope;

struct Letter {
  int kind, peer;
  Envelope *envelope;
  size_t size; /* of its text */
  Families parcel;

  Letter *next;
  bool paced;
  MPI_Request request;
  starpu_data_handle_t handle;
  atomic_bool moving; /* StarPU-MPI has the parcel */
};

typedef struct {
  const World *world;
  uint32_t stride;
  Letter *unsent, *leaving, *arriving;
  int64_t balance; /* letters sent, less letters taken */
  int paced;       /* letters that link_send_paced has on their way */
  starsolve_traffic traffic;
} Link;

/* These queue a letter, with a copy of the text. */
void link_send(Link *link, int peer, int kind, const void *text, size_t size);
/* It counts in `paced` until the peer has begun to receive it. */
void link_send_paced(Link *link, int peer, int kind, const void *text, size_t size);
/* Takes over the families, which must come from malloc. */
void link_send_parcel(Link *link, int peer, int kind, const void *text, size_t size, Families parcel);

/* Sends what is queued, if `send`, and receives what has come. */
void link_exchange(Link *link, bool send);
/* The next letter that has arrived whole, for the caller to free; or NULL. Its parcel may be short if malformed. */
Letter *link_take(Link *link);
void letter_free(Letter *letter);

/* Drops the unsent letters. The others must all have been taken. */
void link_close(Link *link);

#endif
