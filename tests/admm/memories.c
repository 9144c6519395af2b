/* Blocks on GPUs with separate memories. The stand-in plays them, and they run the CPU's kernels. */
#include <starpu.h>
#include <string.h>

#include "kernels/admm/block.h"
#include "tests/admm/graphs.h"
#include "tests/runtime/stand_in.h"

static atomic_int cards_used, sweeps_before_fault = -1;
static size_t room = (size_t)1 << 30;

static void require_local(const void *address) {
  const int gpu = starpu_worker_get_devid(starpu_worker_get_id());
  REQUIRE(stand_in_owner(address) == gpu);
  cards_used |= 1 << gpu;
}

static AdmmFault import(const AdmmLedger *ledger, int begin, int end, const int *places, const double *exchange,
                        void *stream) {
  require_local(exchange);
  return admm_cpu_device.import(ledger, begin, end, places, exchange, stream);
}

static AdmmFault settle(const AdmmLedger *ledger, const AdmmStep *step, double *exports, void *stream) {
  require_local(exports);
  return admm_cpu_device.settle(ledger, step, exports, stream);
}

static AdmmFault finish_pass(const AdmmLedger *ledger, double *figures, void *stream) {
  return admm_cpu_device.finish(ledger, figures, stream);
}

static AdmmFault free_bytes(size_t *bytes) {
  *bytes = room;
  return NULL;
}

/* With this defined, the linker leaves the real one in its archive. */
const AdmmDevice admm_cuda_device = {import, settle, finish_pass, free_bytes};

/* A group's only shared number tells its kind. */
static const starsolve_admm_kernels *originals[KINDS + 1];

static AdmmFault sweep(const AdmmSweep *s, void *stream) {
  const void *arrays[] = {s->variable, s->tiles, s->messages, s->values, s->sums};
  for (int i = 0; i < COUNT_OF(arrays); i++) require_local(arrays[i]);
  REQUIRE(s->tiles[0] == 0 && s->tiles[s->tile_count] == s->count);
  return sweeps_before_fault-- == 0 ? "a made-up fault" : originals[(int)*s->shared]->sweep(s, stream);
}

static starsolve_admm_graph start(const char *cores, uint64_t *seed, int variables) {
  static starsolve_admm_group groups[KINDS + 1];
  static starsolve_admm_kind kinds[KINDS + 1];
  static starsolve_admm_kernels kernels[KINDS + 1];
  static double numbers[KINDS + 1];
  stand_in_install(2);
  set_variable("STARPU_NCUDA", "2");
  set_variable("STARPU_NCPU", cores);
  const starsolve_admm_graph graph = random_graph(seed, variables, groups);
  for (int i = 0; i <= KINDS; i++) {
    kinds[i] = *groups[i].kind;
    originals[i] = kinds[i].cpu;
    kernels[i] = (starsolve_admm_kernels){ADMM_LAYOUT, true, kinds[i].cpu->arity, sweep};
    kinds[i].cuda = &kernels[i];
    numbers[i] = i;
    groups[i].kind = &kinds[i];
    groups[i].shared = &numbers[i];
    groups[i].shared_count = 1;
  }
  return graph;
}

static void two_cards_alone(void) {
  uint64_t seed = 3;
  const starsolve_admm_graph graph = start("0", &seed, 2000);
  REQUIRE(check_iterations(&seed, &graph, -1) == 2 && cards_used == 3);
  finish_tests();
}

static void cores_take_what_cards_cannot(void) {
  uint64_t seed = 4;
  const starsolve_admm_graph graph = start("1", &seed, 2000);
  REQUIRE(check_iterations(&seed, &graph, 0.6) == 3 && cards_used == 3);
  ((starsolve_admm_kind *)graph.groups[STARSOLVE_ADMM_HINGE].kind)->cuda = NULL;
  REQUIRE(check_iterations(&seed, &graph, 1) == 3);
  finish_tests();
}

static void cards_with_little_room(void) {
  uint64_t seed = 5;
  const starsolve_admm_graph graph = start("0", &seed, 20000);
  room = 2 << 20;
  starsolve_admm_options o = starsolve_admm_default_options();
  o.max_iterations = 2;
  starsolve_admm_result result = must_solve(&graph, o);
  REQUIRE(result.blocks == 3 && cards_used == 3);
  starsolve_admm_result_free(&result);
  finish_tests();
}

static void fault_gives_no_result(void) {
  uint64_t seed = 6;
  const starsolve_admm_graph graph = start("0", &seed, 200);
  starsolve_admm_result result;
  starsolve_error error;
  sweeps_before_fault = 50;
  REQUIRE(starsolve_admm_solve(&graph, NULL, &result, &error) == STARSOLVE_FAILED && strstr(error.message, "made-up"));
  REQUIRE(!result.point.values);
  finish_tests();
}

int main(void) {
  static const Case cases[] = {CASE(two_cards_alone), CASE(cores_take_what_cards_cannot), CASE(cards_with_little_room),
                               CASE(fault_gives_no_result)};
  return RUN_CASES(cases);
}
