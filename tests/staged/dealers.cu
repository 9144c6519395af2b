/* The three dealers must give the same results. With --measure the inputs are large, and the times are of interest:
 * a line for each workload, with each dealer's milliseconds. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

extern "C" {
#include "kernels/flowshop/reference.h"
}
#include "kernels/flowshop/staged/cuda_workspace.cuh"
#include "starsolve/flowshop_io.h"

namespace {

enum { DEALERS = 3, SKIPPED = 77 };

void check(Fault fault) {
  if (!fault) return;
  fprintf(stderr, "%s\n", fault);
  exit(1);
}

void check(cudaError_t status) { check(status == cudaSuccess ? nullptr : cudaGetErrorString(status)); }

template <class Type>
std::vector<Type> download(const Type *values, size_t count) {
  std::vector<Type> copy(count);
  check(cudaMemcpy(copy.data(), values, count * sizeof(Type), cudaMemcpyDeviceToHost));
  return copy;
}

/* The best of three. */
template <class Work>
float milliseconds(Work work) {
  cudaEvent_t start, end;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&end));
  float best = INFINITY;
  for (int run = 0; run < 3; run++) {
    float elapsed = 0;
    check(cudaEventRecord(start));
    work();
    check(cudaEventRecord(end));
    check(cudaEventSynchronize(end));
    check(cudaEventElapsedTime(&elapsed, start, end));
    best = std::min(best, elapsed);
  }
  check(cudaEventDestroy(start));
  check(cudaEventDestroy(end));
  return best;
}

void print_row(const char *name, const float (&times)[DEALERS]) {
  printf("%s\t%.3f\t%.3f\t%.3f\n", name, times[0], times[1], times[2]);
}

/* The transform. An item is 1 KB, and each of its words is scrambled `rounds` times. */

enum { ITEM_VECTORS = 2 * WARP, TRANSFORM_THREADS = 256, COSTLY_PART = 64 };

struct Workload {
  const char *name;
  uint32_t rounds, costly_rounds; /* the second for one item in COSTLY_PART */
  bool clustered;                 /* those are the first items, else they are scattered */
};

DEVICE uint32_t scramble(uint32_t word) { return (word ^ word >> 15) * 2654435761U + 1; }

DEVICE void transform_item(uint4 *data, uint32_t item, uint32_t items, Workload load) {
  const bool costly = load.clustered ? item < items / COSTLY_PART : scramble(scramble(item)) < UINT32_MAX / COSTLY_PART;
  for (uint32_t i = warp_lane(); i < ITEM_VECTORS; i += WARP) {
    uint4 v = data[(size_t)item * ITEM_VECTORS + i];
    for (uint32_t round = costly ? load.costly_rounds : load.rounds; round; round--)
      v = {scramble(v.x), scramble(v.y), scramble(v.z), scramble(v.w)};
    data[(size_t)item * ITEM_VECTORS + i] = v;
  }
}

template <class Dealer>
__global__ void transform(uint4 *data, uint32_t items, Workload load, DealerWord *words) {
  Dealer dealer(words, items);
  for (uint32_t item; dealer.next(item);) transform_item(data, item, items, load);
}

__global__ void transform_undealt(uint4 *data, uint32_t items, Workload load, DealerWord *) {
  transform_item(data, blockIdx.x, items, load);
}

/* In place, so that an item that is dealt twice, or never, shows. */
void compare_on_transform(Workload load, uint32_t items) {
  const decltype(&transform_undealt) kernels[DEALERS] = {transform<StaticBlocks>, transform<SharedCounter>,
                                                         transform<WorkStealing>};
  const size_t vectors = (size_t)items * ITEM_VECTORS;
  uint32_t blocks = 0;
  uint4 *data = nullptr;
  DealerWord *words = nullptr;
  DeviceMemory memory = {};
  check(fill_card(kernels[DEALERS - 1], TRANSFORM_THREADS, 0, blocks));
  check(memory.allocate(data, vectors));
  check(memory.allocate(words, dealer_words(blocks)));
  const auto run = [&](auto kernel, uint32_t grid, uint32_t threads, float &time) {
    check(cudaMemset(data, 0, vectors * sizeof *data));
    time = milliseconds([&] {
      check(cudaMemsetAsync(words, 0, dealer_words(blocks) * sizeof *words));
      kernel<<<grid, threads>>>(data, items, load, words);
      check(cudaGetLastError());
    });
    std::vector<uint32_t> firsts(items);
    check(cudaMemcpy2D(firsts.data(), sizeof(uint32_t), data, ITEM_VECTORS * sizeof *data, sizeof(uint32_t), items,
                       cudaMemcpyDeviceToHost));
    return firsts;
  };
  float times[DEALERS];
  const std::vector<uint32_t> expected = run(transform_undealt, items, WARP, times[0]);
  for (int i = 0; i < DEALERS; i++)
    if (run(kernels[i], blocks, TRANSFORM_THREADS, times[i]) != expected) check("an item was lost or repeated");
  print_row(load.name, times);
}

