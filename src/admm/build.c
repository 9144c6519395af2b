/* Two tasks for each block: one finds the variables that it touches, and one fills its fixed buffer. */
#include <stdlib.h>
#include <string.h>

#include "admm/plan.h"
#include "runtime/memory.h"

enum {
  ALIGNMENT = 256,
  EXCHANGE_SUMS = 20000, /* for a task that updates shared variables */
  GPU_SUMS = 1 << 19,    /* in all the copies, which must stay in the GPU's cache */
  MOST_COPIES = 256
};

typedef struct {
  uint64_t *used; /* a bit for each variable of the graph */
  starsolve_code code;
  starsolve_error error;
} Survey;

typedef struct {
  AdmmPlan *plan;
  Survey *surveys;
  int words;
  uint64_t *shared;
} Builder;

static int widest_factor(const starsolve_admm_group *group, const AdmmSlice *slice) {
  int widest = group_arity(group);
  for (int i = slice->first; group->starts && i < slice->first + slice->shape.count; i++)
    widest = STARPU_MAX(widest, group->starts[i + 1] - group->starts[i]);
  return widest;
}

/* A tile has whole factors, and passes ADMM_TILE edges only with a single one. `tiles` may be NULL. */
static void cut_tiles(const starsolve_admm_group *group, AdmmSlice *slice, int *tiles) {
  AdmmSweep *shape = &slice->shape;
  const int last = slice->first + shape->count;
  shape->tile_count = 0;
  for (int begin = slice->first, end = 0; begin < last; begin = end) {
    end = begin + (group->starts ? 1 : STARPU_MIN(STARPU_MAX(ADMM_TILE / shape->arity, 1), last - begin));
    while (end < last && group_edge(group, end + 1) - group_edge(group, begin) <= ADMM_TILE) end++;
    shape->widest_tile = STARPU_MAX(shape->widest_tile, group_edge(group, end) - group_edge(group, begin));
    if (tiles) tiles[shape->tile_count] = begin - slice->first;
    shape->tile_count++;
  }
  if (tiles) tiles[shape->tile_count] = shape->count;
}

static void survey(AdmmJob *job, void *const *buffers, void *stream) {
  (void)buffers;
  (void)stream;
  const Builder *b = job->owner;
  AdmmBlock *block = &b->plan->parts[job->index].block;
  Survey *s = &b->surveys[job->index];
  for (AdmmSlice *slice = block->slices; slice < block->slices + block->slice_count && !s->code; slice++) {
    const starsolve_admm_group *group = &b->plan->graph->groups[slice->group];
    s->code = admm_check_slice(b->plan->graph, slice, s->used, &s->error);
    slice->weighted = group->weights;
    slice->shape.arity = group_arity(group);
    slice->shape.parameter_stride = group->same_parameters ? 0 : group->kind->parameters;
    slice->shape.same_coefficients = group->same_coefficients || !group->kind->coefficients;
    slice->shape.same_weights = group->same_weights;
    slice->shape.widest = widest_factor(group, slice);
    if (block->gpu) cut_tiles(group, slice, NULL);
  }
}

static starsolve_code find_shared(Builder *b, starsolve_error *error) {
  AdmmPlan *plan = b->plan;
  int count = 0;
  int64_t sums = 0;
  for (int word = 0; word < b->words; word++) {
    uint64_t seen = 0;
    for (int i = 0; i < plan->part_count; i++) {
      b->shared[word] |= seen & b->surveys[i].used[word];
      seen |= b->surveys[i].used[word];
    }
    count += __builtin_popcountll(b->shared[word]);
    for (int i = 0; i < plan->part_count; i++) {
      const uint64_t used = b->surveys[i].used[word];
      plan->parts[i].block.variables += __builtin_popcountll(used);
      plan->parts[i].block.shared += __builtin_popcountll(used & b->shared[word]);
    }
  }
  plan->shared = arena_allocate(&plan->memory, count, sizeof *plan->shared);
  if (!plan->shared) return OUT_OF_MEMORY(error);
  for (int word = 0, i = 0; word < b->words; word++)
    for (uint64_t set = b->shared[word]; set; set &= set - 1) plan->shared[i++] = 64 * word + __builtin_ctzll(set);
  for (int i = 0; i < plan->part_count; i++) sums += plan->parts[i].block.shared;
  const int most = STARPU_MIN(STARPU_MAX((int)starpu_cpu_worker_get_count(), 1), ADMM_MAX_EXCHANGES);
  plan->exchanges = count ? (int)STARPU_MIN((int64_t)sqrt((double)sums / EXCHANGE_SUMS) + 1, (int64_t)most) : 0;
  for (int i = 1; i <= plan->exchanges; i++) plan->cuts[i] = (int)((int64_t)count * i / plan->exchanges);
  return STARSOLVE_OK;
}

