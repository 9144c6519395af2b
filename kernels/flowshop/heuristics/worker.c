/* One core's heuristics. */
#include "kernels/flowshop/heuristics/greedy.h"
#include "kernels/lanes/variants.h"

typedef struct {
  Tables tables;
  Greedy greedy;
} Worker;

static void close_worker(void *state) {
  Worker *worker = state;
  if (!worker) return;
  sequence_close(&worker->greedy.trial);
  free(worker->tables.words);
  free(worker);
}

static Fault open_worker(const void *model, void *stream, const Team *team, void **state) {
  (void)stream;
  Worker *worker = *state = calloc(1, sizeof *worker);
  uint64_t seed = team->seed + ((uint64_t)team->index << 32);
  if (worker && tables_open(&worker->tables, model) &&
      greedy_open(&worker->greedy, &worker->tables, model, random_next(&seed)))
    return NULL;
  close_worker(worker);
  *state = NULL;
  return "out of memory";
}

static Fault improve(void *state, const Attempt *attempt) {
  Worker *worker = state;
  Record record = record_begin(attempt);
  if (attempt->best) greedy_adopt(&worker->greedy, attempt->best, attempt->best_cost);
  do {
    for (int step = 0; step < 4; step++) greedy_step(&worker->greedy, &record);
  } while (!slice_is_over(&record));
  if (record.cost == INT64_MAX) greedy_report_draft(&worker->greedy, &record);
  return NULL;
}

const HeuristicKernel VARIANT(flowshop_heuristic) = {open_worker, improve, close_worker};
