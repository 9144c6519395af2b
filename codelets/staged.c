#include "codelets/staged.h"

#include <math.h>

#include "base/clock.h"
#include "codelets/staged_buffer.h"
#include "config.h"

/* The buffers of each step, in the order of its codelet's modes. */
static const BufferKind OPERANDS[STEPS][4] = {
    [STEP_FILL] = {BUFFER_FAMILIES, BUFFER_ORIGINS},
    [STEP_BRANCH] = {BUFFER_FAMILIES, BUFFER_ORIGINS, BUFFER_STATES},
    [STEP_BOUND] = {BUFFER_STATES, BUFFER_VERDICTS},
    [STEP_PRUNE] = {BUFFER_FAMILIES, BUFFER_ORIGINS, BUFFER_VERDICTS, BUFFER_SURVIVORS},
    [STEP_SHELVE] = {BUFFER_SURVIVORS},
};

static struct starpu_codelet codelets[STEPS];

static DeviceKind kind_of(enum starpu_worker_archtype type) {
  return type == STARPU_CUDA_WORKER ? DEVICE_CUDA : DEVICE_CPU;
}

static void close_desk(Desk *desk) {
  if (desk->workspace) desk->kernel->close(desk->workspace);
  desk->workspace = NULL;
}

static Fault open_desk(const Plant *plant, Desk *desk, DeviceKind kind, void *stream) {
  if (desk->workspace && desk->version == *plant->version) return NULL;
  close_desk(desk);
  desk->kernel = plant->staging->kernels[kind];
  desk->version = *plant->version;
  desk->warm = 0;
  return desk->kernel->open(plant->model, plant->most_nodes, stream, &desk->workspace);
}

static Fault run_stage(const Link *link, void *const *bytes, DeviceKind kind, void *stream) {
  const Chain *chain = link->chain;
  Desk *desk = &chain->plant->desks[link->worker];
  const Fault fault = open_desk(chain->plant, desk, kind, stream);
  if (fault) return fault;
  const Batch batch = {chain->limit,         chain->nodes,           bytes[BUFFER_FAMILIES],  bytes[BUFFER_ORIGINS],
                       bytes[BUFFER_STATES], bytes[BUFFER_VERDICTS], bytes[BUFFER_SURVIVORS], chain->survivor_count};
  return desk->kernel->stages[link->step - STEP_BRANCH](desk->workspace, &batch);
}

static bool failed_before(const Link *link) {
  for (const Link *earlier = link->chain->links; earlier < link; earlier++)
    if (earlier->fault) return true;
  return false;
}

static void run(void **buffers, Link *link, DeviceKind kind, void *stream) {
  Chain *chain = link->chain;
  void *bytes[BUFFERS] = {NULL};
  for (int i = 0; i < codelets[link->step].nbuffers; i++) bytes[OPERANDS[link->step][i]] = buffer_bytes(buffers[i]);
  link->worker = starpu_worker_get_id();
  link->began = clock_seconds();
  if (failed_before(link)) return;
  if (link->step == STEP_FILL)
    link->fault = chain->plant->fill(chain, bytes[BUFFER_FAMILIES], bytes[BUFFER_ORIGINS]);
  else if (link->step == STEP_SHELVE)
    link->fault = chain->plant->shelve(chain, bytes[BUFFER_SURVIVORS], *chain->survivor_count);
  else
    link->fault = run_stage(link, bytes, kind, stream);
}

static void run_on_cpu(void **buffers, void *link) { run(buffers, link, DEVICE_CPU, NULL); }

#ifdef STARSOLVE_CUDA
static void run_on_cuda(void **buffers, void *link) { run(buffers, link, DEVICE_CUDA, starpu_cuda_get_local_stream()); }
#else
#define run_on_cuda NULL
#endif

/* StarPU calls this on the worker when the kernel has ended, and before it releases the tasks that wait for it. */
static void finish(void *argument) {
  Link *link = argument;
  Chain *chain = link->chain;
  const Plant *plant = chain->plant;
  Desk *desk = &chain->plant->desks[link->worker];
  const double now = clock_seconds();
  link->seconds = now - fmax(link->began, desk->ended); /* a GPU's task first waits for the one before */
  link->typical = desk->warm >> link->step & 1;
  desk->ended = now;
  desk->warm |= 1U << link->step;
  if (link->step == STEP_FILL) {
    chain->lengths[BUFFER_FAMILIES] = chain->family_count * plant->family_bytes;
    chain->lengths[BUFFER_ORIGINS] = chain->nodes * sizeof(Origin);
    chain->lengths[BUFFER_STATES] = tiles_for(chain->nodes) * plant->staging->state_bytes;
    chain->lengths[BUFFER_VERDICTS] = tiles_for(chain->nodes) * plant->staging->verdict_bytes;
    *chain->survivor_count = 0;
  } else if (link->step == STEP_PRUNE) {
    chain->lengths[BUFFER_SURVIVORS] = *chain->survivor_count * plant->family_bytes;
  }
}

/* A task takes a fixed time and a time for each node. The second is measured in this very run: it varies a
 * thousandfold with the instance and the bound, so StarPU's stored histories would mislead. */
static const double FIXED_SECONDS[DEVICE_KINDS] = {1e-6, 3e-5};

