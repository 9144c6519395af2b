/* Moves a point between the graph's numbering and the blocks', and among the blocks. */
#include <stdlib.h>
#include <string.h>

#include "admm/run.h"
#include "base/random.h"

bool point_allocate(const AdmmPlan *plan, starsolve_admm_point *point) {
  const bool duals = plan->options->keep_duals;
  *point = (starsolve_admm_point){.values = calloc((size_t)plan->graph->variables, sizeof(double)),
                                  .duals = duals ? calloc((size_t)plan->facts.edges + 1, sizeof(double)) : NULL};
  return point->values && (point->duals || !duals);
}

void point_free(starsolve_admm_point *point) {
  free(point->values);
  free(point->duals);
  *point = (starsolve_admm_point){0};
}

static void choose_start(Run *run) {
  const starsolve_admm_options *o = run->plan->options;
  uint64_t stream = o->seed;
  uint64_t seed = random_next(&stream) + (uint64_t)run->restart;
  stream = seed = random_next(&seed);
  for (int i = 0; i < run->plan->graph->variables; i++)
    run->point.values[i] =
        (o->values ? o->values[i] : 0) + (o->spread != 0 ? o->spread * (2 * random_fraction(&stream) - 1) : 0);
  if (o->draw) o->draw(run->restart, ~seed, run->point.values, o->user);
}

/* Converts between the edges' messages and the subgradients, which are -rho * weight * u. One array is NULL. */
static void move_duals(const Run *run, const Part *part, void *const *buffers, const double *in, double *out) {
  const AdmmStep *step = &run->control.step;
  const AdmmBlock *block = &part->block;
  const AdmmLedger ledger = admm_ledger(block, buffers[ADMM_VARIABLES]);
  size_t group_start = 0;
  int group = 0;
  for (const AdmmSlice *slice = block->slices; slice < block->slices + block->slice_count; slice++) {
    while (group < slice->group) group_start += (size_t)group_edges(&run->plan->graph->groups[group++]);
    AdmmSweep s = admm_sweep(slice, part->fixed.memory, buffers[ADMM_EDGES]);
    s.step = *step;
    s.step.fresh |= in != NULL;
    s.values = ledger.values;
    s.totals = ledger.totals;
    for (int edge = 0, place = 0; edge < slice->edges; edge++, place = place + 1 == s.arity ? 0 : place + 1) {
      const size_t i = group_start + (size_t)slice->first_edge + (size_t)edge;
      const AdmmEdge e = admm_read(&s, ADMM_MEASURE, edge, place);
      if (in)
        s.messages[edge] = step->dual_step * e.z - in[i] / (step->rho * e.weight);
      else
        out[i] = -step->rho * e.weight * e.u;
    }
  }
}

void point_load(Run *run, void *const *buffers) {
  const AdmmPlan *plan = run->plan;
  double *const *exchanges = (double *const *)buffers + ADMM_BUFFERS * plan->part_count;
  choose_start(run);
  for (int e = 0; e < plan->exchanges; e++)
    for (int rank = plan->cuts[e]; rank < plan->cuts[e + 1]; rank++) {
      double *entry = exchanges[e] + 2 * (size_t)(rank - plan->cuts[e]);
      entry[0] = run->point.values[plan->shared[rank]];
      entry[1] = 0;
    }
  for (const Part *part = plan->parts; part < plan->parts + plan->part_count; part++, buffers += ADMM_BUFFERS) {
    const AdmmBlock *block = &part->block;
    const AdmmLedger ledger = admm_ledger(block, memset(buffers[ADMM_VARIABLES], 0, block->bytes[ADMM_VARIABLES]));
    const int *names = part_array(part, block->names), *places = part_array(part, block->places);
    memcpy(ledger.totals, part_array(part, block->totals), (size_t)block->variables * sizeof(double));
    for (int i = 0; i < block->variables; i++) ledger.values[i] = run->point.values[names[i]];
    for (int e = 0; e < plan->exchanges; e++)
      for (int i = block->cuts[e]; i < block->cuts[e + 1]; i++)
        exchanges[e][2 * (size_t)places[i] + 1] += ledger.totals[i];
    if (plan->options->duals) move_duals(run, part, buffers, plan->options->duals, NULL);
  }
}

/* A run ends on a measurement, so every block has imported the last values. */
void point_save(Run *run, void *const *buffers) {
  const AdmmPlan *plan = run->plan;
  run->point.rho = run->control.step.rho;
  for (const Part *part = plan->parts; part < plan->parts + plan->part_count; part++, buffers += ADMM_BUFFERS) {
    const AdmmLedger ledger = admm_ledger(&part->block, buffers[ADMM_VARIABLES]);
    const int *names = part_array(part, part->block.names);
    for (int i = 0; i < ledger.count; i++) run->point.values[names[i]] = ledger.values[i];
    if (run->point.duals) move_duals(run, part, buffers, NULL, run->point.duals);
  }
}

void point_exchange(Run *run, int exchange, void *const *buffers, double *figures) {
  const AdmmPlan *plan = run->plan;
  const AdmmStep step = run->control.step;
  const size_t first = (size_t)plan->cuts[exchange], count = (size_t)plan->cuts[exchange + 1] - first;
  double *sums = memset(run->sums + 2 * first, 0, 2 * count * sizeof *sums), *entries = buffers[plan->part_count];
  for (int p = 0; p < plan->part_count; p++) {
    const AdmmBlock *block = &plan->parts[p].block;
    const int *places = part_array(&plan->parts[p], block->places);
    const int begin = block->cuts[exchange], end = block->cuts[exchange + 1];
    const double *exports = buffers[p], *seconds = exports + block->shared;
    for (int i = begin; i < end; i++) sums[places[i]] += exports[i];
    for (int i = begin; admm_has_seconds(&step) && i < end; i++) sums[count + (size_t)places[i]] += seconds[i];
  }
  for (size_t i = 0; i < count; i++)
    admm_settle(&step, &entries[2 * i], &entries[2 * i + 1], &run->anchors[first + i], sums[i], sums[count + i],
                figures);
}
