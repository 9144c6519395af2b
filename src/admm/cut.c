/* Every block gets the same stretch of each group. So blocks cost alike whatever each kind costs, and where the groups
 * follow one order, as along a horizon, blocks share few variables. */
#include "admm/plan.h"

enum {
  GPU_EDGES = 150000,      /* fewer take longer on a GPU, with its start, than on the cores */
  GPU_NARROW = 64,         /* the edges of wider factors gain less there */
  GPU_WIDEST = 8192,       /* one thread works through a factor, and a GPU's threads are slow */
  TASK_EDGES = 6000,       /* a core sweeps these while a task is made, sent and ended */
  BLOCKS_FOR_A_CORE = 4,   /* so that stealing can even out the costs that no one stated */
  RESTART_EDGES = 1 << 24, /* in all the restarts that run at once */
};

typedef struct {
  int count;
  double bytes[STARPU_MAXNODES], total;
} Cards;

static bool suits_gpu(const AdmmPlan *plan, const starsolve_admm_group *group) {
  const bool narrow = !group->count || group_edges(group) / group->count <= GPU_WIDEST;
  return group->kind->cuda && (narrow || plan->options->gpu_share > 0);
}

bool admm_plan_wants_gpus(const AdmmPlan *plan) {
  if (plan->options->gpu_share >= 0) return plan->options->gpu_share > 0;
  int64_t edges = 0, worth = 0;
  for (const starsolve_admm_group *g = plan->graph->groups; g < plan->graph->groups + plan->graph->group_count; g++) {
    if (!g->count || !suits_gpu(plan, g)) continue;
    edges += group_edges(g);
    worth += group_edges(g) / (group_edges(g) / g->count > GPU_NARROW ? 4 : 1);
  }
  return worth >= GPU_EDGES && 2 * edges > plan->facts.edges;
}

/* A little more than a block of the whole graph takes on a GPU. */
static double gpu_bytes(const AdmmPlan *plan) {
  const size_t edge = sizeof(int) + (plan->options->method == STARSOLVE_ADMM_ACCELERATED ? 2 : 1) * sizeof(double);
  double bytes = 96. * plan->graph->variables;
  for (const starsolve_admm_group *g = plan->graph->groups; g < plan->graph->groups + plan->graph->group_count; g++) {
    const int wide = g->starts || group_arity(g) > ADMM_WIDEST_TILE ? ADMM_SCRATCH : 0;
    const int numbers = (g->kind->coefficients && !g->same_coefficients) + (g->weights && !g->same_weights) + wide;
    bytes += group_edges(g) * ((double)edge + 8. * numbers) + 8. * (double)g->shared_count +
             g->count * (1 + (g->same_parameters ? 0 : 8. * g->kind->parameters));
  }
  return bytes;
}

static void ask_room(AdmmJob *job, void *const *buffers, void *stream) {
  (void)buffers;
  (void)stream;
  size_t bytes = 0;
  job->fault = admm_device(true)->free_bytes(&bytes);
  /* StarPU keeps what earlier solves freed, and STARPU_LIMIT_CUDA_MEM may allow less than the card has. */
  const unsigned node = starpu_worker_get_local_memory_node();
  const double limit = (double)starpu_memory_get_total(node), room = (double)(bytes + starpu_memory_get_used(node));
  *(double *)job->owner = 0.9 * (limit > 0 ? fmin(limit, room) : room);
}

/* Gives each card a part, tied to its first worker. */
static starsolve_code find_cards(AdmmPlan *plan, Cards *cards, starsolve_error *error) {
  bool seen[STARPU_MAXNODES] = {false};
  for (int worker = 0; worker < (int)starpu_worker_get_count(); worker++) {
    const unsigned node = starpu_worker_get_memory_node((unsigned)worker);
    if (starpu_worker_get_type(worker) != STARPU_CUDA_WORKER || seen[node]) continue;
    seen[node] = true;
    Part *part = &plan->parts[cards->count];
    part->block.gpu = true;
    part->workers[worker / 32] = 1U << worker % 32;
    AdmmJob job = {.work = ask_room, .owner = &cards->bytes[cards->count]};
    const AdmmFault fault = admm_run_all(ADMM_TASK_GPU_FACTORS, &job, 1, part->workers);
    if (fault) return FAILURE(error, "a GPU failed: %s", fault);
    cards->total += cards->bytes[cards->count++];
  }
  return STARSOLVE_OK;
}

/* The cards take equal shares, as far as each has room. Returns their sum. */
static double share_among_cards(const AdmmPlan *plan, const Cards *cards, double *shares) {
  const double wanted = plan->options->gpu_share < 0 ? 1 : plan->options->gpu_share, needed = gpu_bytes(plan);
  double total = 0;
  for (int i = 0; i < cards->count; i++) total += shares[i] = fmin(wanted / cards->count, cards->bytes[i] / needed);
  return total > 1 - 1e-9 ? 1 : total;
}

