#include "codelets/tile.h"

#include "base/clock.h"

bool tile_halted(TileControl *control) {
  if (!control->halted && ((control->cancel && *control->cancel) || clock_seconds() > control->deadline))
    control->halted = true;
  return control->halted;
}

void tile_fail(TileControl *control, Fault fault) {
  if (!fault) return;
  Fault none = NULL;
  (void)atomic_compare_exchange_strong(&control->fault, &none, fault);
  control->halted = true;
}

static WorkerKind kind_of(enum starpu_worker_archtype type) { return type == STARPU_CPU_WORKER ? ON_CORE : ON_GPU; }

void *tile_stream(void) {
#ifdef STARSOLVE_CUDA
  if (starpu_worker_get_type(starpu_worker_get_id()) == STARPU_CUDA_WORKER) return starpu_cuda_get_local_stream();
#endif
  return NULL;
}

void tile_execute(void *buffers[], void *argument) {
  const TileArgument *task = argument;
  TileControl *control = task->control;
  void *stream = tile_stream(); /* StarPU warns of a GPU's task that has not asked */
  if (tile_halted(control)) return;
  const int worker = starpu_worker_get_id();
  TileCall call = {.kernels = control->kernels[kind_of(starpu_worker_get_type(worker))],
                   .context = control->contexts[worker] ? control->contexts[worker] : stream,
                   .argument = task->argument};
  for (int i = 0; i < task->codelet->base.nbuffers; i++) {
    const struct starpu_matrix_interface *tile = buffers[i];
    call.tiles[i] = (Block){(void *)tile->ptr,  // NOLINT(performance-no-int-to-ptr)
                            (int)tile->nx, (int)tile->ny, (int)tile->ld, (int)tile->elemsize};
  }
  tile_fail(control, task->codelet->run(&call));
}

/* A history would have to be calibrated for each size of tile, by running a GPU's tiles on cores. */
static double expected_microseconds(struct starpu_task *task, struct starpu_perfmodel_arch *arch, unsigned variant) {
  (void)variant;
  const TileArgument *argument = task->cl_arg;
  return 5 + 1e6 * task->flops / argument->control->rates[kind_of(arch->devices[0].type)];
}

struct starpu_perfmodel tile_model = {.type = STARPU_PER_ARCH, .arch_cost_function = expected_microseconds};
