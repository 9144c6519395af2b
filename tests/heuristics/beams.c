/* Beam search by itself, since iterated greedy would hide its faults. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/random.h"
#include "kernels/flowshop/heuristics/planner.h"
#include "tests/heuristics/checks.h"

/* All jobs, ranked almost only by the bound. */
static void plain_course(const Shop *shop, uint32_t width, uint32_t most, Course *course) {
  *course = (Course){.width = width, .levels = shop->jobs, .limit = {most, 1, shop->jobs}};
  course->guide.mean_time = 1 + (float)shop->work[0] / (float)shop->jobs;
  course->guide.traits[TRAIT_WORK] = 1;
  course->guide.traits[TRAIT_BOUND] = 2;
  memcpy(course->root[FRONT], shop->head, sizeof shop->head);
  memcpy(course->root[BACK], shop->tail, sizeof shop->tail);
  memcpy(course->root[WORK], shop->work, sizeof shop->work);
  for (int job = 0; job < shop->jobs; job++) {
    course->jobs[job / 32] |= 1U << job % 32;
    course->twin[job] = (uint16_t)job;
  }
}

static void require_success(Fault fault) { require(!fault, "%s", fault); }

/* Returns the makespan, and whether the first limit held throughout. */
static int64_t run_beam(const BeamKernel *kernel, const void *device, const Trial *trial, uint32_t width, int64_t most,
                        bool *strict) {
  static Course course;
  void *beam = NULL;
  uint32_t room = 0;
  require_success(kernel->open(trial->shop, device, &beam));
  require(beam != NULL, "no memory");
  require_success(kernel->reserve(beam, width, &room));
  require(room >= width, "room for %u nodes, not %u", room, width);
  plain_course(trial->shop, width, (uint32_t)most, &course);
  require_success(kernel->begin(beam, &course));
  Outcome outcome = {0};
  for (bool ended = false; !ended;) require_success(kernel->advance(beam, &outcome, &ended));
  kernel->close(beam);
  int order[MAX_JOBS], front = 0, back = course.levels;
  for (int level = 0; level < course.levels; level++)
    order[outcome.moves[level] % 2 == FRONT ? front++ : --back] = outcome.moves[level] / 2;
  *strict = outcome.strict_levels == course.levels;
  return trial_makespan(trial, order);
}

/* A beam that drops nothing is an exact search. */
void check_full_beams(const BeamKernel *kernel, const void *device, int shops) {
  enum { ALL_ORDERS = 5040 };
  uint64_t seed = 3;
  for (int i = 0; i < shops; i++) {
    Trial trial;
    const TimesKind kind = (TimesKind)(i % TIMES_KINDS);
    trial_open(&trial, 1 + random_below(&seed, 7), 1 + random_below(&seed, i % 3 ? 6 : 40), kind, &seed);
    const int64_t optimum = brute_force(&trial.instance).makespan;
    /* Bounds are rounded where a job outgrows 16 bits. */
    const int64_t error = trial.shop->longest_job > UINT16_MAX ? optimum / 200 : 0;
    const int64_t limits[] = {INT32_MAX, optimum + error, optimum - error - 1, 0};
    for (size_t at = 0; at < sizeof limits / sizeof limits[0] && limits[at] >= 0; at++) {
      bool strict = false;
      const int64_t cost = run_beam(kernel, device, &trial, ALL_ORDERS, limits[at], &strict);
      require(strict == (limits[at] >= optimum), "shop %d: the limit %" PRId64 " was misjudged", i, limits[at]);
      require(!strict || cost <= optimum + error, "shop %d: %" PRId64 " for %" PRId64, i, cost, optimum);
    }
    trial_close(&trial);
  }
}

/* Where most children are dropped, the right ones must stay: a wide beam beats a narrow one by a clear margin. */
void check_narrow_beams(const BeamKernel *kernel, const void *device, uint32_t width) {
  uint64_t seed = 4;
  int64_t narrow = 0, wide = 0;
  for (int i = 0; i < 6; i++) {
    Trial trial;
    bool strict = false;
    trial_open(&trial, 20 + 3 * i, 9 + i, TIMES_UNIFORM, &seed);
    narrow += run_beam(kernel, device, &trial, 32, INT32_MAX, &strict);
    wide += run_beam(kernel, device, &trial, width, INT32_MAX, &strict);
    trial_close(&trial);
  }
  require(wide < narrow - narrow / 100, "makespans sum to %" PRId64 " when wide, %" PRId64 " when narrow", wide,
          narrow);
}

/* The planner keeps one run's scope until it ends, which shows when it has. */
static void plan_runs(Planner *planner, Trial *trial, Record *record, int runs) {
  const Attempt attempt = trial_attempt(trial);
  record_begin(record, &attempt);
  Scope current = SCOPE_WINDOW;
  while (runs >= 0) {
    Scope scope = current == SCOPE_WHOLE ? SCOPE_WINDOW : SCOPE_WHOLE;
    bool stalled = false;
    require_success(planner_advance(planner, record, &scope, &stalled));
    require(!stalled, "no memory");
    runs -= scope != current;
    current = scope;
  }
  record->attempt = NULL;
}

/* Whole runs and windows, with twins and with sets of several words, must improve on the jobs' own order. */
void check_planned_beams(const BeamKernel *kernel, const void *device, int runs) {
  uint64_t seed = 5;
  for (int kind = 0; kind < TIMES_KINDS; kind++) {
    Trial trial;
    trial_open(&trial, kind == TIMES_SPARSE ? 540 : 31 + 11 * kind, 3 + 5 * kind % 19, (TimesKind)kind, &seed);
    for (int job = 0; job < trial.shop->jobs; job++) trial.order[job] = job;
    const int64_t start = trial.cost = trial_makespan(&trial, trial.order);
    Record record = {.cost = INT64_MAX, .jobs = trial.shop->jobs};
    Planner *planner = NULL;
    require_success(planner_open(trial.shop, kernel, device, seed, &planner));
    require(planner != NULL, "no memory");
    plan_runs(planner, &trial, &record, runs);
    require(trial.cost < start, "times of kind %d: no run beat %" PRId64, kind, start);
    require(trial_makespan(&trial, record.order) == trial.cost, "the record's order has another cost");
    planner_close(planner);
    trial_close(&trial);
  }
}
