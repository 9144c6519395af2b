/* News passes through a segment in one iteration, and from one to the next only slowly. So a segment is at least as
 * long as the regulator's memory, and a short horizon is a single one. */
#include "mpc/horizon.h"

#include <string.h>

#include "admm/kind.h"
#include "mpc/operators.h"
#include "mpc/riccati.h"
#include "runtime/memory.h"

enum { LONGEST_WHOLE = 1000, SHORTEST_SEGMENT = 64 };

STARSOLVE_ADMM_DECLARE_KERNELS(mpc_stage);
STARSOLVE_ADMM_DECLARE_KERNELS(mpc_segment);
static const starsolve_admm_kind stage_kind = {.name = "stage", ADMM_KERNELS_OF(mpc_stage)};
static const starsolve_admm_kind segment_kind = {.name = "segment", ADMM_KERNELS_OF(mpc_segment)};

static void copy(double *to, const double *from, int count) { memcpy(to, from, (size_t)count * sizeof *to); }

static double *make_table(const Scaled *s, int steps, const double *weights, bool pinned, size_t size, Arena **memory) {
  const MpcProblem *q = &s->problem;
  const int n = q->states, m = q->inputs;
  const SegmentLayout at = segment_layout(n, m);
  double *table = arena_allocate(memory, 1, size * sizeof(double));
  Riccati r;
  if (!table || !riccati_start(&r, n, m, q->dynamics, weights + steps * q->width, memory)) return NULL;
  table[SEGMENT_STATES] = n;
  table[SEGMENT_INPUTS] = m;
  table[SEGMENT_PINNED] = pinned;
  table[SEGMENT_FIRST_WEIGHT] = weights[0];
  copy(table + at.dynamics, q->dynamics, n * q->width);
  copy(table + at.drift, s->drift, n);
  double *step = table + at.steps;
  for (int t = steps - 1; t >= 0 && !series_must_stop(s->series); t--, step += at.step_size) {
    segment_add(step + at.pull, -1, r.value, n, 1, s->drift, n, n);
    riccati_step(&r, weights + t * q->width);
    copy(step + at.root, r.root, m * m);
    copy(step + at.gain, r.gain, m * n);
  }
  if (!pinned) matrix_inverse_root(table + at.opening, (MatrixView){r.value, n, 1}, n, r.least_pivot);
  return table;
}

/* `count` segments of `steps` each, from the step `first`. */
static bool add_segments(const Scaled *s, Horizon *h, int first, int steps, int count, Arena **memory) {
  const MpcProblem *q = &s->problem;
  const int arity = steps * q->width + q->states;
  const SegmentLayout at = segment_layout(q->states, q->inputs);
  const size_t size = (size_t)at.steps + (size_t)steps * (size_t)at.step_size;
  if (!count) return true;
  int *variables = arena_allocate(memory, count * arity, sizeof(int));
  double *weights = arena_allocate(memory, arity, sizeof(double));
  if (!variables || !weights) return false;
  for (int i = 0; i < count; i++)
    for (int j = 0; j < arity; j++) variables[i * arity + j] = (first + i * steps) * q->width + j;
  for (int t = 0; t < steps; t++) copy(weights + t * q->width, s->weights, q->width);
  copy(weights, s->joint_weights, q->states);
  copy(weights + steps * q->width, first + steps == q->horizon ? s->final_weights : s->joint_weights, q->states);
  double *table = make_table(s, steps, weights, first == 0, size, memory);
  if (!table) return false;
  if (first == 0) h->start = table + at.opening;
  h->groups[h->graph.group_count++] = (starsolve_admm_group){.kind = &segment_kind,
                                                             .count = count,
                                                             .arity = arity,
                                                             .variables = variables,
                                                             .weights = weights,
                                                             .same_weights = true,
                                                             .shared = table,
                                                             .shared_count = size};
  return true;
}

/* A factor for each of `count` steps from `first`, on its inputs and the states that they lead to. */
static bool add_stages(const Scaled *s, Horizon *h, int first, int count, Arena **memory) {
  const MpcProblem *q = &s->problem;
  int *variables = arena_allocate(memory, count * q->width, sizeof(int)), arity = 0;
  double *terms = arena_allocate(memory, q->width, 3 * sizeof(double));
  double *weights = arena_allocate(memory, q->width, sizeof(double));
  if (!variables || !terms || !weights) return false;
  for (int place = q->states; count && place < q->states + q->width; place++) {
    const int i = place % q->width;
    const bool last = i < q->states && first + 1 == q->horizon;
    const double cost = last ? q->final_costs[i] : q->costs[i];
    if (cost == 0 && isinf(q->lower[i]) && isinf(q->upper[i])) continue;
    copy(terms + 3 * arity, (const double[]){cost, q->lower[i], q->upper[i]}, 3);
    weights[arity] = last ? s->final_weights[i] : s->weights[i];
    variables[arity++] = first * q->width + place;
  }
  if (!arity) return true;
  for (int edge = arity; edge < count * arity; edge++) variables[edge] = variables[edge - arity] + q->width;
  h->groups[h->graph.group_count++] = (starsolve_admm_group){.kind = &stage_kind,
                                                             .count = count,
                                                             .arity = arity,
                                                             .variables = variables,
                                                             .weights = weights,
                                                             .same_weights = true,
                                                             .shared = terms,
                                                             .shared_count = 3 * (size_t)arity};
  return true;
}

starsolve_code horizon_make(const Scaled *s, Horizon *h, Arena **memory, starsolve_error *error) {
  const MpcProblem *q = &s->problem;
  const int length = q->horizon <= LONGEST_WHOLE ? q->horizon : (int)fmax(s->memory_steps, SHORTEST_SEGMENT);
  const int later = (q->horizon - 1) / length, opening = q->horizon - later * length;
  const double variables = (double)q->horizon * q->width + q->states;
  if (variables > 1e9) return BAD_INPUT(error, "the plan has %.3g variables; the limit is 1e9", variables);
  TRY(memory_check(170 * variables + 32. * length * segment_layout(q->states, q->inputs).step_size, error,
                   "this horizon"));
  *h = (Horizon){.graph = {(int)variables, 0, h->groups}};
  if (!add_segments(s, h, 0, opening, 1, memory) || !add_segments(s, h, opening, length, later, memory) ||
      !add_stages(s, h, 0, q->horizon - 1, memory) || !add_stages(s, h, q->horizon - 1, 1, memory))
    return OUT_OF_MEMORY(error);
  copy(h->start, q->start, q->states);
  return STARSOLVE_OK;
}