static double expected_microseconds(struct starpu_task *task, struct starpu_perfmodel_arch *arch,
                                    unsigned implementation) {
  (void)implementation;
  static const double first_guess[DEVICE_KINDS] = {1e-8, 1e-10}; /* low, so that each device is tried */
  const Link *link = task->cl_arg;
  const DeviceKind kind = kind_of(arch->devices[0].type);
  const double measured = link->chain->plant->costs[link->step][kind].seconds_per_node;
  return 1e6 * (FIXED_SECONDS[kind] + link->chain->nodes * (measured > 0 ? measured : first_guess[kind]));
}

static void revise(Cost *cost, double memory, double seconds, double nodes) {
  cost->seconds = memory * cost->seconds + seconds;
  cost->nodes = memory * cost->nodes + nodes;
  cost->seconds_per_node = cost->nodes > 0 ? cost->seconds / cost->nodes : 0;
}

/* A GPU's first batches are small, and wait while its thread allocates memory. A policy that believed those times
 * would never measure it again, so they fade with each node that goes to a core. A wrong guess that way costs little;
 * a GPU's batch on a core would cost much. */
void link_calibrate(const Link *link) {
  const double remembered_nodes = 2e5, nodes = link->chain->nodes, memory = exp(-nodes / remembered_nodes);
  if (!link->typical) return;
  const DeviceKind kind = kind_of(starpu_worker_get_type(link->worker));
  Cost *costs = link->chain->plant->costs[link->step];
  revise(&costs[kind], memory, fmax(link->seconds - FIXED_SECONDS[kind], 0), nodes);
  if (kind == DEVICE_CPU) revise(&costs[DEVICE_CUDA], 1, (memory - 1) * costs[DEVICE_CUDA].seconds, 0);
}

static struct starpu_perfmodel model = {.type = STARPU_PER_ARCH, .arch_cost_function = expected_microseconds};

/* The host's steps are asynchronous too, so that a GPU's thread runs them while its kernels go on. */
#define CODELET(label, rgb, count, ...)                                                                       \
  .cpu_funcs = {run_on_cpu}, .cuda_funcs = {run_on_cuda}, .cuda_flags = {STARPU_CUDA_ASYNC}, .model = &model, \
  .name = (label), .color = (rgb), .nbuffers = (count), .modes = {__VA_ARGS__}
#define ON_HOST .specific_nodes = 1, .nodes = {STARPU_SPECIFIC_NODE_CPU, STARPU_SPECIFIC_NODE_CPU}

static struct starpu_codelet codelets[STEPS] = {
    [STEP_FILL] = {CODELET("fill", 0x0072b2, 2, STARPU_W, STARPU_W), ON_HOST},
    [STEP_BRANCH] = {CODELET("branch", 0x56b4e9, 3, STARPU_R, STARPU_R, STARPU_W)},
    [STEP_BOUND] = {CODELET("bound", 0x009e73, 2, STARPU_R, STARPU_W)},
    [STEP_PRUNE] = {CODELET("prune", 0xd55e00, 4, STARPU_R, STARPU_R, STARPU_R, STARPU_W)},
    [STEP_SHELVE] = {CODELET("shelve", 0x332288, 1, STARPU_R), ON_HOST},
};

bool chain_open(Chain *chain, Plant *plant, uint32_t most_nodes) {
  const size_t tiles = tiles_for(most_nodes), families = most_nodes * plant->family_bytes;
  const size_t capacities[BUFFERS] = {families, most_nodes * sizeof(Origin), tiles * plant->staging->most_state_bytes,
                                      tiles * plant->staging->verdict_bytes, families};
  *chain = (Chain){.plant = plant};
  void *count = NULL;
  if (starpu_malloc(&count, sizeof *chain->survivor_count)) return false;
  chain->survivor_count = count;
  for (int i = 0; i < BUFFERS; i++) chain->handles[i] = buffer_register(capacities[i], &chain->lengths[i]);
  return true;
}

void chain_close(Chain *chain) {
  if (!chain->survivor_count) return;
  for (int i = 0; i < BUFFERS; i++) starpu_data_unregister_no_coherency(chain->handles[i]);
  (void)starpu_free_noflag(chain->survivor_count, sizeof *chain->survivor_count); /* returns 0 */
}

struct starpu_task *chain_task(Chain *chain, Step step) {
  Link *link = &chain->links[step];
  *link = (Link){.chain = chain, .step = step};
  struct starpu_task *task = starpu_task_create();
  task->cl = &codelets[step];
  task->cl_arg = task->epilogue_callback_arg = link;
  task->cl_arg_size = sizeof *link;
  task->epilogue_callback_func = finish;
  for (int i = 0; i < task->cl->nbuffers; i++) task->handles[i] = chain->handles[OPERANDS[step][i]];
  return task;
}

static void close_on_gpu(void **buffers, void *desk) {
  (void)buffers;
  close_desk(desk);
}

/* Only a GPU's own thread has that GPU as its device. */
Fault plant_close(Plant *plant) {
  static struct starpu_codelet closing = {.cuda_funcs = {close_on_gpu}, .name = "close", .color = 0x999999};
  Fault fault = NULL;
  for (int worker = 0; worker < (int)starpu_worker_get_count(); worker++) {
    Desk *desk = &plant->desks[worker];
    if (starpu_worker_get_type(worker) == STARPU_CPU_WORKER) close_desk(desk);
    if (!desk->workspace) continue;
    struct starpu_task task;
    starpu_task_init(&task);
    task.cl = &closing;
    task.cl_arg = desk;
    task.execute_on_a_specific_worker = task.synchronous = 1; /* nothing is left for it to starve */
    task.workerid = (unsigned)worker;
    if (starpu_task_submit(&task)) fault = "StarPU refused a task";
    starpu_task_clean(&task);
  }
  return fault;
}
