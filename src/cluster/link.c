#include "cluster/link.h"

#include <starpu_mpi.h>
#include <stdlib.h>
#include <string.h>

#include "codelets/parcel.h"

static Letter *append(Link *link, Letter **list, int peer, int kind, size_t size) {
  while (*list) list = &(*list)->next;
  Letter *letter = *list = world_allocate(link->world, sizeof *letter);
  letter->kind = kind;
  letter->peer = peer;
  letter->envelope = world_allocate(link->world, sizeof(Envelope) + size);
  letter->size = size;
  letter->request = MPI_REQUEST_NULL;
  return letter;
}

static Letter *queue(Link *link, int peer, int kind, const void *text, size_t size) {
  Letter *letter = append(link, &link->unsent, peer, kind, size);
  if (size) memcpy(letter->envelope->text, text, size);
  return letter;
}

void link_send(Link *link, int peer, int kind, const void *text, size_t size) { queue(link, peer, kind, text, size); }

void link_send_paced(Link *link, int peer, int kind, const void *text, size_t size) {
  queue(link, peer, kind, text, size)->paced = true;
  link->paced++;
}

void link_send_parcel(Link *link, int peer, int kind, const void *text, size_t size, Families parcel) {
  queue(link, peer, kind, text, size)->parcel = parcel;
}

void letter_free(Letter *letter) {
  free(letter->parcel.moves);
  free(letter->envelope);
  free(letter);
}

/* StarPU-MPI calls this once it has released the handle. */
static void parcel_moved(void *letter) { ((Letter *)letter)->moving = false; }

static void move_parcel(Link *link, Letter *letter, __typeof__(starpu_mpi_isend_detached) *move) {
  letter->handle = parcel_wrap(&letter->parcel, link->stride);
  letter->moving = true;
  const int status =
      move(letter->handle, letter->peer, letter->envelope->tag, link->world->parcels, parcel_moved, letter);
  if (status) world_abort(link->world, "StarPU-MPI refused a parcel: %s", strerror(-status));
}

static void post(Link *link, Letter *letter) {
  const size_t size = sizeof(Envelope) + letter->size;
  letter->envelope->families = letter->parcel.count;
  letter->envelope->tag = (int64_t)link->traffic.parcels;
  (letter->paced ? MPI_Issend : MPI_Isend)(letter->envelope, (int)size, MPI_BYTE, letter->peer, letter->kind,
                                           link->world->letters, &letter->request);
  link->balance++;
  link->traffic.messages++;
  link->traffic.bytes += size + parcel_packed_bytes(&letter->parcel, link->stride);
  if (!letter->parcel.count) return;
  link->traffic.parcels++;
  move_parcel(link, letter, starpu_mpi_isend_detached);
}

static bool has_moved(Letter *letter) {
  int done = 0;
  MPI_Test(&letter->request, &done, MPI_STATUS_IGNORE);
  if (!done || letter->moving) return false;
  if (letter->handle) {
    letter->parcel.count = parcel_families(starpu_data_get_interface_on_node(letter->handle, STARPU_MAIN_RAM))->count;
    starpu_data_unregister(letter->handle);
    letter->handle = NULL;
  }
  return true;
}

static void retire_sent(Link *link) {
  for (Letter **at = &link->leaving; *at;) {
    Letter *letter = *at;
    if (!has_moved(letter)) {
      at = &letter->next;
      continue;
    }
    *at = letter->next;
    link->paced -= letter->paced;
    letter_free(letter);
  }
}

static bool receive(Link *link) {
  int found = 0, size = 0;
  MPI_Message message = MPI_MESSAGE_NULL;
  MPI_Status status;
  /* Open MPI looks before it makes progress, so only the second probe sees what has just come. */
  for (int probe = 0; probe < 2 && !found; probe++)
    MPI_Improbe(MPI_ANY_SOURCE, MPI_ANY_TAG, link->world->letters, &found, &message, &status);
  if (!found) return false;
  MPI_Get_count(&status, MPI_BYTE, &size);
  Letter *letter = append(link, &link->arriving, status.MPI_SOURCE, status.MPI_TAG, (size_t)size - sizeof(Envelope));
  MPI_Imrecv(letter->envelope, size, MPI_BYTE, &message, &letter->request);
  return true;
}

/* The receive is posted only now, as StarPU-MPI's thread spins for as long as it has one. */
static void follow_arrival(Link *link, Letter *letter) {
  if (!has_moved(letter) || letter->parcel.moves || !letter->envelope->families) return;
  const uint32_t count = letter->envelope->families;
  letter->parcel = (Families){world_allocate(link->world, (size_t)count * link->stride * sizeof(Move)), 0, count};
  move_parcel(link, letter, starpu_mpi_irecv_detached);
}

void link_exchange(Link *link, bool send) {
  while (send && link->unsent) {
    Letter *letter = link->unsent;
    link->unsent = letter->next;
    letter->next = link->leaving;
    link->leaving = letter;
    post(link, letter);
  }
  retire_sent(link);
  while (receive(link)) continue;
  for (Letter *letter = link->arriving; letter; letter = letter->next) follow_arrival(link, letter);
}

static bool is_next_from_peer(const Link *link, const Letter *letter) {
  const Letter *first = link->arriving;
  while (first->peer != letter->peer) first = first->next;
  return first == letter;
}

Letter *link_take(Link *link) {
  for (Letter **at = &link->arriving; *at; at = &(*at)->next) {
    Letter *letter = *at;
    if (letter->request != MPI_REQUEST_NULL || letter->handle || !is_next_from_peer(link, letter)) continue;
    *at = letter->next;
    link->balance--;
    return letter;
  }
  return NULL;
}

void link_close(Link *link) {
  while (link->unsent) {
    Letter *letter = link->unsent;
    link->unsent = letter->next;
    letter_free(letter);
  }
  for (retire_sent(link); link->leaving; retire_sent(link)) starpu_usleep(50);
}
