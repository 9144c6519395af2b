#include "paths/kleene.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/support.h"
#include "codelets/semiring.h"
#include "tiles/grid.h"

/* Of tiles, along either side. */
typedef struct {
  int first, end;
} Span;

typedef struct {
  TileRun *run; /* NULL to count the operations only */
  const Grid *grid;
  int size, tile, count, packing;
  int step;  /* products so far */
  int *born; /* the step that first put a path in each tile, or INT_MAX */
  double operations;
} Kleene;

static starpu_data_handle_t tile_at(const Kleene *k, int i, int j) { return k->run ? grid_tile(k->grid, j, i) : NULL; }
static bool had_paths(const Kleene *k, int i, int j) { return k->born[i * k->count + j] < k->step; }

/* Tile (i, j) takes the paths through the vertices of tile m. */
static void add_term(Kleene *k, int i, int m, int j, int priority) {
  if (!had_paths(k, i, m) || !had_paths(k, m, j)) return;
  int *born = &k->born[i * k->count + j];
  *born = STARPU_MIN(*born, k->step);
  TileTask task = {&product_codelet, {tile_at(k, i, m), tile_at(k, m, j), tile_at(k, i, j)}, .priority = priority};
  if (i == m) task.codelet = j == m ? &closure_codelet : &extend_left_codelet;
  if (i != m && j == m) task = (TileTask){&extend_right_codelet, {task.tiles[1], task.tiles[0]}, .priority = priority};
  task.operations = 2.0 * tile_length(k->size, k->tile, i) * tile_length(k->size, k->tile, m) *
                    tile_length(k->size, k->tile, j) / k->packing;
  k->operations += task.operations;
  if (k->run) tiles_submit(k->run, task);
}

/* Small blocks lie on the critical path, and the next to be closed starts at the top left. */
static int urgency(const Kleene *k, Span a, Span b, int index) {
  return (k->count - (a.end - a.first) - (b.end - b.first) + 1) * k->count - index;
}

/* Block (rows, columns) takes the product of two others. */
static void multiply(Kleene *k, Span rows, Span through, Span columns) {
  k->step++;
  for (int i = rows.first; i < rows.end; i++)
    for (int j = columns.first; j < columns.end; j++)
      for (int m = through.first; m < through.end; m++)
        add_term(k, i, m, j, urgency(k, rows, through, STARPU_MAX(i, j)));
}

/* Multiplies the block beside or below a closed one by it, in place. Each term may come at any time, as a tile that has
 * already changed only holds better paths. */
static void extend(Kleene *k, Span closed, Span others, bool from_left) {
  k->step++;
  for (int other = others.first; other < others.end; other++) {
    const int priority = urgency(k, closed, others, other);
    for (int m = closed.first; m < closed.end; m++)
      add_term(k, from_left ? m : other, m, from_left ? other : m, priority);
    for (int m = closed.first; m < closed.end; m++)
      for (int own = closed.first; own < closed.end; own++)
        if (own != m) add_term(k, from_left ? own : other, m, from_left ? other : own, priority);
  }
}

static void send_home(const Kleene *k, Span rows, Span columns) {
  for (int i = rows.first; i < rows.end; i++)
    for (int j = columns.first; j < columns.end; j++) tile_send_home(k->run, tile_at(k, i, j));
}

/* Closes [A B; C D]. A takes its last paths before C does: the old C is enough, and may have fewer tiles with paths. */
static void close_span(Kleene *k, Span span) {
  if (k->run && tiles_halted(k->run)) return;
  if (span.end - span.first == 1) {
    add_term(k, span.first, span.first, span.first, k->count * k->count);
    return;
  }
  const bool last = k->run && span.end - span.first == k->count;
  const Span a = {span.first, (span.first + span.end) / 2}, d = {a.end, span.end};
  close_span(k, a);
  extend(k, a, d, true);  /* B = A B */
  extend(k, a, d, false); /* C = C A */
  multiply(k, d, a, d);   /* D = D + C B */
  close_span(k, d);
  extend(k, d, a, false); /* B = B D */
  if (last) send_home(k, span, d);
  multiply(k, a, d, a);  /* A = A + B C */
  extend(k, d, a, true); /* C = D C */
  if (last) send_home(k, span, a);
}

/* Returns the operations, or -1 if memory runs out. */
static double walk(TileRun *run, const Grid *grid, Pattern pattern, Semiring semiring, int tile) {
  const starsolve_graph *graph = pattern.graph;
  const int size = grid ? grid->whole.ny : graph->vertices, count = tiles_in(size, tile);
  Kleene k = {
      run, grid, size, tile, count, semiring_packing(semiring), 1, calloc((size_t)count * (size_t)count, sizeof(int)),
      0};
  if (!k.born) return -1;
  for (int i = 0; pattern.positions && i < count * count; i++) k.born[i] = i % (count + 1) ? INT_MAX : 0;
  for (size_t n = 0; pattern.positions && n < graph->arc_count; n++) {
    const int i = pattern.positions[graph->arcs[n].tail] / tile, j = pattern.positions[graph->arcs[n].head] / tile;
    k.born[i * count + j] = 0;
    if (graph->undirected) k.born[j * count + i] = 0;
  }
  close_span(&k, (Span){0, count});
  free(k.born);
  return k.operations;
}

Workload kleene_workload(Pattern pattern, Semiring semiring, int element_size) {
  const int size = pattern.graph->vertices, tile = STARPU_MAX(256, size / 64);
  return (Workload){walk(NULL, NULL, pattern, semiring, tile),
                    2.0 * size * size * element_size / semiring_packing(semiring),
                    semiring == MIN_PLUS_DOUBLE || semiring == MAX_MIN_DOUBLE, false};
}

static int choose_tile(const TileRun *run, Pattern pattern, Semiring semiring, Block matrix) {
  const int wider = semiring == OR_AND_BITS ? 4 : 1;
  const int for_cores = (int)((pattern.positions ? 16 : 4) + 5 * sqrt(run->workers[ON_CORE]));
  return tile_side(run, &(TileAdvice){.granule = semiring_granule(semiring),
                                      .least = {192, 2048 * wider},
                                      .most = {512 * wider, 4096 * wider},
                                      .wanted = {for_cores, 10},
                                      .length = matrix.ny,
                                      .bytes_per_entry = (double)matrix.element_size / semiring_packing(semiring)});
}

starsolve_code kleene_close(TileRun *run, Pattern pattern, Semiring semiring, Block matrix, starsolve_error *error) {
  const double began = clock_seconds();
  Isa isa = ISA_PORTABLE;
  TRY(isa_choose(&isa, error));
  run->control.kernels[ON_CORE] = semiring_on_cpu(semiring, isa);
#ifdef STARSOLVE_CUDA
  run->control.kernels[ON_GPU] = semiring_on_cuda(semiring);
#endif
  tiles_place(run, kleene_workload(pattern, semiring, matrix.element_size));
  const int tile = choose_tile(run, pattern, semiring, matrix);
  Grid grid = {.whole = matrix, .tile_nx = tile / semiring_packing(semiring), .tile_ny = tile};
  TRY(grids_open(run, &grid, 1, error));
  run->operations = walk(NULL, &grid, pattern, semiring, tile);
  const bool submitted = walk(run, &grid, pattern, semiring, tile) >= 0;
  grids_close(run, &grid, 1);
  tiles_report(run, tile, began);
  return submitted ? STARSOLVE_OK : OUT_OF_MEMORY(error);
}
