#include "codelets/admm.h"

#include "config.h"

static void run(void **interfaces, AdmmJob *job, void *stream) {
  void *buffers[ADMM_MAX_TASK_BUFFERS];
  const int count = starpu_task_get_current()->nbuffers;
  for (int i = 0; i < count; i++)
    buffers[i] = (void *)STARPU_VARIABLE_GET_PTR(interfaces[i]);  // NOLINT(performance-no-int-to-ptr)
  job->work(job, buffers, stream);
}

static void run_on_host(void **interfaces, void *job) { run(interfaces, job, NULL); }

#ifdef STARSOLVE_CUDA
static void run_on_cuda(void **interfaces, void *job) { run(interfaces, job, starpu_cuda_get_local_stream()); }
#else
#define run_on_cuda NULL
#endif

static int on_host[ADMM_MAX_TASK_BUFFERS] = {[0 ... ADMM_MAX_TASK_BUFFERS - 1] = STARPU_SPECIFIC_NODE_CPU};

#define CODELET(label, rgb) .nbuffers = STARPU_VARIABLE_NBUFFERS, .name = (label), .color = (rgb)
#define ON_HOST .cpu_funcs = {run_on_host}, .cuda_funcs = {run_on_host}, .specific_nodes = 1, .dyn_nodes = on_host

struct starpu_codelet admm_codelets[ADMM_TASK_KINDS] = {
    [ADMM_TASK_GPU_FACTORS] = {CODELET("factors", 0x009e73), .cuda_funcs = {run_on_cuda}},
    [ADMM_TASK_FACTORS] = {CODELET("factors", 0x009e73), ON_HOST},
    [ADMM_TASK_VARIABLES] = {CODELET("variables", 0xe69f00), ON_HOST},
    [ADMM_TASK_BUILD] = {CODELET("build", 0x999999), ON_HOST},
    [ADMM_TASK_START] = {CODELET("start", 0x0072b2), ON_HOST},
    [ADMM_TASK_JUDGE] = {CODELET("judge", 0xcc79a7), ON_HOST},
};
