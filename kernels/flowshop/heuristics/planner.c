#include "kernels/flowshop/heuristics/planner.h"

#include <stdlib.h>

#include "kernels/flowshop/heuristics/breeder.h"
#include "kernels/flowshop/heuristics/place.h"

enum {
  RUNS_AT_WIDEST = 16, /* then the width and the guides start afresh, in case they have settled badly */
  SHORTEST_WINDOW = 15,
  WINDOW_NARROWING = 4
};

struct Planner {
  const Shop *shop;
  const BeamKernel *kernel;
  void *beam;
  uint64_t random;
  float unevenness[MAX_JOBS], slope[MAX_JOBS];
  uint16_t kind[MAX_JOBS]; /* the first job with the same times */
  Breeder breeder;
  double width;
  int widest_runs;
  /* The current run reorders course.levels jobs of `order`, from `first` on. */
  bool running;
  Scope scope;
  int first, order[MAX_JOBS];
  Course course;
  Outcome outcome;
};

static void describe_jobs(Planner *planner) {
  const Shop *shop = planner->shop;
  const int n = shop->jobs, m = shop->machines;
  double total = 0;
  for (int job = 0; job < n; job++) {
    const uint32_t *times = shop->times + job * m;
    double sum = 0, squares = 0, moment = 0;
    for (int k = 0; k < m; k++) {
      sum += times[k];
      squares += (double)times[k] * times[k];
      moment += times[k] * (k - (m - 1) / 2.0);
    }
    planner->unevenness[job] = (float)(sqrt(fmax(0, squares * m - sum * sum)) / m);
    planner->slope[job] = (float)(4 * moment / m / m);
    total += sum;
    int kind = 0;
    while (kind < job && (planner->unevenness[kind] != planner->unevenness[job] ||
                          memcmp(shop->times + kind * m, times, (size_t)m * sizeof *times) != 0))
      kind++;
    planner->kind[job] = (uint16_t)kind;
  }
  planner->course.guide.mean_time = (float)fmax(total / n / m, 0.1);
}

void planner_close(Planner *planner) {
  if (!planner) return;
  planner->kernel->close(planner->beam);
  free(planner);
}

Fault planner_open(const Shop *shop, const BeamKernel *kernel, const void *device, uint64_t seed, Planner **opened) {
  Planner *planner = *opened = calloc(1, sizeof *planner);
  if (!planner) return NULL;
  planner->shop = shop;
  planner->kernel = kernel;
  planner->random = seed;
  planner->width = kernel->first_width;
  describe_jobs(planner);
  const Fault fault = kernel->open(shop, device, &planner->beam);
  if (!fault && planner->beam) return NULL;
  planner_close(planner);
  *opened = NULL;
  return fault;
}

/* Lengths are even on a logarithmic scale. A window that would overhang moves to the end, where a change in the
 * order matters most. */
static void choose_window(Planner *planner) {
  const int n = planner->shop->jobs;
  const double shortest = n < SHORTEST_WINDOW ? n : SHORTEST_WINDOW;
  const int length = (int)(shortest * pow(fmax(1, 0.8 * n / shortest), random_fraction(&planner->random)));
  const int first = random_below(&planner->random, n + 1) - length / 2;
  planner->first = first < 0 ? 0 : first;
  if (first > n - length) planner->first = n - length;
  planner->course.levels = length;
}

static void lay_out_root(Planner *planner) {
  const Shop *shop = planner->shop;
  Course *course = &planner->course;
  memcpy(course->root[FRONT], shop->head, sizeof shop->head);
  memcpy(course->root[BACK], shop->tail, sizeof shop->tail);
  memcpy(course->root[WORK], shop->work, sizeof shop->work);
  for (int i = 0; i < planner->first; i++)
    place_job(shop, planner->order[i], FRONT, course->root[FRONT], course->root[WORK]);
  for (int i = shop->jobs - 1; i >= planner->first + course->levels; i--)
    place_job(shop, planner->order[i], BACK, course->root[BACK], course->root[WORK]);
}

