#include "schedulers/queue.h"

void queue_insert(Queue *queue, struct starpu_task *task) {
  /* From the back, since a search mostly adds work as deep as any that it has. */
  struct starpu_task *before = queue->back;
  while (before && before->priority < task->priority) before = before->prev;
  task->prev = before;
  task->next = before ? before->next : queue->front;
  *(task->prev ? &task->prev->next : &queue->front) = task;
  *(task->next ? &task->next->prev : &queue->back) = task;
  queue->length++;
}

struct starpu_task *queue_remove(Queue *queue, struct starpu_task *task) {
  *(task->prev ? &task->prev->next : &queue->front) = task->next;
  *(task->next ? &task->next->prev : &queue->back) = task->prev;
  task->prev = task->next = NULL;
  queue->length--;
  return task;
}