static size_t reserve(size_t *end, size_t count, size_t size) {
  const size_t offset = *end;
  *end += (count * size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  return offset;
}

/* One of a group's arrays of numbers, as far as a slice needs it. */
typedef struct {
  const double *numbers;
  size_t count, *offset;
} Stretch;
enum { STRETCHES = 4 };

static Stretch stretch(const double *numbers, bool same, size_t one, size_t first, size_t all, size_t *offset) {
  if (!numbers || !one) return (Stretch){NULL, 0, offset};
  return same ? (Stretch){numbers, one, offset} : (Stretch){numbers + first, all, offset};
}

static void list_stretches(const starsolve_admm_group *g, AdmmSlice *slice, Stretch *list) {
  const size_t each = (size_t)g->kind->parameters, widest = (size_t)slice->shape.widest;
  const size_t edge = (size_t)slice->first_edge, edges = (size_t)slice->edges;
  list[0] = stretch(g->parameters, g->same_parameters, each, each * (size_t)slice->first,
                    each * (size_t)slice->shape.count, &slice->parameters);
  list[1] = stretch(g->coefficients, g->same_coefficients, g->kind->coefficients ? widest : 0, edge, edges,
                    &slice->coefficients);
  list[2] = stretch(g->weights, g->same_weights, widest, edge, edges, &slice->weights);
  list[3] = stretch(g->shared, true, g->shared_count, 0, 0, &slice->shared);
}

static void lay_out(const AdmmPlan *plan, AdmmBlock *block) {
  size_t *fixed = &block->bytes[ADMM_FIXED], *edges = &block->bytes[ADMM_EDGES];
  block->names = reserve(fixed, (size_t)block->variables, sizeof(int));
  block->totals = reserve(fixed, (size_t)block->variables, sizeof(double));
  block->places = reserve(fixed, (size_t)block->shared, sizeof(int));
  int64_t all_edges = 0;
  for (AdmmSlice *slice = block->slices; slice < block->slices + block->slice_count; slice++) {
    const AdmmSweep *shape = &slice->shape;
    const size_t count = (size_t)slice->edges;
    Stretch stretches[STRETCHES];
    list_stretches(&plan->graph->groups[slice->group], slice, stretches);
    for (int i = 0; i < STRETCHES; i++) *stretches[i].offset = reserve(fixed, stretches[i].count, sizeof(double));
    slice->starts = reserve(fixed, shape->arity ? 0 : (size_t)shape->count + 1, sizeof(int));
    slice->variable = reserve(fixed, count, sizeof(int));
    slice->tiles = reserve(fixed, block->gpu ? (size_t)shape->tile_count + 1 : 0, sizeof(int));
    slice->messages = reserve(edges, count, sizeof(double));
    slice->anchors = reserve(edges, plan->options->method == STARSOLVE_ADMM_ACCELERATED ? count : 0, sizeof(double));
    slice->scratch = reserve(edges, shape->widest_tile > ADMM_WIDEST_TILE ? count : admm_batch_room(shape),
                             ADMM_SCRATCH * sizeof(double));
    all_edges += slice->edges;
  }
  /* Copies pay only where each has many edges for a variable. */
  const int64_t copies = STARPU_MIN(all_edges / 64, (int64_t)GPU_SUMS) / STARPU_MAX(block->variables, 1);
  block->copies = block->gpu ? (int)STARPU_MIN(STARPU_MAX(copies, (int64_t)1), (int64_t)MOST_COPIES) : 1;
  block->exchanges = plan->exchanges;
  block->bytes[ADMM_VARIABLES] = admm_ledger_bytes(block);
  block->bytes[ADMM_EXPORTS] = 2 * (size_t)block->shared * sizeof(double);
}

/* Fills `local` with the block's number for each variable that it touches. */
static void number_variables(const Builder *b, Part *part, const uint64_t *used, int *local) {
  const AdmmPlan *plan = b->plan;
  AdmmBlock *block = &part->block;
  int *names = (int *)part_array(part, block->names), *places = (int *)part_array(part, block->places);
  int next[2] = {block->shared, 0};
  for (int word = 0; word < b->words; word++)
    for (uint64_t set = used[word]; set; set &= set - 1) {
      const int bit = __builtin_ctzll(set), i = next[b->shared[word] >> bit & 1]++;
      names[i] = 64 * word + bit;
      local[names[i]] = i;
    }
  for (int exchange = 0, i = 0; exchange < plan->exchanges; exchange++) {
    for (int rank = plan->cuts[exchange]; rank < plan->cuts[exchange + 1] && i < block->shared; rank++)
      if (plan->shared[rank] == names[i]) places[i++] = rank - plan->cuts[exchange];
    block->cuts[exchange + 1] = i;
  }
}

static void fill_slice(const starsolve_admm_group *group, Part *part, AdmmSlice *slice, const int *local) {
  Stretch stretches[STRETCHES];
  list_stretches(group, slice, stretches);
  for (const Stretch *s = stretches; s < stretches + STRETCHES; s++)
    if (s->count) memcpy((void *)part_array(part, *s->offset), s->numbers, s->count * sizeof(double));
  int *starts = (int *)part_array(part, slice->starts), *variable = (int *)part_array(part, slice->variable);
  for (int i = 0; group->starts && i <= slice->shape.count; i++)
    starts[i] = group->starts[slice->first + i] - slice->first_edge;
  if (part->block.gpu) cut_tiles(group, slice, (int *)part_array(part, slice->tiles));
  double *totals = (double *)part_array(part, part->block.totals);
  const double *weights = stretches[2].numbers;
  const int *names = group->variables + slice->first_edge, edges = slice->edges, period = (int)stretches[2].count;
  for (int edge = 0, place = 0; edge < edges; edge++, place = place + 1 == period ? 0 : place + 1) {
    variable[edge] = local[names[edge]];
    totals[variable[edge]] += weights ? weights[place] : 1;
  }
}

static void fill(AdmmJob *job, void *const *buffers, void *stream) {
  (void)buffers;
  (void)stream;
  const Builder *b = job->owner;
  Part *part = &b->plan->parts[job->index];
  AdmmBlock *block = &part->block;
  int *local = malloc((size_t)b->plan->graph->variables * sizeof *local);
  if (local && admm_buffer_allocate(&part->fixed, block->bytes[ADMM_FIXED])) {
    number_variables(b, part, b->surveys[job->index].used, local);
    memset((void *)part_array(part, block->totals), 0, (size_t)block->variables * sizeof(double));
    for (AdmmSlice *slice = block->slices; slice < block->slices + block->slice_count; slice++)
      fill_slice(&b->plan->graph->groups[slice->group], part, slice, local);
  } else {
    job->fault = "out of memory";
  }
  free(local);
}

static starsolve_code for_each_block(Builder *b, void (*work)(AdmmJob *, void *const *, void *),
                                     starsolve_error *error) {
  AdmmJob jobs[ADMM_MAX_BLOCKS];
  const int count = b->plan->part_count;
  for (int i = 0; i < count; i++) jobs[i] = (AdmmJob){.work = work, .owner = b, .index = i};
  if (count == 1) work(jobs, NULL, NULL); /* waiting for a task can take longer than a small solve */
  const AdmmFault fault = count == 1 ? jobs->fault : admm_run_all(ADMM_TASK_BUILD, jobs, count, NULL);
  return fault ? FAILURE(error, "%s", fault) : STARSOLVE_OK;
}

static starsolve_code build(Builder *b, Arena **memory, starsolve_error *error) {
  AdmmPlan *plan = b->plan;
  b->surveys = arena_allocate(memory, plan->part_count, sizeof *b->surveys);
  b->shared = arena_allocate(memory, b->words, sizeof *b->shared);
  if (!b->surveys || !b->shared) return OUT_OF_MEMORY(error);
  for (int i = 0; i < plan->part_count; i++) {
    b->surveys[i].used = arena_allocate(memory, b->words, sizeof(uint64_t));
    if (!b->surveys[i].used) return OUT_OF_MEMORY(error);
  }
  TRY(for_each_block(b, survey, error));
  for (const Survey *s = b->surveys; s < b->surveys + plan->part_count; s++)
    if (s->code) return BAD_INPUT(error, "%s", s->error.message);
  TRY(find_shared(b, error));
  for (Part *part = plan->parts; part < plan->parts + plan->part_count; part++) {
    lay_out(plan, &part->block);
    for (int i = 0; i < ADMM_BUFFERS; i++)
      plan->bytes += part->block.bytes[i] * (i == ADMM_FIXED ? 1 : (size_t)plan->runs);
  }
  TRY(memory_check((double)plan->bytes, error, "the graph"));
  TRY(for_each_block(b, fill, error));
  for (Part *part = plan->parts; part < plan->parts + plan->part_count; part++)
    admm_buffer_register(&part->fixed, part->block.bytes[ADMM_FIXED]);
  return STARSOLVE_OK;
}

starsolve_code admm_plan_build(AdmmPlan *plan, starsolve_error *error) {
  Builder builder = {.plan = plan, .words = plan->graph->variables / 64 + 1};
  Arena *memory = NULL;
  const starsolve_code code = build(&builder, &memory, error);
  arena_free(&memory);
  return code;
}

void admm_plan_free(AdmmPlan *plan) {
  for (int i = 0; i < plan->part_count; i++) admm_buffer_free(&plan->parts[i].fixed);
  arena_free(&plan->memory);
}
