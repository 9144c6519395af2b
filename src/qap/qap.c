#include "qap/qap.h"

#include "base/error.h"
#include "config.h"
#include "qap/tabu.h"

STARSOLVE_DECLARE_KERNELS(qap);

int64_t qap_check(const void *model, const int *locations) {
  const qap_model *qap = model;
  bool taken[QAP_MAX_SIZE] = {false};
  for (int i = 0; i < qap->size; i++) {
    if (locations[i] < 0 || locations[i] >= qap->size || taken[locations[i]]) return STARSOLVE_NONE;
    taken[locations[i]] = true;
  }
  int64_t cost = 0;
  for (int i = 0; i < qap->size; i++)
    for (int k = 0; k < qap->size; k++)
      cost += (int64_t)qap->flow.values[i][k] * qap->distance.values[locations[i]][locations[k]];
  return cost;
}

static void decode(const void *model, const int *moves, int *locations) {
  const int size = ((const qap_model *)model)->size;
  for (int i = 0; i < size; i++) locations[qap_facility_of(moves[i])] = qap_location_of(moves[i]);
}

static bool allows(const void *model, const int *moves, int count) {
  uint64_t facilities = starsolve_all(((const qap_model *)model)->size), locations = facilities;
  for (int i = 0; i < count; i++) {
    if (moves[i] >= 2 * QAP_BY_LOCATION) return false;
    const uint64_t facility = UINT64_C(1) << qap_facility_of(moves[i]);
    const uint64_t location = UINT64_C(1) << qap_location_of(moves[i]);
    if (!(facilities & facility) || !(locations & location)) return false;
    facilities ^= facility;
    locations ^= location;
  }
  return true;
}

#define ON_CPUS                                                                                      \
  .cpu = &qap_cpu, .decode = decode, .check = qap_check, .allows = allows, .heuristic = tabu_search, \
  .heuristic_bytes = sizeof(Tabu)

const starsolve_problem qap_problem = {.name = "qap",
#ifdef STARSOLVE_CUDA
                                       .cuda = &qap_cuda,
#endif
                                       ON_CPUS};
const starsolve_problem qap_large_problem = {.name = "qap-large", ON_CPUS};

const starsolve_problem *qap_problem_for(const qap_model *model) {
  return model->size <= QAP_MAX_GPU_SIZE ? &qap_problem : &qap_large_problem;
}

static void sort_rows(qap_matrix *matrix, int size, bool rising) {
  for (int row = 0; row < size; row++) {
    const uint32_t *values = matrix->values[row];
    uint8_t *order = matrix->order[row];
    for (int column = 0; column < size; column++) {
      int at = column;
      for (; at && (values[order[at - 1]] > values[column]) == rising; at--) order[at] = order[at - 1];
      order[at] = (uint8_t)column;
    }
  }
}

starsolve_code qap_task(qap_model *model, starsolve_task *task, starsolve_error *error) {
  int64_t flows = 0, longest = 1;
  model->symmetric = 1;
  for (int i = 0; i < model->size; i++) {
    for (int k = 0; k < model->size; k++) {
      flows += model->flow.values[i][k];
      if (model->distance.values[i][k] > longest) longest = model->distance.values[i][k];
      if (model->distance.values[i][k] != model->distance.values[k][i]) model->symmetric = 0;
    }
  }
  if (flows > QAP_MAX_COST / longest)
    return BAD_INPUT(error, "the sum of the first matrix times the largest value of the second is over 2^55");
  sort_rows(&model->flow, model->size, true);
  sort_rows(&model->distance, model->size, false);
  *task = (starsolve_task){.model = model, .depth = model->size, .ceiling = flows * longest + 1};
  return STARSOLVE_OK;
}
