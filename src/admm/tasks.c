#include "admm/tasks.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { CACHE_LINE = 64, HUGE_PAGE = 1 << 21 };

static AdmmFault submit(const TaskOrder *order, struct starpu_task *task) {
  task->cl = &admm_codelets[order->kind];
  task->cl_arg = order->job;
  task->cl_arg_size = sizeof *order->job;
  task->callback_func = order->ended;
  task->callback_arg = order->job;
  task->sequential_consistency = 0;
  task->workerids = (uint32_t *)order->workers;
  task->workerids_len = order->workers ? ADMM_MASK_WORDS : 0;
  /* A GPU's worker takes the host's tasks only where there is no other. */
  if (order->kind != ADMM_TASK_GPU_FACTORS && starpu_cpu_worker_get_count()) task->where = STARPU_CPU;
  task->nbuffers = order->data_count;
  const bool many = order->data_count > STARPU_NMAXBUFS;
  if (many) { /* the task frees these */
    task->dyn_handles = calloc((size_t)order->data_count, sizeof(starpu_data_handle_t));
    task->dyn_modes = calloc((size_t)order->data_count, sizeof *task->dyn_modes);
  }
  const bool whole = !many || (task->dyn_handles && task->dyn_modes);
  for (int i = 0; whole && i < order->data_count; i++) {
    (many ? task->dyn_handles : task->handles)[i] = order->data[i].handle;
    (many ? task->dyn_modes : task->modes)[i] = order->data[i].mode;
  }
  if (whole && starpu_task_submit(task) == 0) return NULL;
  task->destroy = 0;
  starpu_task_destroy(task);
  return whole ? "StarPU refused a task" : "out of memory";
}

AdmmFault admm_submit(const TaskOrder *order) { return submit(order, starpu_task_create()); }

AdmmFault admm_run_all(AdmmTaskKind kind, AdmmJob *jobs, int count, const uint32_t *workers) {
  struct starpu_task *tasks[ADMM_MAX_BLOCKS];
  AdmmFault fault = NULL;
  int submitted = 0;
  while (submitted < count && !fault) {
    struct starpu_task *task = tasks[submitted] = starpu_task_create();
    task->detach = 0;
    fault = submit(&(TaskOrder){.kind = kind, .job = &jobs[submitted], .workers = workers}, task);
    submitted += !fault;
  }
  for (int i = 0; i < submitted; i++) {
    if (starpu_task_wait(tasks[i]) != 0) fault = "StarPU cannot wait for a task";
    if (!fault) fault = jobs[i].fault;
  }
  return fault;
}

bool admm_buffer_allocate(Buffer *buffer, size_t bytes) {
  const size_t unit = bytes < HUGE_PAGE ? CACHE_LINE : HUGE_PAGE, size = (bytes / unit + 1) * unit;
  *buffer = (Buffer){.memory = aligned_alloc(unit, size)};
  if (buffer->memory && unit == HUGE_PAGE) (void)madvise(buffer->memory, size, MADV_HUGEPAGE); /* only advice */
  return buffer->memory;
}

/* No buffer is empty, as a GPU cannot allocate that; admm_buffer_allocate leaves room for this. */
void admm_buffer_register(Buffer *buffer, size_t bytes) {
  starpu_variable_data_register(&buffer->handle, STARPU_MAIN_RAM, (uintptr_t)buffer->memory,
                                bytes ? bytes : sizeof(double));
}

void admm_buffer_free(Buffer *buffer) {
  if (buffer->handle) starpu_data_unregister_no_coherency(buffer->handle);
  free(buffer->memory);
  *buffer = (Buffer){0};
}