/* The tasks of a pass are submitted one after another, so the best number grows as the root of the work. */
static int count_cpu_blocks(double edges, int cores, int most) {
  const int useful = (int)sqrt(edges / TASK_EDGES);
  if (cores < 2 || useful < 3) return 1;
  if (useful <= cores) return STARPU_MIN(useful, most);
  return STARPU_MIN(cores * (int)fmin(fmax(useful / (2. * cores), 1), BLOCKS_FOR_A_CORE), most);
}

static double cost_of(const starsolve_admm_group *group, int factor) {
  return group->costs ? group->costs[factor] : group_edge(group, factor + 1) - group_edge(group, factor);
}

/* `ends` has the share of the group's cost up to the end of each part. A factor goes where its middle lies. */
static void cut_group(AdmmPlan *plan, int index, const double *ends) {
  const starsolve_admm_group *group = &plan->graph->groups[index];
  const bool even = !group->costs && !group->starts;
  double total = 0, passed = 0;
  for (int factor = 0; !even && factor < group->count; factor++) total += cost_of(group, factor);
  for (int i = 0, first = 0; i < plan->part_count; i++) {
    int end = even || ends[i] >= 1 ? (int)(fmin(ends[i], 1) * group->count + 0.5) : first;
    while (!even && end < group->count && passed + cost_of(group, end) / 2 < ends[i] * total)
      passed += cost_of(group, end++);
    if (end == first) continue;
    AdmmBlock *block = &plan->parts[i].block;
    block->slices[block->slice_count++] = (AdmmSlice){.kernels = block->gpu ? group->kind->cuda : group->kind->cpu,
                                                      .group = index,
                                                      .first = first,
                                                      .first_edge = group_edge(group, first),
                                                      .edges = group_edge(group, end) - group_edge(group, first),
                                                      .shape.count = end - first};
    first = end;
  }
}

static starsolve_code cut_groups(AdmmPlan *plan, int cards, const double *shares, double on_cards,
                                 starsolve_error *error) {
  for (Part *part = plan->parts; part < plan->parts + plan->part_count; part++) {
    part->block.slices = arena_allocate(&plan->memory, plan->graph->group_count, sizeof(AdmmSlice));
    if (!part->block.slices) return OUT_OF_MEMORY(error);
  }
  for (int index = 0; index < plan->graph->group_count; index++) {
    const bool suits = suits_gpu(plan, &plan->graph->groups[index]);
    const double first = suits ? on_cards : 0;
    double ends[ADMM_MAX_BLOCKS], end = 0;
    for (int i = 0; i < cards; i++) ends[i] = end += suits ? shares[i] : 0;
    if (cards) ends[cards - 1] = first;
    for (int i = cards; i < plan->part_count; i++)
      ends[i] = i + 1 == plan->part_count ? 1 : first + (1 - first) * (i + 1 - cards) / (plan->part_count - cards);
    cut_group(plan, index, ends);
  }
  int kept = 0;
  for (int i = 0; i < plan->part_count; i++)
    if (plan->parts[i].block.slice_count || (!kept && i + 1 == plan->part_count)) plan->parts[kept++] = plan->parts[i];
  plan->part_count = kept;
  return STARSOLVE_OK;
}

starsolve_code admm_plan_cut(AdmmPlan *plan, starsolve_error *error) {
  const int cores = (int)starpu_cpu_worker_get_count();
  plan->parts = arena_allocate(
      &plan->memory, STARPU_MIN(STARPU_MAXNODES + 1 + BLOCKS_FOR_A_CORE * cores, ADMM_MAX_BLOCKS), sizeof(Part));
  if (!plan->parts) return OUT_OF_MEMORY(error);
  Cards cards = {0};
  if (admm_plan_wants_gpus(plan) || (!cores && plan->options->gpu_share != 0)) TRY(find_cards(plan, &cards, error));
  if (!cards.count && plan->options->gpu_share > 0) return BAD_INPUT(error, "GPUs have a share, and none is usable");
  double shares[STARPU_MAXNODES], cpu_edges = 0;
  const double on_cards = share_among_cards(plan, &cards, shares);
  for (const starsolve_admm_group *g = plan->graph->groups; g < plan->graph->groups + plan->graph->group_count; g++)
    cpu_edges += group_edges(g) * (suits_gpu(plan, g) ? 1 - on_cards : 1);

  const int runs = STARPU_MIN(cores, plan->options->restarts);
  const bool apart = !cards.count && runs > 1 && cpu_edges * runs <= RESTART_EDGES;
  plan->runs = apart ? runs : 1;
  const int cpu_blocks = count_cpu_blocks(cpu_edges, cores / plan->runs, ADMM_MAX_BLOCKS - cards.count);
  plan->part_count = cards.count + cpu_blocks;
  return cut_groups(plan, cards.count, shares, on_cards, error);
}