static void list_jobs(Planner *planner) {
  Course *course = &planner->course;
  const float *traits = course->guide.traits;
  const int *jobs = planner->order + planner->first;
  uint16_t last_of_kind[MAX_JOBS];
  memset(course->jobs, 0, sizeof course->jobs);
  for (int i = course->levels - 1; i >= 0; i--) last_of_kind[planner->kind[jobs[i]]] = (uint16_t)jobs[i];
  for (int i = 0; i < course->levels; i++) {
    const int job = jobs[i];
    const float uneven = traits[TRAIT_UNEVEN] * planner->unevenness[job],
                slope = traits[TRAIT_SLOPE] * planner->slope[job];
    course->jobs[job / 32] |= 1U << job % 32;
    course->prices[FRONT][job] = -uneven - slope;
    course->prices[BACK][job] = -uneven + slope;
    course->twin[job] = last_of_kind[planner->kind[job]];
    last_of_kind[planner->kind[job]] = (uint16_t)job;
  }
}

static Fault begin_run(Planner *planner, const Record *record, Scope scope) {
  Course *course = &planner->course;
  const double narrowest = planner->kernel->first_width;
  const uint32_t width = (uint32_t)fmax(narrowest, planner->width / (scope == SCOPE_WINDOW ? WINDOW_NARROWING : 1));
  uint32_t room = 0;
  const Fault fault = planner->kernel->reserve(planner->beam, width, &room);
  if (fault || !room) return fault;
  course->width = width < room ? width : room;
  planner->running = true;
  planner->scope = scope;
  memcpy(planner->order, record->order, (size_t)record->jobs * sizeof *record->order);
  planner->first = 0;
  course->levels = record->jobs;
  if (scope == SCOPE_WINDOW) choose_window(planner);
  breeder_propose(&planner->breeder, &planner->random, course->guide.traits);
  lay_out_root(planner);
  list_jobs(planner);
  course->limit.most = record->cost > 0 ? (uint32_t)record->cost - 1 : 0;
  course->limit.relief = 1 + (uint32_t)(course->guide.mean_time / 32);
  course->limit.strict_levels = course->levels;
  return planner->kernel->begin(planner->beam, course);
}

static uint32_t makespan(const Shop *shop, const int *order) {
  uint32_t front[MAX_MACHINES] = {0}, work[MAX_MACHINES];
  memcpy(work, shop->work, sizeof work);
  for (int i = 0; i < shop->jobs; i++) place_job(shop, order[i], FRONT, front, work);
  return front[shop->machines - 1];
}

/* With few jobs width pays most; with many, a better guide does. */
static void widen(Planner *planner) {
  const int runs_per_doubling = planner->shop->jobs <= 64 ? 3 : 8;
  if (planner->course.width == (uint32_t)planner->width) {
    planner->width *= exp2(1.0 / runs_per_doubling);
  } else if (++planner->widest_runs == RUNS_AT_WIDEST) {
    planner->width = planner->kernel->first_width;
    planner->widest_runs = planner->breeder.count = 0;
  }
}

static void end_run(Planner *planner, Record *record) {
  const Course *course = &planner->course;
  int *front = planner->order + planner->first, *back = front + course->levels;
  for (int level = 0; level < course->levels; level++) {
    const Move move = planner->outcome.moves[level];
    *(move % 2 == FRONT ? front++ : --back) = move / 2;
  }
  const uint32_t cost = makespan(planner->shop, planner->order);
  record_offer(record, planner->order, cost, planner->scope == SCOPE_WHOLE ? "beam" : "window");
  if (planner->scope != SCOPE_WHOLE) return;
  /* Of two guides with one makespan, the better kept under the limit for longer. */
  const double strict_share = (double)planner->outcome.strict_levels / course->levels;
  breeder_learn(&planner->breeder, course->guide.traits, cost - strict_share);
  widen(planner);
}

Fault planner_advance(Planner *planner, Record *record, Scope *scope, bool *stalled) {
  Fault fault = planner->running ? NULL : begin_run(planner, record, *scope);
  *stalled = !planner->running;
  if (fault || *stalled) return fault;
  *scope = planner->scope;
  bool ended = false;
  fault = planner->kernel->advance(planner->beam, &planner->outcome, &ended);
  if (fault || !ended) return fault;
  planner->running = false;
  end_run(planner, record);
  return NULL;
}
