#include "base/random.h"

#include "base/support.h"
#include "runtime/memory.h"
#include "starsolve/paths.h"
#include "tiles/run.h"

enum { HEAVIEST = 1000 };

typedef struct {
  int32_t *weights;
  size_t count;
  uint64_t seed;
} Recipe;

static Fault fill_rows(void *context, int first, int end) {
  const Recipe recipe = *(const Recipe *)context;
  for (size_t tail = (size_t)first; tail < (size_t)end; tail++) {
    uint64_t state = recipe.seed + tail;
    state = random_next(&state);
    for (size_t head = 0; head < recipe.count; head++)
      recipe.weights[tail * recipe.count + head] = head == tail ? INT32_MAX : 1 + random_below(&state, HEAVIEST);
  }
  return NULL;
}

starsolve_code starsolve_graph_random(int vertices, uint64_t seed, starsolve_graph *graph, starsolve_error *error) {
  *graph = (starsolve_graph){0};
  if (vertices < 1) return BAD_INPUT(error, "a graph cannot have %d vertices", vertices);
  TRY(memory_check(8.0 * vertices * vertices, error, "a complete graph of %d vertices, with its distances,", vertices));
  const size_t count = (size_t)vertices;
  TileRun run;
  TRY(tiles_open(&run, NULL, (Workload){0}, error));
  Recipe recipe = {memory_map(count * count * sizeof(int32_t)), count, random_next(&seed)};
  if (recipe.weights) tiles_for_ranges(&run, "generate", vertices, vertices, fill_rows, &recipe);
  *graph =
      (starsolve_graph){.vertices = vertices, .matrix = recipe.weights, .element = STARSOLVE_INT32, .stride = count};
  const starsolve_code code = tiles_close(&run, recipe.weights ? STARSOLVE_OK : OUT_OF_MEMORY(error), NULL, error);
  if (code) starsolve_graph_free(graph);
  return code;
}
