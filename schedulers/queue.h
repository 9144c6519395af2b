/* Tasks in order of priority, the highest at the front, and in order of arrival among equals. */
#ifndef STARSOLVE_QUEUE_H
#define STARSOLVE_QUEUE_H

#include <starpu.h>
#include <stdatomic.h>

/* All zeros is empty. Only `length` may be read without the owner's lock. */
typedef struct {
  struct starpu_task *front, *back;
  atomic_int length;
} Queue;

void queue_insert(Queue *queue, struct starpu_task *task);

/* Returns the task. */
struct starpu_task *queue_remove(Queue *queue, struct starpu_task *task);

#endif