/* The two-machine bound, on the first full batches of a breadth-first descent. */

struct Proof {
  const char *name, *instance;
  int64_t limit;
  bool forward;
};

std::vector<Origin> first_children(const std::vector<Move> &families, size_t stride, uint32_t most) {
  std::vector<Origin> origins;
  for (uint32_t family = 0; family < families.size() / stride; family++)
    for (uint32_t child = 0; child < families[family * stride + FAMILY_CHILDREN] && origins.size() < most; child++)
      origins.push_back({family, child});
  return origins;
}

void descend(const Shop *shop, Proof proof, uint32_t most) {
  enum { BATCHES = 4 };
  using namespace staged;
  const std::unique_ptr<Workspace> spaces[DEALERS] = {std::make_unique<TypedWorkspace<uint16_t, StaticBlocks>>(),
                                                      std::make_unique<TypedWorkspace<uint16_t, SharedCounter>>(),
                                                      std::make_unique<TypedWorkspace<uint16_t, WorkStealing>>()};
  for (const auto &space : spaces) check(space->open(shop, most, nullptr));
  const TileLayout layout = tile_layout(shop, 16);
  const size_t stride = shop_stride(shop);
  std::vector<Move> families(stride);
  reference_expand(shop, proof.limit, families.data());
  float times[DEALERS] = {};
  int timed = 0;
  while (timed < BATCHES && !families.empty()) {
    const std::vector<Origin> origins = first_children(families, stride, most);
    uint32_t survivors = 0, *verdicts = nullptr;
    uint16_t *states = nullptr;
    DeviceMemory memory = {};
    Batch batch = {};
    batch.limit = proof.limit;
    batch.nodes = (uint32_t)origins.size();
    const size_t tiles = tiles_for(batch.nodes);
    check(memory.upload(batch.families, families.data(), families.size()));
    check(memory.upload(batch.origins, origins.data(), origins.size()));
    check(memory.allocate(states, tiles * layout.rows * TILE_NODES));
    check(memory.allocate(verdicts, tiles * layout.verdict_words));
    check(memory.allocate(batch.survivors, batch.nodes * stride));
    batch.states = states;
    batch.verdicts = verdicts;
    batch.survivor_count = &survivors;
    check(spaces[0]->branch(batch));
    std::vector<uint32_t> expected;
    for (int i = 0; i < DEALERS; i++) {
      const float time = milliseconds([&] { check(spaces[i]->bound(batch)); });
      const std::vector<uint32_t> found = download(verdicts, tiles * layout.verdict_words);
      if (i && found != expected) check("the verdicts differ");
      expected = found;
      if (batch.nodes == most) times[i] += time;
    }
    timed += batch.nodes == most;
    check(spaces[0]->prune(batch));
    check(cudaDeviceSynchronize());
    families = download(batch.survivors, survivors * stride);
  }
  if (!timed) check("the tree has no full batch");
  for (float &time : times) time /= timed;
  print_row(proof.name, times);
}

void compare_on_bound(Proof proof, uint32_t nodes) {
  starsolve_recipe recipe;
  starsolve_error error;
  if (!starsolve_taillard_recipe(proof.instance, &recipe)) check("no such instance");
  std::vector<uint32_t> times((size_t)recipe.jobs * recipe.machines);
  if (starsolve_flowshop_generate(&recipe, times.data(), &error)) check(error.message);
  const starsolve_flowshop instance = {recipe.jobs, recipe.machines, times.data()};
  Shop *shop = shop_create(&instance, (uint32_t)starsolve_flowshop_horizon(&instance));
  if (!shop || !shop_add_pairs(shop)) check("out of memory");
  shop->forward = proof.forward;
  descend(shop, proof, nodes);
  shop_free(shop);
}

}  // namespace

int main(int count, char **arguments) {
  int gpus = 0;
  if (cudaGetDeviceCount(&gpus) != cudaSuccess || !gpus) {
    puts("skipped: no GPU is usable");
    return SKIPPED;
  }
  const bool measure = count > 1 && strcmp(arguments[1], "--measure") == 0;
  const Proof proofs[] = {{"two-machine bound, ta030, forward", "ta030", 2178, true},
                          {"two-machine bound, ta021, both ends", "ta021", 2297, false},
                          {"two-machine bound, ta056, both ends", "ta056", 3679, false}};
  const Workload loads[] = {{"transform, regular and light", 1, 1, false},
                            {"transform, regular and heavy", 128, 128, false},
                            {"transform, scattered costly items", 16, 4096, false},
                            {"transform, clustered costly items", 16, 4096, true}};
  for (const Proof &proof : proofs) compare_on_bound(proof, measure ? 1 << 17 : 1000);
  for (const Workload &load : loads) compare_on_transform(load, measure ? 1 << 20 : 20011);
  return 0;
}
