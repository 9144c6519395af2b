/* A StarPU handle on bytes, of which only the filled part moves, and counts towards the expected cost of a move.
 *
 * A parcel keeps its count with each copy, where the task that writes it sets it. An asynchronous kernel's count is
 * known only after its task has returned, so here all copies share one length. */
#ifndef STARSOLVE_STAGED_BUFFER_H
#define STARSOLVE_STAGED_BUFFER_H

#include <starpu.h>

/* StarPU allocates it wherever it is first written or read. `*length` must outlive the handle, and be set before the
 * tasks that read new contents become ready. */
starpu_data_handle_t buffer_register(size_t capacity, const size_t *length);

/* Of a task's buffer. Aligned to 64 bytes. */
void *buffer_bytes(void *buffer);

#endif
