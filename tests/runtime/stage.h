/* Makes a policy's choices repeatable: every worker is held inside a task while a test queues others, and is then let
 * go on its own. */
#ifndef STARSOLVE_TESTS_STAGE_H
#define STARSOLVE_TESTS_STAGE_H

#include <starpu.h>
#include <stdint.h>

enum { ANY_WORKER = 0 };

typedef struct {
  int worker, priority;
} Run;

/* A task that only the workers in the bit set `workers` may run. It calls `function(argument)`. */
struct starpu_task *stage_task(void (*function)(void *), void *argument, uint32_t workers, int priority);

void stage_hold_all(void);
/* Has a held worker submit the task. */
void stage_submit_from(int worker, struct starpu_task *task);
/* Has a held worker, or the caller if `worker` is negative, submit a task that logs its run. */
void stage_offer(int worker, uint32_t workers, int priority);
/* Lets the worker run exactly `count` more logged tasks, and holds it in the last. */
void stage_advance(int worker, int count);
/* Lets every worker go and waits for every task. */
void stage_release_all(void);

/* The log, in order. */
Run stage_run(int index);
int stage_run_count(void);

#endif
